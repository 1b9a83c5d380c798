#include "host/process/line_reader.hpp"

#include <algorithm>
#include <utility>

#include "host/process/process.hpp"

namespace foregone {

Task<std::optional<std::string>> LineReader::next() {
  std::string line;
  while (line.size() <= limit_) {
    if (taken_ >= chunk_.size()) {
      chunk_ = co_await read_some(fd_);
      taken_ = 0;
      if (chunk_.empty()) co_return line.empty() ? std::nullopt : std::optional(std::move(line));
    }
    const auto end = std::min(chunk_.find('\n', taken_), chunk_.size());
    if (!skipping_) line.append(chunk_, taken_, end - taken_);
    taken_ = end + 1;
    if (end < chunk_.size() && !std::exchange(skipping_, false)) co_return line;
  }
  skipping_ = true;
  co_return line;
}

}  // namespace foregone
