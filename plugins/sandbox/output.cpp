#include "output.hpp"

#include <fcntl.h>

#include "host/base/text.hpp"

namespace foregone::sandbox {
namespace {

constexpr std::size_t kLatestBytes = 2048;

/// A carriage return that redraws a line, as progress bars do, becomes a line end.
std::string plain_text(std::string bytes) {
  for (auto at = bytes.find('\r'); at != std::string::npos; at = bytes.find('\r', at + 1)) {
    if (bytes[at + 1] != '\n') bytes[at] = '\n';
  }
  return printable(bytes);
}

/// These cut at a line end, unless that would lose over half.
std::string_view whole_lines_at_start(std::string_view text) {
  const auto end = text.rfind('\n');
  return end != std::string_view::npos && end > text.size() / 2 ? text.substr(0, end + 1)
                                                                : utf8_prefix(text, text.size() - 1);
}

std::string_view whole_lines_at_end(std::string_view text) {
  constexpr std::size_t kLongestCharacter = 4;
  const auto end = text.find('\n');
  return text.substr(end < text.size() / 2 ? end + 1 : utf8_prefix(text, kLongestCharacter).size());
}

}  // namespace

void Output::add(std::string_view bytes) {
  if (total_ + bytes.size() > kHeadBytes + kTailBytes) save(bytes);
  // One byte more than the receipt takes shows whether the cut falls inside a character.
  start_ += bytes.substr(0, kReceiptBytes + 1 - start_.size());
  total_ += bytes.size();
  news_ += bytes.size();

  const auto for_head = bytes.substr(0, kHeadBytes - head_.size());
  head_ += for_head;
  tail_ += bytes.substr(for_head.size());
  if (tail_.size() > kTailBytes) tail_.erase(0, tail_.size() - kTailBytes);
}

void Output::save(std::string_view bytes) {
  const auto write = [&](std::string_view part) {
    part = part.substr(0, kFileBytes - saved_);
    if (file_ && write_all(file_.get(), part)) {
      saved_ += part.size();
    } else {
      file_ = {};
    }
  };
  if (path_.empty()) {
    path_ = name_file_();
    file_ = Fd(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    write(start_);
  }
  write(bytes);
}

std::string Output::start() const {
  return std::string(utf8_prefix(start_, kReceiptBytes));
}

std::string Output::latest() const {
  const auto news = head_ + tail_;
  return plain_text(
      news.size() > kLatestBytes
          ? std::string(whole_lines_at_end(std::string_view(news).substr(news.size() - kLatestBytes)))
          : news);
}

std::string Output::take_news() {
  const auto head = std::exchange(head_, {});
  const auto tail = std::exchange(tail_, {});
  const auto arrived = std::exchange(news_, 0);
  if (arrived == head.size() + tail.size()) return plain_text(head + tail);

  const auto first = whole_lines_at_start(head);
  const auto last = whole_lines_at_end(tail);
  auto gap = fmt::format("{} bytes cut", arrived - first.size() - last.size());
  if (saved_ == total_) {
    gap += fmt::format("; all of it is in {}", path_.string());
  } else if (saved_ > 0) {
    gap += fmt::format("; the first {} bytes are in {}", saved_, path_.string());
  }
  return plain_text(fmt::format("{}{}[… {} …]\n{}", first, first.ends_with('\n') ? "" : "\n", gap, last));
}

}  // namespace foregone::sandbox
