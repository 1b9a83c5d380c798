// Stored steps, run by the guard engine of decision reuse and certified in its audit log.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/async.hpp"

namespace foregone {

class Agent;

struct StepFault {
  std::string pointer;  ///< The JSON Pointer of the step in its list, such as `/2/else/0`.
  std::string why;
};

struct RoutineRun {
  /// The first step that did not meet its expectation, or could not run. It stays when an `else` follows.
  std::optional<StepFault> fault;
  std::string output;  ///< Of that step.
  bool interrupted = false;
  std::string said;
  int steps = 0;  ///< That were started.
  int certificates = 0;
  int uncertified = 0;

  [[nodiscard]] bool passed() const { return !fault && !interrupted; }
};

struct CertifiedChain {
  std::string steps;
  bool whole = true;  ///< No step that its bank expected to take is left out.
};

/// Steps are a list in the `then` form, as compact JSON. The service is there even when reuse is off.
class RoutineEngine {
 public:
  static constexpr std::string_view service_name = "routine-engine";
  /// The `origin` of a routine's messages and certificates.
  static constexpr std::string_view kOrigin = "routine";
  virtual ~RoutineEngine() = default;

  /// Why the steps cannot run with the agent's tools, if they cannot.
  [[nodiscard]] virtual std::optional<StepFault> check(const Agent& agent, std::string_view steps) const = 0;

  /// Runs checked steps outside a turn; their results are folded into the user's last message. A
  /// cancellation, or an audit log that cannot be written, is in the result, and leaves every call with a
  /// result.
  virtual Task<RoutineRun> run(Agent& agent, std::string steps) = 0;

  /// For each bank of a session, oldest first: its root and the certified steps after it, as far as their
  /// expectations held. Banks with no such step are left out.
  virtual std::vector<CertifiedChain> certified_chains(std::string_view session) = 0;
};

}  // namespace foregone
