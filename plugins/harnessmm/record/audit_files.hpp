#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/file.hpp"

namespace foregone::harnessmm {

/// The audit log on disk: the active file, and the full segments before it, each named for its last line.
/// Whoever changes them holds the database's write lock. Failures throw `Error`.
class AuditFiles {
 public:
  static constexpr std::string_view kName = "harnessmm-audit.jsonl";
  static constexpr std::int64_t kSegmentBytes = std::int64_t{16} << 20U;

  explicit AuditFiles(fs::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] fs::path active() const { return folder_ / kName; }
  /// The full segments, oldest first.
  [[nodiscard]] std::vector<fs::path> segments() const;

  void check_writable() const;
  /// Appends and syncs `lines`, which follow line `written`, less any start of them that a crash left there.
  void append(std::string_view lines, std::int64_t written) const;
  /// Erases the content of a session's lines, which all lie from line `first` to line `last`.
  void erase(std::string_view session, std::int64_t first, std::int64_t last) const;

  /// The newest whole lines: some tens of KiB, and at least one if there is one.
  [[nodiscard]] std::string newest_lines() const;

 private:
  [[nodiscard]] fs::path segment_ending_at(std::int64_t line) const;

  fs::path folder_;
};

}  // namespace foregone::harnessmm
