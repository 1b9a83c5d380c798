#include "replacer.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "host/base/text.hpp"
#include "line_ends.hpp"

namespace foregone::files {
namespace {

constexpr auto kNowhere = std::string_view::npos;

/// In linear time, which `std::string_view::find` does not promise.
std::size_t find_in(std::string_view text, std::string_view wanted, std::size_t from) {
  const auto* found = ::memmem(text.data() + from, text.size() - from, wanted.data(), wanted.size());
  return found != nullptr ? static_cast<const char*>(found) - text.data() : kNowhere;
}

/// The place in `raw` that lies `count` characters after `from`, where CRLF is one character.
std::size_t advance(std::string_view raw, std::size_t from, std::size_t count) {
  for (; count > 0; --count) from += raw[from] == '\r' && raw.substr(from, 2) == "\r\n" ? 2 : 1;
  return from;
}

/// Where to end a window's step: at a line end if there is one, and never inside a CRLF.
std::size_t cut_before(std::string_view window, std::size_t margin) {
  if (window.size() <= margin) return 0;
  const auto limit = window.size() - margin;
  const auto line_end = window.rfind('\n', limit);
  return line_end != kNowhere ? line_end + 1 : limit;
}

}  // namespace

Replacer::Replacer(std::string_view old_text, std::string_view new_text)
    : old_(with_lf(without_bom(old_text))),
      new_(with_lf(old_text == without_bom(old_text) ? new_text : without_bom(new_text))) {}

Replacer::Step Replacer::feed(std::string_view window, bool is_last) {
  // A match and one that overlaps it take at most this, if all their characters are CRLFs.
  const auto cut = is_last ? window.size() : cut_before(window, (4 * old_.size()) + 2);
  const auto text = with_lf(window);
  const bool same_places = text.size() == window.size();
  const auto skip = [&](std::size_t from, std::size_t count) {
    return same_places ? from + count : advance(window, from, count);
  };
  Step step{0, ""};
  std::size_t searched = 0;
  auto line_end = window.find('\n');
  const auto last_line_end = window.rfind('\n');
  for (auto at = find_in(text, old_, 0); at != kNowhere; at = find_in(text, old_, searched)) {
    const auto begin = skip(step.consumed, at - searched);
    if (begin >= cut) break;
    const auto end = skip(begin, old_.size());
    if (line_end < begin) line_end = window.find('\n', begin);
    // A last line that has no end goes by the one before it.
    if (const auto nearest = std::min(line_end, last_line_end); nearest != kNowhere) {
      crlf_ = window.substr(0, nearest).ends_with('\r');
    }
    step.output.append(window, step.consumed, begin - step.consumed);
    step.output += replacement(window.substr(begin, end - begin));
    step.consumed = end;
    searched = at + old_.size();
    ++matches_;
    overlapped_ |= find_in(std::string_view(text).substr(at, (2 * old_.size()) - 1), old_, 1) != kNowhere;
  }
  if (step.consumed < cut) step.output.append(window, step.consumed, cut - step.consumed);
  step.consumed = std::max(step.consumed, cut);
  return step;
}

std::string Replacer::replacement(std::string_view matched) const {
  if (!new_.contains('\n')) return new_;
  const auto before = split(matched, '\n');
  const auto after = split(new_, '\n');
  const auto former = split(old_, '\n');
  // The lines that close both texts keep their ends; the others take theirs by position from the start.
  const std::size_t closing =
      std::mismatch(former.rbegin(), former.rend(), after.rbegin(), after.rend()).first - former.rbegin();
  std::string out;
  bool crlf = crlf_;
  for (std::size_t line = 0; line + 1 < after.size(); ++line) {
    const auto left = after.size() - line;
    const auto counterpart = left <= closing ? before.size() - left : line;
    if (counterpart + 1 < before.size()) crlf = before[counterpart].ends_with('\r');
    out.append(after[line]).append(crlf ? "\r\n" : "\n");
  }
  return out += after.back();
}

}  // namespace foregone::files
