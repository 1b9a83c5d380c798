#pragma once

#include <string>
#include <string_view>

namespace foregone::files {

/// A unified diff of one file, built from its consecutive pieces, and cut short if it grows too long to read.
class Diff {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{64} << 10U;

  void add(std::string_view before, std::string_view after);

  /// Empty if nothing differs.
  [[nodiscard]] std::string text(std::string_view path, bool is_new = false) const;
  /// The first line that differs, from 1.
  [[nodiscard]] std::size_t first_line() const { return first_line_; }

 private:
  void add_hunks(std::string_view before, std::string_view after);

  std::string hunks_;
  std::size_t old_lines_ = 0;  ///< Lines that lie before the next piece.
  std::size_t new_lines_ = 0;
  std::size_t first_line_ = 0;
};

}  // namespace foregone::files
