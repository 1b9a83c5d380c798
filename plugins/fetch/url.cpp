#include "url.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>
#include <cctype>

#include "host/base/text.hpp"

namespace foregone::fetch {

std::string escaped_url(std::string_view url) {
  // Brackets belong only here, around an IPv6 address.
  static const RE2 origin_pattern("^((?:[A-Za-z]+:)?//[^/?#]*)", RE2::Latin1);
  url = trim(url);
  std::string origin;
  RE2::PartialMatch(url, origin_pattern, &origin);
  const auto fragment = url.find('#');
  const auto is_hex = [&](std::size_t at) {
    return at < url.size() && std::isxdigit(static_cast<unsigned char>(url[at])) != 0;
  };
  const auto may_stay = [&](std::size_t at) {
    if (url[at] == '%') return is_hex(at + 1) && is_hex(at + 2);
    if (url[at] == '#') return at == fragment;
    if (url[at] == '[' || url[at] == ']') return at < origin.size();
    return url[at] > ' ' && url[at] <= '~' && !std::string_view("\"<>\\^`{|}").contains(url[at]);
  };
  std::string escaped;
  for (std::size_t at = 0; at < url.size(); ++at) {
    if (may_stay(at)) {
      escaped += url[at];
    } else {
      escaped += fmt::format("%{:02X}", static_cast<unsigned char>(url[at]));
    }
  }
  return escaped;
}

std::optional<std::string> resolve_url(std::string_view base, std::string_view reference) {
  const auto escaped = escaped_url(reference);
  const auto from = boost::urls::parse_uri(base.substr(0, base.find('#')));
  const auto to = boost::urls::parse_uri_reference(escaped);
  boost::urls::url resolved;
  if (!from || !to || !boost::urls::resolve(*from, *to, resolved)) return std::nullopt;
  if (resolved.has_userinfo()) resolved.remove_userinfo();
  // Boost keeps a `..` that climbs above the root. Browsers drop it, and servers may refuse it.
  static const RE2 above_root(R"(^(\w+://[^/?#]*)(?:/\.\.)+(?:/|$))");
  std::string url(resolved.buffer());
  RE2::Replace(&url, above_root, "\\1/");
  return url;
}

std::string fragment_of(std::string_view url) {
  const auto parsed = boost::urls::parse_uri(url);
  return parsed ? parsed->fragment() : "";
}

}  // namespace foregone::fetch
