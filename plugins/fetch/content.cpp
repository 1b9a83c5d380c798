#include "content.hpp"

#include <iconv.h>
#include <re2/re2.h>
#include <array>
#include <cerrno>
#include <cstdint>

#include "host/base/registration.hpp"
#include "host/base/text.hpp"

namespace foregone::fetch {
namespace {

/// How far into a page its `<meta>` is looked for.
constexpr std::size_t kHeadBytes = 4096;

/// As the header or else the page declares it. Like a browser, it takes two old names for their supersets.
std::string charset_of(const Download& download, bool is_html) {
  static const RE2 in_header(R"(charset\s*=\s*"?([\w-]+))", RE2::Latin1);
  static const RE2 in_page(R"(<meta\s[^>]*charset\s*=\s*["']?([\w-]+))", RE2::Latin1);
  std::string name = "utf-8";
  if (without_bom(download.body).size() < download.body.size()) return name;
  if (!RE2::PartialMatch(ascii_lower(download.type), in_header, &name) && is_html)
    RE2::PartialMatch(ascii_lower(download.body.substr(0, kHeadBytes)), in_page, &name);
  if (name == "iso-8859-1") return "windows-1252";
  return name == "gb2312" ? "gb18030" : name;
}

/// With U+FFFD for each byte that the charset does not have.
Result<std::string> to_utf8(std::string bytes, const std::string& charset) {
  iconv_t converter = ::iconv_open("UTF-8", charset.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    return failure("its charset, {}, is unknown", one_line(charset, 40));
  const Registration closing([converter] { ::iconv_close(converter); });
  std::string text;
  std::array<char, 4096> buffer{};
  char* in = bytes.data();
  for (std::size_t left = bytes.size(); left > 0;) {
    char* out = buffer.data();
    std::size_t room = buffer.size();
    const bool stuck = ::iconv(converter, &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG;
    text.append(buffer.data(), out);
    if (stuck && left > 0) {
      text += "\uFFFD";
      ++in;
      --left;
    }
  }
  return valid_utf8(without_bom(text));
}

}  // namespace

bool is_binary_type(std::string_view type) {
  static const RE2 binary(R"(^(image/|audio/|video/|font/|application/(pdf|zip|gzip|wasm)\b))", RE2::Latin1);
  const auto lower = ascii_lower(type);
  return RE2::PartialMatch(lower, binary) && !lower.starts_with("image/svg");
}

Result<Readable> text_of(const Download& download) {
  const auto type = ascii_lower(download.type);
  const bool is_html = type.starts_with("text/html") || type.starts_with("application/xhtml");
  auto text = to_utf8(download.body, charset_of(download, is_html));
  if (!text) return std::unexpected(text.error());
  if (is_binary_type(type) || text->contains('\0'))
    return failure("it is binary ({}), and fetch reads only text",
                   type.empty() ? "no type" : one_line(type, 80));
  auto readable = is_html ? readable_html(*text, download.url) : Readable{std::move(*text)};
  readable.complete = readable.complete && download.complete;
  return readable;
}

}  // namespace foregone::fetch
