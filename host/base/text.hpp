#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace foregone {

std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
std::string ascii_lower(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// The lines of `text` without their LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> lines_of(std::string_view text);

/// Whether `name` is `pattern`, in which a final `*` stands for any ending.
bool matches_name(std::string_view pattern, std::string_view name);

/// `bytes` with U+FFFD for each byte that is not part of valid UTF-8. Call it once, where text enters.
std::string valid_utf8(std::string_view bytes);

/// Valid UTF-8 that cannot drive a terminal: escape sequences are dropped, and so is every control
/// character but tab and line feed.
std::string printable(std::string_view bytes);

/// How many characters `text`, which is valid UTF-8, has.
std::size_t utf8_length(std::string_view text);

/// The longest start of `text` that has at most `limit` bytes and ends between characters.
std::string_view utf8_prefix(std::string_view text, std::size_t limit);

/// `text` made printable, on one line, and cut with "…" if it has over `limit` bytes.
std::string one_line(std::string_view text, std::size_t limit);

/// "1 step", "2 steps".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace foregone
