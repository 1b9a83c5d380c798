#include "event_stream.hpp"

#include "host/http/sse.hpp"

namespace foregone::api {

void Changes::announce() {
  ++count_;
  wakeup_.notify();
}

Task<> Changes::after(std::uint64_t seen) {
  while (count_ == seen) co_await wakeup_.wait();
}

std::string_view last_event_id(const ServerRequest& request) {
  const auto header = request.headers.get("last-event-id");
  return header.empty() ? request.query.get("after") : header;
}

Task<> open_events(Exchange& exchange) {
  return exchange.open_stream({.type = http::kEventStream});
}

}  // namespace foregone::api
