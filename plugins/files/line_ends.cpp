#include "line_ends.hpp"

#include <algorithm>

#include "host/base/text.hpp"

namespace foregone::files {

std::string with_lf(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (auto at = text.find("\r\n"); at != std::string_view::npos; at = text.find("\r\n")) {
    out += text.substr(0, at);
    text.remove_prefix(at + 1);
  }
  return out += text;
}

std::string in_style_of(std::string_view former, std::string_view content) {
  if (content.empty()) return "";
  const auto bom = former.substr(0, former.size() - without_bom(former).size());
  std::string out(content.starts_with(bom) ? "" : bom);
  const std::size_t lines = std::ranges::count(former, '\n');
  const bool crlf = lines > 0 && former.size() - with_lf(former).size() == lines && !content.contains('\r');
  if (!crlf) return out += content;
  for (const char letter : content) {
    if (letter == '\n') out += '\r';
    out += letter;
  }
  return out;
}

}  // namespace foregone::files
