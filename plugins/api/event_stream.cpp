#include "event_stream.hpp"

namespace foregone::api {

void Changes::announce() {
  ++count_;
  wakeup_.notify();
}

Task<> Changes::after(std::uint64_t seen) {
  while (count_ == seen) co_await wakeup_.wait();
}

void append_event(std::string& out, std::string_view id, std::string_view json) {
  if (!id.empty()) out.append("id: ").append(id).append("\n");
  out.append("data: ").append(json).append("\n\n");
}

std::string_view last_event_id(const ServerRequest& request) {
  const auto header = request.headers.get("last-event-id");
  return header.empty() ? request.query.get("after") : header;
}

Task<> open_events(Exchange& exchange) {
  return exchange.open_stream({.type = "text/event-stream"});
}

}  // namespace foregone::api
