// Server-sent events that are read from a store as the client takes them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "host/base/async.hpp"
#include "host/http/server/exchange.hpp"

namespace foregone::api {

/// Proxies drop a connection that stays silent.
inline constexpr Duration kHeartbeat = std::chrono::seconds(15);

/// Counts changes, so that one who was busy when the last came does not wait for the next.
class Changes {
 public:
  void announce();
  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// Waits until the count is no longer `seen`.
  Task<> after(std::uint64_t seen);

 private:
  std::uint64_t count_ = 0;
  Wakeup wakeup_;
};

/// The header `Last-Event-ID`, else the query's `after`.
std::string_view last_event_id(const ServerRequest& request);

Task<> open_events(Exchange& exchange);

}  // namespace foregone::api
