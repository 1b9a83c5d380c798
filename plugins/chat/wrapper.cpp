#include "wrapper.hpp"

#include <fmt/format.h>
#include <utf8proc.h>
#include <algorithm>

#include "host/base/text.hpp"

namespace foregone::chat {
namespace {

constexpr std::size_t kTabWidth = 8;

struct Character {
  std::size_t bytes;
  std::size_t width;
};

Character first_of(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto bytes =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return {static_cast<std::size_t>(std::max<utf8proc_ssize_t>(bytes, 1)),
          code == '\t' ? kTabWidth : static_cast<std::size_t>(utf8proc_charwidth(code))};
}

}  // namespace

std::string_view last_columns(std::string_view text, std::size_t columns) {
  auto start = text.size();
  while (start > 0) {
    const auto before = utf8_prefix(text, start - 1).size();
    const auto width = first_of(text.substr(before)).width;
    if (width > columns) break;
    columns -= width;
    start = before;
  }
  return text.substr(start);
}

std::string Wrapper::add(const Span& span, std::size_t columns) {
  std::string out;
  for (std::string_view text = span.text; !text.empty();) {
    const auto [bytes, width] = first_of(text);
    const auto character = text.substr(0, bytes);
    text.remove_prefix(bytes);
    const bool is_gap = character == " " && span.style != Style::cyan;
    if (character == "\n" || (is_gap && column_ + 1 >= columns)) {
      out += '\n';
      *this = {};
      continue;
    }
    out += extend_word(span.style, character, width, columns);
    // Chinese may be broken after any character.
    if (is_gap || (width == 2 && span.style != Style::cyan)) {
      word_.clear();
      word_width_ = 0;
    }
  }
  return out;
}

std::string Wrapper::extend_word(Style style, std::string_view character, std::size_t width,
                                 std::size_t columns) {
  std::string out;
  const bool fits_alone = word_width_ < column_ && word_width_ + width < columns;
  if (column_ + width >= columns && fits_alone) {
    out = word_width_ > 0 ? fmt::format("\x1b[{}D\x1b[K\n{}", word_width_, word_) : "\n";
    column_ = word_width_;
  }
  const auto drawn = styled(style, character);
  word_ += drawn;
  word_width_ += width;
  column_ = (column_ + width) % columns;
  return out + drawn;
}

}  // namespace foregone::chat
