#pragma once

#include <optional>
#include <string>

#include "host/base/async.hpp"

namespace foregone {

/// Reads a protocol of one message a line from `fd`, which the caller keeps.
class LineReader {
 public:
  LineReader(int fd, std::size_t limit) : fd_(fd), limit_(limit) {}

  /// The next line without its line feed; nothing at the end. A line of over `limit` bytes comes as soon as
  /// that is known, cut off somewhere past the limit, and the rest of it is skipped.
  Task<std::optional<std::string>> next();

 private:
  int fd_;
  std::size_t limit_;
  std::string chunk_;
  std::size_t taken_ = 0;
  bool skipping_ = false;
};

}  // namespace foregone
