#include "host/http/server/fence.hpp"

#include <fcntl.h>
#include <openssl/crypto.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "host/base/file.hpp"
#include "host/base/hash.hpp"
#include "host/base/text.hpp"
#include "host/http/server/page.hpp"
#include "host/http/server/routes.hpp"
#include "host/storage/home.hpp"

namespace foregone {
namespace {

constexpr std::size_t kTokenLength = 40;
constexpr std::size_t kLongestToken = 1024;
constexpr std::string_view kBrowserCookie = "cookie";
constexpr std::string_view kProgramCookie = "program";

std::string checked_token(std::string_view text, std::string_view source) {
  const auto token = trim(without_bom(text));
  const auto visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (token.empty() || token.size() > kLongestToken || !std::ranges::all_of(token, visible)) {
    throw UsageError("{} must hold 1 to {} ASCII characters and no space: remove it to have a token made",
                     source, kLongestToken);
  }
  return std::string(token);
}

/// Compares digests, so that the time taken tells nothing of the secret, not even its length.
bool same_secret(std::string_view given, std::string_view secret) {
  const auto left = sha256(given);
  return CRYPTO_memcmp(left.data(), sha256(secret).data(), left.size()) == 0;
}

struct Authority {
  std::string_view name;
  std::string_view port;
};

Authority parts_of(std::string_view authority) {
  const auto colon = authority.find_last_not_of("0123456789");
  if (colon == std::string_view::npos || authority[colon] != ':') return {authority, ""};
  return {authority.substr(0, colon), authority.substr(colon + 1)};
}

std::string cookie_name(std::string_view authority) {
  return fmt::format("foregone_{}", parts_of(authority).port);
}

bool from_own_origin(const ServerRequest& request, const std::string& authority) {
  const auto origin = ascii_lower(request.headers.get("origin"));
  return request.headers.count("origin") == 0 || origin == "http://" + authority ||
         origin == "https://" + authority;
}

std::string_view bearer(const ServerRequest& request) {
  constexpr std::string_view kScheme = "bearer ";
  const auto value = request.headers.get("authorization");
  return ascii_lower(value.substr(0, kScheme.size())) == kScheme ? trim(value.substr(kScheme.size())) : "";
}

std::string escaped(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

bool asks_for_page(const ServerRequest& request) {
  return request.headers.get("accept").contains("text/html");
}

/// Browsers send the second header with all requests, but only to loopback and over TLS.
bool from_browser(const ServerRequest& request) {
  return asks_for_page(request) || request.headers.count("sec-fetch-site") > 0;
}

ServerReply refusal(const ServerRequest& request, int status, std::string_view why) {
  auto reply =
      asks_for_page(request) ? Page("Foregone", "panel/sign_in/main").reply() : error_reply(status, why);
  reply.status = status;
  return reply;
}

ServerReply unauthorized(const ServerRequest& request) {
  auto reply = refusal(request, 401,
                       "the token is missing or wrong: send `Authorization: Bearer TOKEN`, with "
                       "FOREGONE_TOKEN or else the file `token` in Foregone's home");
  reply.headers.emplace_back("www-authenticate", "Bearer");
  return reply;
}

}  // namespace

std::string host_token(Home& home) {
  if (const auto given = environment("FOREGONE_TOKEN"); !given.empty()) {
    return checked_token(given, "FOREGONE_TOKEN");
  }
  const auto file = home.prepare("token");
  // Servers that start together must agree on one token.
  const Fd folder(::open(home.folder().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || ::flock(folder.get(), LOCK_EX) != 0) {
    throw Error("cannot lock {}: {}", home.folder().string(), errno_text());
  }
  if (!fs::exists(file)) or_throw(replace_file(file, random_id(kTokenLength) + "\n", S_IRUSR | S_IWUSR));
  ::chmod(file.c_str(), S_IRUSR | S_IWUSR);
  return checked_token(or_throw(read_file(file, 2 * kLongestToken)), file.string());
}

Fence::Fence(std::string token, const std::vector<std::string>& hosts) : token_(std::move(token)) {
  for (const auto& host : hosts) hosts_.push_back(ascii_lower(parts_of(host).name));
}

std::optional<ServerReply> Fence::intercept(const ServerRequest& request, const Routes& routes) const {
  const auto authority = ascii_lower(request.headers.get("host"));
  // Any port will do: a tunnel changes it, and a rebound DNS name is told by the name.
  if (request.headers.count("host") != 1 || std::ranges::count(hosts_, parts_of(authority).name) == 0) {
    return error_reply(403, "this server is not known by that Host: add it to allowedHosts in the row serve");
  }
  if (!from_own_origin(request, authority)) {
    return error_reply(403, "pages of another Origin may not call this server");
  }
  if (same_secret(bearer(request), token_)) return std::nullopt;

  const bool reads = request.method == "GET" || request.method == "HEAD";
  if (reads && request.query.count("token") > 0) {
    if (same_secret(request.query.get("token"), token_)) return trade_link(request, authority);
    return unauthorized(request);
  }
  const bool is_program = has_cookie(request, kProgramCookie, authority);
  if (!is_program && !has_cookie(request, kBrowserCookie, authority)) return unauthorized(request);
  if (reads && (is_program ? !request.path.starts_with("/api/") : !routes.may_hold_data(request)))
    return std::nullopt;
  if (same_secret(request.headers.get("x-foregone-key"), derive("key", authority))) return std::nullopt;
  return refusal(request, 403,
                 "the cookie alone does not allow this: open the link that the server printed once more");
}

std::string Fence::link(std::string_view authority, std::string_view page) const {
  return fmt::format("http://{}{}?token={}", authority, page, escaped(token_));
}

std::string Fence::derive(std::string_view purpose, std::string_view authority) const {
  return sha256(fmt::format("{}\n{}\n{}", purpose, authority, token_));
}

bool Fence::has_cookie(const ServerRequest& request, std::string_view kind,
                       std::string_view authority) const {
  const auto start = cookie_name(authority) + "=";
  return std::ranges::any_of(split(request.headers.get("cookie"), ';'), [&](std::string_view pair) {
    pair = trim(pair);
    return pair.starts_with(start) && same_secret(pair.substr(start.size()), derive(kind, authority));
  });
}

ServerReply Fence::trade_link(const ServerRequest& request, std::string_view authority) const {
  // A browser would read `//name` as another host.
  auto location = request.path.starts_with("//") ? "/" : request.path;
  char separator = '?';
  for (const auto& [name, value] : request.query) {
    if (name == "token") continue;
    location += fmt::format("{}{}={}", std::exchange(separator, '&'), escaped(name), escaped(value));
  }
  // No server is sent a fragment. The page moves it into its origin's storage: see panel/shared/page.js.
  auto reply = redirect_reply(fmt::format("{}#key={}", location, derive("key", authority)));
  const auto cookie = derive(from_browser(request) ? kBrowserCookie : kProgramCookie, authority);
  reply.headers.emplace_back(
      "set-cookie", fmt::format("{}={}; Path=/; HttpOnly; SameSite=Strict", cookie_name(authority), cookie));
  return reply;
}

}  // namespace foregone
