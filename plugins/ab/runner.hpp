#pragma once

#include <string>
#include <vector>

#include "host/plugin/host.hpp"
#include "results.hpp"
#include "suite.hpp"

namespace foregone::ab {

/// Runs tasks under the user's configuration, each in a new workspace with a new home. So no session, memory
/// or detector passes from one run to another, or between a run and the user's own.
class Runner {
 public:
  /// Agents cannot see `hidden`. Throws `UsageError` if no usable model is chosen.
  Runner(Invocation& invocation, std::vector<fs::path> hidden);

  [[nodiscard]] const std::string& model() const { return model_; }
  /// A hash of the settings that bear on a run's result.
  [[nodiscard]] std::string settings_digest() const;

  /// Finds, before anything is paid for, a missing program or sandbox, and checks that pass with no work
  /// done.
  [[nodiscard]] Task<> rehearse(const Suite& suite) const;

  /// Fills in `run` as it goes: if this throws, `run` has what was spent.
  [[nodiscard]] Task<> run(const SuiteTask& task, Run& run) const;

 private:
  HostOptions base_;
  std::string model_;
  std::vector<fs::path> hidden_;
};

}  // namespace foregone::ab
