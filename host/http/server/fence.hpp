#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/http/server/exchange.hpp"

namespace foregone {

class Home;
class Routes;

/// The server's secret: `FOREGONE_TOKEN`, else the one in home, which is made at first use.
std::string host_token(Home& home);

/// Decides, from its head alone, whether a request may reach a route.
///
/// A browser sends a host's cookies to every port of it, so any other local server may come to see ours. The
/// cookie is therefore not the token, fits one host and port, and opens only the routes that hold no data.
/// For all else a page adds the header `x-foregone-key`, whose value the link hands to its origin alone. A
/// program that follows the link visits no other port, so it gets another cookie, which reads outside /api.
class Fence {
 public:
  /// `hosts` are the names, beside those of loopback, by which the server may be called.
  Fence(std::string token, const std::vector<std::string>& hosts);

  /// Nothing if the request may pass; else the reply that it gets instead.
  [[nodiscard]] std::optional<ServerReply> intercept(const ServerRequest& request,
                                                     const Routes& routes) const;

  /// The address that lets a browser in.
  [[nodiscard]] std::string link(std::string_view authority, std::string_view page) const;

 private:
  [[nodiscard]] std::string derive(std::string_view purpose, std::string_view authority) const;
  [[nodiscard]] bool has_cookie(const ServerRequest& request, std::string_view kind,
                                std::string_view authority) const;
  [[nodiscard]] ServerReply trade_link(const ServerRequest& request, std::string_view authority) const;

  std::string token_;
  std::vector<std::string> hosts_{"localhost", "127.0.0.1", "[::1]"};
};

}  // namespace foregone
