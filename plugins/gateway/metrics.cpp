#include "metrics.hpp"

#include <fmt/format.h>

#include "host/base/json_text.hpp"

namespace foregone::gateway {

std::string Metrics::text(const ReuseCounters& reuse) const {
  std::string out;
  std::string_view family;
  const auto begin = [&](std::string_view name, std::string_view help) {
    family = name;
    out += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help,
                       name.ends_with("_total") ? "counter" : "gauge");
  };
  const auto add = [&](std::string_view label, std::string_view name, const auto& value) {
    const auto labels = label.empty() ? "" : fmt::format("{{{}={}}}", label, json_quoted(name));
    out += fmt::format("{}{} {}\n", family, labels, value);
  };
  begin("foregone_gateway_requests_total", "Chat requests, by who was to answer.");
  for (const auto& [origin, count] : answers) add("origin", origin, count);
  begin("foregone_gateway_upstream_responses_total",
        "Requests to the provider, by the status that the client got.");
  for (const auto& [status, count] : upstream) add("status", fmt::to_string(status), count);
  begin("foregone_gateway_upstream_abandoned_total",
        "Requests to the provider that a hang-up or a cut stream ended.");
  add("", "", abandoned);
  begin("foregone_gateway_upstream_in_flight", "Requests to the provider that are open now.");
  add("", "", in_flight);
  begin("foregone_reuse_total", "The counters of decision reuse, of every process that shares this home.");
  for (const auto& [name, member] : kReuseCounters) add("counter", name, reuse.*member);
  return out;
}

}  // namespace foregone::gateway
