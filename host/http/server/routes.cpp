#include "host/http/server/routes.hpp"

#include <fmt/ranges.h>
#include <boost/url/decode_view.hpp>
#include <optional>
#include <set>

#include "host/base/text.hpp"

namespace foregone {
namespace {

std::optional<NamedValues> match(std::string_view pattern, const std::vector<std::string_view>& segments) {
  const auto wanted = split(pattern, '/');
  if (wanted.size() != segments.size()) return std::nullopt;
  NamedValues parameters;
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    if (wanted[at].starts_with('{') && !segments[at].empty()) {
      parameters.emplace_back(wanted[at].substr(1, wanted[at].size() - 2),
                              valid_utf8(boost::urls::pct_string_view(segments[at]).decode()));
    } else if (wanted[at] != segments[at]) {
      return std::nullopt;
    }
  }
  return parameters;
}

ServerReply wrong_method(std::set<std::string_view> methods) {
  if (methods.contains("GET")) methods.insert("HEAD");
  const auto allowed = fmt::format("{}", fmt::join(methods, ", "));
  auto reply = error_reply(405, fmt::format("this path takes only {}", allowed));
  reply.headers.emplace_back("allow", allowed);
  return reply;
}

}  // namespace

Registration Routes::add(Route route) {
  for (const auto& other : routes_) {
    if (other->method == route.method && other->path == route.path && other->fallback == route.fallback) {
      throw Error("two plugins serve {} {}: disable one", route.method, route.path);
    }
  }
  const auto place = routes_.insert(routes_.end(), std::make_shared<const Route>(std::move(route)));
  return Registration([this, place] { routes_.erase(place); });
}

std::expected<std::shared_ptr<const Route>, ServerReply> Routes::find(ServerRequest& request) const {
  const auto segments = split(request.path, '/');
  const auto method = request.method == "HEAD" ? std::string_view("GET") : request.method;
  std::shared_ptr<const Route> best;
  std::set<std::string_view> methods;
  for (const auto& route : routes_) {
    auto parameters = match(route->path, segments);
    if (!parameters) continue;
    methods.insert(route->method);
    if (route->method != method) continue;
    if (!best || std::pair(route->fallback, parameters->size()) <
                     std::pair(best->fallback, request.parameters.size())) {
      best = route;
      request.parameters = std::move(*parameters);
    }
  }
  if (best) return best;
  if (methods.empty()) return std::unexpected(error_reply(404, "nothing is served at this path"));
  return std::unexpected(wrong_method(std::move(methods)));
}

bool Routes::may_hold_data(ServerRequest request) const {
  const auto route = find(request);
  return !route || !(*route)->holds_no_data;
}

}  // namespace foregone
