#include "host/base/console.hpp"

#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>

#include "host/base/file.hpp"
#include "host/base/text.hpp"

namespace foregone::console {
namespace {

bool lost = false;

void write_out(std::string_view bytes) {
  // A reader that has seen enough, such as `head`, is no failure.
  if (!write_all(STDOUT_FILENO, bytes) && errno != EPIPE) lost = true;
}

}  // namespace

void out_line(std::string_view text) {
  write_out(printable(text) + '\n');
}

void err_line(std::string_view text) {
  (void)write_all(STDERR_FILENO, printable(text) + '\n');
}

void complain(std::string_view message) {
  err("foregone: {}", one_line(message, kLongestError));
}

void json_line(std::string_view json) {
  // JSON escapes the C0 controls, but lets U+0080 to U+009F stand.
  std::string line;
  for (auto at = json.find('\xC2'); at != std::string_view::npos && at + 1 < json.size();
       at = json.find('\xC2')) {
    const auto code = static_cast<unsigned char>(json[at + 1]);
    line += json.substr(0, at);
    line += code <= 0x9F ? fmt::format("\\u{:04x}", code) : std::string(json.substr(at, 2));
    json.remove_prefix(at + 2);
  }
  write_out(line.append(json) + '\n');
}

void table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], utf8_length(row[at]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      text += row[at];
      if (at + 1 < row.size()) text.append(widths[at] + 2 - utf8_length(row[at]), ' ');
    }
    text += '\n';
  }
  write_out(printable(text));
}

bool confirm(std::string_view question) {
  if (::isatty(STDIN_FILENO) == 0) return false;
  (void)write_all(STDERR_FILENO, printable(question) + " [y/N] ");
  std::array<char, 64> typed{};
  const auto length = std::max<ssize_t>(::read(STDIN_FILENO, typed.data(), typed.size()), 0);
  const auto answer = ascii_lower(trim({typed.data(), static_cast<std::size_t>(length)}));
  return answer == "y" || answer == "yes";
}

bool has_colour(int fd) {
  return ::isatty(fd) != 0 && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

std::string styled(Style style, std::string_view text, bool colour) {
  auto safe = printable(text);
  if (!colour || style == Style::plain || safe.empty()) return safe;
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), safe);
}

bool output_lost() {
  return lost;
}

}  // namespace foregone::console
