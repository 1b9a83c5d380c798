#pragma once

#include <string>

#include "host/base/file.hpp"

namespace foregone::sandbox {

/// Learns from bash itself how each stage of a script's closing pipeline ended. The script is not changed:
/// bash reads a prelude from a file in memory, and at its exit appends `PIPESTATUS` to the same file.
class PipeStatus {
 public:
  /// A script that has no pipe is not watched, so that bash can hand its process to the last command.
  explicit PipeStatus(std::string_view script);

  /// For the command's side channel; negative if the script is not watched.
  [[nodiscard]] int fd() const { return file_.get(); }
  /// The variable that makes bash read the prelude.
  static std::string variable();
  /// Once the script has exited: whether a stage before the last failed, or the script kept that from us.
  [[nodiscard]] bool earlier_stage_failed() const;

 private:
  Fd file_;
  off_t reports_at_ = 0;
  bool may_exec_;
  std::size_t subshells_;
};

}  // namespace foregone::sandbox
