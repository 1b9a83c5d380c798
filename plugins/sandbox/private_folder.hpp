#pragma once

#include "host/base/file.hpp"

namespace foregone::sandbox {

/// A sandbox's own files. All of a user's lie in one parent under the system's temp folder, so one rule hides
/// them from each other. It is locked while it lives: the next process removes one that nobody holds.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Fd lock_;
};

}  // namespace foregone::sandbox
