#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>

#include "host/base/registration.hpp"
#include "host/http/server/exchange.hpp"

namespace foregone {

struct Route {
  std::string method = "GET";  ///< A GET route answers HEAD too, and must change nothing.
  std::string path;            ///< A segment `{name}` matches any one segment: `/api/sessions/{id}`.
  std::size_t body_limit = 0;  ///< In bytes. The body is read whole before `handle` is called.
  bool fallback = false;       ///< It gives way to any other route that matches.
  std::function<Task<>(Exchange&)> handle;
  /// It holds nothing of the user's, as a page that fetches all it shows: a browser's cookie alone opens it.
  bool holds_no_data = false;
};

/// The route table. Of the routes that match, the one with the fewest parameters wins.
class Routes {
 public:
  /// Throws if the method and path are taken.
  Registration add(Route route);

  /// The route for `request`, whose `parameters` it fills in; or the 404 or 405 to send.
  std::expected<std::shared_ptr<const Route>, ServerReply> find(ServerRequest& request) const;
  /// False only if `request` has a route, and that says it holds none.
  [[nodiscard]] bool may_hold_data(ServerRequest request) const;

 private:
  std::list<std::shared_ptr<const Route>> routes_;
};

}  // namespace foregone
