#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/http/server/routes.hpp"

namespace foregone {

class Home;

/// What a command may choose in place of the row `serve`'s values.
struct ListenOptions {
  std::optional<std::uint16_t> port;  ///< 0 picks a free one.
  std::string bind;
  std::string page = "/";  ///< Where the printed link leads.
  std::string advice;      ///< A line for stderr, after the link.
};

/// The service on which plugins mount routes. No request reaches one but through the fence.
class HttpServer {
 public:
  static constexpr std::string_view service_name = "http-server";

  struct Settings {
    std::string bind;
    std::uint16_t port = 0;
    std::vector<std::string> allowed_hosts;
    std::size_t max_connections = 0;
    Duration idle_limit{};
    Duration shutdown_limit{};
  };
  explicit HttpServer(Settings settings) : settings_(std::move(settings)) {}

  Registration add(Route route) { return routes_.add(std::move(route)); }

  /// Prints the link on stdout, with the token of `home`, and serves until it is cancelled. That is its
  /// normal end: it lets requests in flight finish, and returns with the cancellation cleared.
  Task<> serve(Home& home, ListenOptions options);

 private:
  Settings settings_;
  Routes routes_;
};

}  // namespace foregone
