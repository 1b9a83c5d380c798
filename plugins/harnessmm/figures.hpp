#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "host/plugin/host.hpp"
#include "host/services/reuse_status.hpp"
#include "policy.hpp"
#include "record/audit_log.hpp"

namespace foregone::harnessmm {

/// Reads the record. Every query takes a running total, or the newest few rows of an index.
class Figures final : public ReuseStatus {
 public:
  explicit Figures(Host& host);

  [[nodiscard]] bool enabled() const override { return policy_.enabled; }
  ReuseCounters counters(std::string_view session) override;
  std::string panel_json(std::string_view session) override;
  /// `enabled`, the policy, `counters` and `pendingActions`.
  std::string status_json(std::string_view session);
  /// A JSON list, newest first.
  std::string certificates_json(std::string_view session, std::int64_t limit);

 private:
  struct Totals {
    std::int64_t steps = 0;
    std::int64_t sessions = 0;
    std::map<std::string_view, std::map<std::string, std::int64_t>> families;

    ReuseCounters counters();
    std::string json(std::string_view family);
  };

  Totals totals(std::string_view scope);
  std::string status_json(Totals& totals) const;
  std::string newest(std::string_view table, std::string_view columns, std::string_view condition,
                     std::string_view session, std::int64_t limit);
  std::string trend_json(std::string_view scope, Totals& totals);
  std::string sessions_json();
  std::string audit_json();

  Host& host_;
  Policy policy_;
  Tables tables_;
  AuditLog audit_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace foregone::harnessmm
