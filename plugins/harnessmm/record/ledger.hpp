#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "audit_log.hpp"
#include "events.hpp"
#include "tables.hpp"

namespace foregone::harnessmm {

/// Writes the record of reuse: events, running totals and the audit log's next lines, in one transaction.
/// Events are derived from the conversation, and each is stored once, so after a crash it is enough to record
/// the same standing again. Failures throw `Error`.
class Ledger {
 public:
  Ledger(Home& home, bool audited) : tables_(home), audit_(home, tables_), audited_(audited) {}

  /// It does not sync. A request with the `digest` of a recent one is a retry, and is not counted.
  void count_request(std::string_view session, bool is_step, std::optional<std::int64_t> digest = {});

  /// Records what has happened to a bank.
  void record(std::string_view session, const Standing& standing, const Catalogue& tools,
              const std::optional<Witness>& witness);
  /// Records that the request counted last is answered with `answer`.
  void record_substitution(std::string_view session, const Standing& standing, const Catalogue& tools,
                           const AssistantMessage& answer);
  /// Records events of a routine. They are in no list of banks or certificates, since it skips no request.
  void record_routine(std::string_view session, const Standing& standing,
                      const std::vector<ReuseEvent>& events);
  /// Where, in the session's log, the substituted messages stand that have a certificate.
  std::set<std::size_t> certified_positions(std::string_view session);
  /// Brings the audit file up to date, if there is to be one.
  void flush();

  /// Leaves of a session only its part in the totals, and its audit lines without their content.
  void erase(std::string_view session);

 private:
  /// One bank of one session, now.
  struct Place {
    std::string_view session;
    std::string bank;
    std::int64_t step = 0;
  };

  Place place_of(std::string_view session, const Standing& standing);
  Recorded recorded_at(const Place& place);
  std::int64_t steps(std::string_view scope);
  void store(const Place& place, const Standing& standing, const Catalogue& tools,
             const std::vector<ReuseEvent>& events);
  void add_event(const Place& place, const std::string& at, const ReuseEvent& event);
  void add_to(std::string_view session, const Tally& tally, std::int64_t amount);
  std::int64_t pending_in(const Place& place);

  Tables tables_;
  AuditLog audit_;
  bool audited_;
};

}  // namespace foregone::harnessmm
