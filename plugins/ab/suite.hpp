#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/file.hpp"

namespace foregone::ab {

struct SuiteTask {
  std::string name;
  std::string prompt;
  fs::path folder;  ///< What the agent starts from.
  /// The only paths at which the check sees the agent's work. All else is as it was at the start.
  std::vector<std::string> changes;
  std::string check;
  fs::path check_folder;  ///< Laid over the workspace for the check alone. May be empty.
  std::chrono::seconds timeout{};
  std::chrono::seconds check_timeout{};
};

struct Suite {
  std::string name;
  std::string digest;              ///< Of the tasks and all their files.
  std::vector<std::string> needs;  ///< Programs.
  std::vector<SuiteTask> tasks;
  std::vector<fs::path> sources;  ///< The user's folders, of which the tasks' are copies.
  std::vector<fs::path> secrets;  ///< The user's files that give the checks away.
};

/// Reads `starter`, a suite's file, or a folder with a `suite.yml`. The tasks' folders are copied into
/// `store`, so that all runs start alike whatever becomes of the originals. Throws `UsageError`.
Suite load_suite(std::string_view name, const fs::path& store);

}  // namespace foregone::ab
