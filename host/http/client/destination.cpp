#include "host/http/client/destination.hpp"

#include <algorithm>
#include <boost/asio/ip/address.hpp>
#include <boost/url/parse.hpp>
#include <charconv>

#include "host/base/base64.hpp"
#include "host/base/file.hpp"
#include "host/base/text.hpp"
#include "host/base/version.hpp"

namespace foregone::http {
namespace {

[[noreturn]] void refuse(std::string_view reason) {
  throw ClientError(ClientError::Kind::invalid, reason);
}

std::string basic_credentials(std::string_view user, std::string_view password) {
  return "Basic " + to_base64(fmt::format("{}:{}", user, password));
}

/// The 16 bytes of an address, IPv4 being mapped into IPv6.
std::optional<asio::ip::address_v6::bytes_type> address_bytes(std::string_view text) {
  boost::system::error_code error;
  const auto address = asio::ip::make_address(std::string(text), error);
  if (error) return std::nullopt;
  return (address.is_v6() ? address.to_v6() : make_address_v6(asio::ip::v4_mapped, address.to_v4()))
      .to_bytes();
}

std::string_view either_case(const char* upper) {
  const auto lower = trim(environment(ascii_lower(upper).c_str()));
  return lower.empty() ? trim(environment(upper)) : lower;
}

bool is_token(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return c > ' ' && c < 0x7f && !std::string_view("\"(),/:;<=>?@[\\]{}").contains(c);
  });
}

void add_header(std::string& head, std::string_view name, std::string_view value) {
  if (!is_token(name)) refuse("a header's name has a character that HTTP does not allow");
  if (std::ranges::any_of(value, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; })) {
    refuse(fmt::format("the header {} has a line end or another control character in its value", name));
  }
  head.append(name).append(": ").append(value).append("\r\n");
}

void add_proxy_credentials(std::string& head, const Location& proxy) {
  if (!proxy.credentials.empty()) add_header(head, "Proxy-Authorization", proxy.credentials);
}

}  // namespace

bool in_network(std::string_view host, std::string_view network) {
  const auto parts = split(network, '/');
  const auto address = address_bytes(host);
  const auto base = address_bytes(parts.front());
  unsigned bits = 0;
  if (!address || !base || parts.size() != 2) return false;
  if (std::from_chars(parts[1].begin(), parts[1].end(), bits).ec != std::errc()) return false;
  if (!network.contains(':')) bits += 96;
  for (unsigned bit = 0; bit < std::min(bits, 128U); ++bit) {
    if ((((*address)[bit / 8] ^ (*base)[bit / 8]) & (0x80U >> (bit % 8))) != 0) return false;
  }
  return true;
}

std::string Location::authority() const {
  return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

bool Location::is_loopback() const {
  return host == "localhost" || host == "0.0.0.0" || in_network(host, "127.0.0.0/8") ||
         in_network(host, "::1/128");
}

Result<Location> parse_location(std::string_view url) {
  const auto parsed = boost::urls::parse_uri(url);
  const auto scheme = parsed ? ascii_lower(parsed->scheme()) : "";
  if ((scheme != "http" && scheme != "https") || parsed->encoded_host().empty()) {
    return failure("not a URL of the form http://host/path or https://host/path");
  }
  Location location{.tls = scheme == "https", .host = ascii_lower(parsed->encoded_host_address())};
  location.port = location.tls ? 443 : 80;
  if (!parsed->port().empty()) location.port = parsed->port_number();
  if (location.port == 0) return failure("not a URL with a port from 1 to 65535");
  location.target = parsed->encoded_target();
  if (!location.target.starts_with('/')) location.target.insert(0, "/");
  if (parsed->has_userinfo()) location.credentials = basic_credentials(parsed->user(), parsed->password());
  return location;
}

bool is_listed(const Location& server, std::string_view list) {
  auto entries = ascii_lower(list);
  std::ranges::replace(entries, ' ', ',');
  return std::ranges::any_of(split(entries, ','), [&](std::string_view entry) {
    if (entry == "*" || in_network(server.host, entry)) return true;
    entry.remove_prefix(std::min(entry.find_first_not_of("*."), entry.size()));
    const auto names = [&](std::string_view name) {
      return name == entry || (!address_bytes(server.host) && name.ends_with(fmt::format(".{}", entry)));
    };
    return !entry.empty() && (names(server.host) || names(server.authority()));
  });
}

Destination destination_of(std::string_view url) {
  auto server = parse_location(url);
  if (!server) refuse("the address is " + server.error());
  const auto* variable = server->tls ? "HTTPS_PROXY" : "HTTP_PROXY";
  const auto setting = either_case(variable);
  if (setting.empty() || server->is_loopback() || is_listed(*server, either_case("NO_PROXY"))) {
    return {std::move(*server)};
  }
  auto proxy = parse_location(fmt::format("{}{}", setting.contains("://") ? "" : "http://", setting));
  if (!proxy || proxy->tls)
    refuse(fmt::format("{} must have the form http://[user:password@]host:port", variable));
  return {std::move(*server), std::move(*proxy)};
}

std::string request_head(const ClientRequest& request, const Destination& destination) {
  if (!is_token(request.method)) refuse("the method has a character that HTTP does not allow");
  const auto& server = destination.server;
  auto host = server.authority();
  if (server.port == (server.tls ? 443 : 80)) host.resize(host.rfind(':'));
  const bool relayed = destination.proxy && !server.tls;
  auto head = fmt::format("{} {}{} HTTP/1.1\r\nHost: {}\r\n", request.method, relayed ? "http://" + host : "",
                          server.target, host);
  bool has_agent = false;
  bool has_credentials = false;
  for (const auto& [name, value] : request.headers) {
    const auto lower = ascii_lower(name);
    if (lower == "host" || lower == "content-length" || lower == "transfer-encoding") continue;
    has_agent = has_agent || lower == "user-agent";
    has_credentials = has_credentials || lower == "authorization";
    add_header(head, name, value);
  }
  if (!has_agent) add_header(head, "User-Agent", fmt::format("foregone/{}", version()));
  if (!has_credentials && !server.credentials.empty()) add_header(head, "Authorization", server.credentials);
  if (relayed) add_proxy_credentials(head, *destination.proxy);
  std::size_t length = 0;
  for (const auto part : request.body) length += part.size();
  if (length > 0 || (request.method != "GET" && request.method != "HEAD")) {
    add_header(head, "Content-Length", fmt::to_string(length));
  }
  return head + "\r\n";
}

std::string tunnel_head(const Destination& destination) {
  auto head = fmt::format("CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n", destination.server.authority());
  add_proxy_credentials(head, *destination.proxy);
  return head + "\r\n";
}

}  // namespace foregone::http
