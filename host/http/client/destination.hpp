// Where a request goes, and the bytes of its head. No I/O.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "host/http/client/client.hpp"

namespace foregone::http {

/// An http or https URL, taken apart.
struct Location {
  bool tls = false;
  std::string host;  ///< In lower case; an IPv6 address has no brackets.
  std::uint16_t port = 0;
  std::string target;       ///< The path and query.
  std::string credentials;  ///< The URL's user and password as `Basic ...`; empty if it has none.

  /// `host:port`.
  [[nodiscard]] std::string authority() const;
  [[nodiscard]] bool is_loopback() const;
};

/// The reason does not quote the URL, which may hold a secret.
Result<Location> parse_location(std::string_view url);

/// Whether `host` is an address in `network`, such as `10.0.0.0/8`. IPv4 and its mapped form are the same.
bool in_network(std::string_view host, std::string_view network);

/// Whether a list in the form of NO_PROXY names the server: by `*`, domain, address or network.
bool is_listed(const Location& server, std::string_view list);

struct Destination {
  Location server;
  std::optional<Location> proxy;
};

/// Where a request for `url` is sent, given the environment's proxy settings. Throws `ClientError`.
Destination destination_of(std::string_view url);

/// The request line and headers. Throws `ClientError` if one of them would not stay a single line.
std::string request_head(const ClientRequest& request, const Destination& destination);
/// The request that asks the destination's proxy for a tunnel.
std::string tunnel_head(const Destination& destination);

}  // namespace foregone::http
