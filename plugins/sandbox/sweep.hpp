#pragma once

#include <ctime>
#include <map>
#include <string>
#include <vector>

#include "policy.hpp"
#include "shifts.hpp"

namespace foregone::sandbox {

/// Mounts protect only files that exist. This finds those that the agent may have made since, and that
/// would make the user's git or shell run a program, and renames them to `NAME.blocked`. Nothing is deleted.
class Sweep {
 public:
  /// What is on disk now counts as the user's own.
  Sweep(const Policy& policy, const Shifts& shifts, fs::path workspace);

  struct Findings {
    std::vector<fs::path> set_aside;
    bool users_work = false;  ///< The user has made or changed such a file, which needs a mount of its own.
  };

  /// Between shifts it only looks.
  Findings run();

 private:
  struct Index {
    timespec changed{};
    std::vector<std::string> gitlinks;
  };

  void vet_checkout(const fs::path& top, int depth);
  void vet_git_folder(const fs::path& folder);
  void vet_config(const fs::path& file);
  const std::vector<std::string>& gitlinks_in(const fs::path& index_file);
  bool is_suspect(const fs::path& path);
  bool set_aside(const fs::path& path);

  const Policy& policy_;
  const Shifts& shifts_;
  fs::path workspace_;
  timespec since_{};
  std::map<fs::path, Index> indexes_;
  Findings findings_;
};

}  // namespace foregone::sandbox
