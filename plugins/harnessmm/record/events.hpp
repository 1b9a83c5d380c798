// What a bank's progress means for the record: pure functions from a `Standing` to events and views.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../engine/decision.hpp"

namespace foregone::harnessmm {

namespace kind {
inline constexpr std::string_view kAuthored = "gdr/bank-authored";
inline constexpr std::string_view kInvalid = "gdr/invalid-bank";
inline constexpr std::string_view kPreAdmission = "gdr/pre-admission";
inline constexpr std::string_view kDefer = "gdr/defer";
inline constexpr std::string_view kCompiled = "gdr/compiled-native-action";
inline constexpr std::string_view kCertificate = "gdr/substitution-certificate";
inline constexpr std::string_view kUncertified = "gdr/uncertified-execution";
inline constexpr std::string_view kRoutineStep = "gdr/routine-step";
}  // namespace kind

/// One running total.
struct Tally {
  static constexpr std::string_view kCounters = "counters", kReasons = "rejection", kTools = "tools",
                                    kGuardFields = "guardFields", kGauges = "gauges", kRoutines = "routines";
  std::string_view family;
  std::string name;
};

struct ReuseEvent {
  std::string key;  ///< The same whenever this event is derived, and no other's in its bank.
  std::string_view kind;
  // JSON objects: the audit line's members that stay, and those that go when the session is deleted.
  std::string fields = "{}";
  std::string content = "{}";
  std::string summary;
  std::vector<Tally> tallies;  ///< Each goes up by one.
};

/// How a substituted call was seen to run.
struct Witness {
  std::string_view arguments;  ///< As the tool got them.
  bool is_client = false;      ///< Another program ran it, and this is its word.
};

/// The kind of the event that has been recorded for this bank under a key; empty if there is none.
using Recorded = std::function<std::string(std::string_view key)>;

/// Unique in its session.
std::string bank_id(const Standing& standing);

/// What has happened: the bank was written, its latest step ended, it was left. `step` is the session's.
std::vector<ReuseEvent> past_events(const Standing& standing, const Catalogue& tools, std::int64_t step,
                                    const std::optional<Witness>& witness, const Recorded& recorded);

/// That the request is answered with `answer`.
std::vector<ReuseEvent> substitution_events(const Standing& standing, const Catalogue& tools,
                                            const AssistantMessage& answer);

// A routine leaves one event before its root runs, and two for each later step: before it runs, and once it
// has ended. They carry `origin`, and are counted apart.
ReuseEvent routine_start(const Standing& standing, const Catalogue& tools);
ReuseEvent routine_step_start(const Standing& standing, const Catalogue& tools,
                              const AssistantMessage& message);
ReuseEvent routine_step_end(const Standing& standing, const Catalogue& tools,
                            const std::optional<Witness>& witness);

// The keys of the events that start and end an action.
std::string start_key(const Action& action);
std::string end_key(const Action& action);

}  // namespace foregone::harnessmm
