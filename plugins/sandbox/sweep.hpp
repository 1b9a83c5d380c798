#pragma once

#include <ctime>
#include <map>
#include <string>
#include <vector>

#include "policy.hpp"

namespace foregone::sandbox {

/// Mounts protect only files that exist. This finds those that have appeared since, and would make the
/// user's git or shell run a program, and renames them to `NAME.blocked`. Nothing is deleted.
class Sweep {
 public:
  /// What is on disk now counts as the user's own.
  Sweep(const Policy& policy, fs::path workspace);

  /// Returns the paths that it set aside.
  std::vector<fs::path> run();

 private:
  struct Index {
    timespec changed{};
    std::vector<std::string> gitlinks;
  };

  void vet_checkout(const fs::path& top, int depth);
  void vet_git_folder(const fs::path& folder);
  void vet_config(const fs::path& file);
  const std::vector<std::string>& gitlinks_in(const fs::path& index_file);
  [[nodiscard]] bool is_new(const fs::path& path) const;
  bool set_aside(const fs::path& path);

  const Policy& policy_;
  fs::path workspace_;
  timespec since_{};
  std::map<fs::path, Index> indexes_;
  std::vector<fs::path> set_aside_;
};

}  // namespace foregone::sandbox
