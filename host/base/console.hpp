// The only way to the user's terminal for text that may hold words of a model, a tool or a file.
#pragma once

#include <fmt/format.h>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace foregone::console {

/// The most bytes of an error that the user is shown.
inline constexpr std::size_t kLongestError = 2000;

/// Writes `text` and a line end, made `printable`, to stdout or stderr.
void out_line(std::string_view text);
void err_line(std::string_view text);

/// Tells the user on stderr why a command or a turn failed, on one line of bounded length.
void complain(std::string_view message);

/// Writes one JSON text as a line of stdout, with what could drive a terminal escaped.
void json_line(std::string_view json);

/// Writes rows to stdout in aligned columns.
void table(const std::vector<std::vector<std::string>>& rows);

/// Asks a yes-or-no question on stderr. False without asking if stdin is not a terminal.
bool confirm(std::string_view question);

/// Whether `fd` is a terminal that wants colour (NO_COLOR, TERM=dumb).
bool has_colour(int fd);

enum class Style : std::uint8_t {
  plain = 0,
  bold = 1,
  dim = 2,
  red = 31,
  green = 32,
  yellow = 33,
  cyan = 36
};

/// `text` made printable, and in that style if there is to be `colour`.
std::string styled(Style style, std::string_view text, bool colour);

/// Whether a write to stdout has failed, as on a full disk.
bool output_lost();

template <class... Args>
void out(fmt::format_string<Args...> format, Args&&... args) {
  out_line(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void err(fmt::format_string<Args...> format, Args&&... args) {
  err_line(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace foregone::console
