#include "line_picture.hpp"

#include <fmt/format.h>
#include <utf8proc.h>
#include <algorithm>
#include <array>

#include "host/base/text.hpp"

namespace foregone::chat {
namespace {

struct Glyph {
  std::string bytes;
  std::size_t width;
};

Glyph glyph_of(wchar_t code) {
  if (code == L'\t') return {" ", 1};
  std::array<utf8proc_uint8_t, 4> buffer{};
  const std::string bytes(buffer.begin(), buffer.begin() + utf8proc_encode_char(code, buffer.data()));
  if (printable(bytes) != bytes) return {"?", 1};
  return {bytes, static_cast<std::size_t>(utf8proc_charwidth(code))};
}

std::string moved(std::size_t count, char direction) {
  return count > 0 ? fmt::format("\x1b[{}{}", count, direction) : "";
}

}  // namespace

LinePicture::Layout LinePicture::layout(std::size_t columns) const {
  Layout out{.bytes = prompt_, .end = {0, prompt_width_}};
  auto& place = out.end;
  for (std::size_t at = 0; at < text_.size(); ++at) {
    const bool breaks = text_[at] == L'\n';
    const auto glyph = breaks ? Glyph{"\n", 0} : glyph_of(text_[at]);
    if (glyph.width > 0 && place.column + glyph.width > columns) place = {place.row + 1, 0};
    if (at == cursor_) out.cursor = place;
    out.bytes += glyph.bytes;
    place = breaks ? Place{place.row + 1, 0} : Place{place.row, place.column + glyph.width};
  }
  // After a full row a terminal wraps only when one more character comes.
  if (place.column >= columns) {
    out.bytes += " \r";
    place = {place.row + 1, 0};
  }
  if (cursor_ >= text_.size()) out.cursor = place;
  return out;
}

std::string LinePicture::show(std::wstring_view text, std::size_t cursor, std::size_t columns) {
  const bool same_screen = columns_ == columns;
  const bool was_at_end = cursor_ == text_.size();
  const auto before = layout(columns);
  // Some terminals wrap their rows anew at a resize. To go up too far would erase what stands above.
  const auto rows_above = columns_ == 0 ? 0 : std::min(before.cursor.row, layout(columns_).cursor.row);
  if (same_screen && text_ == text && cursor_ == cursor) return "";
  text_ = text;
  cursor_ = cursor;
  columns_ = columns;

  const auto now = layout(columns);
  const bool at_end = cursor == text.size();
  if (same_screen && was_at_end && at_end && now.bytes.starts_with(before.bytes))
    return now.bytes.substr(before.bytes.size());
  // Erased from the second column: tmux keeps a screen that is erased from its corner in the scrollback.
  auto bytes = fmt::format("{}\r\x1b[K\x1b[C\x1b[J\r{}", moved(rows_above, 'A'), now.bytes);
  if (!at_end)
    bytes += fmt::format("{}\r{}", moved(now.end.row - now.cursor.row, 'A'), moved(now.cursor.column, 'C'));
  return bytes;
}

std::string LinePicture::leave(std::size_t columns) {
  const auto text = text_;
  return show(text, text.size(), columns) + '\n';
}

}  // namespace foregone::chat
