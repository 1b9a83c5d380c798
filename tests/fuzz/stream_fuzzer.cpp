// The input's first line names a wire, and the rest is the body of a response.
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "fuzzer.hpp"
#include "host/base/json_text.hpp"
#include "host/http/sse.hpp"
#include "host/model/chat_assembly.hpp"
#include "host/model/models.hpp"
#include "host/session/entry_json.hpp"
#include "plugins/provider_anthropic/assembly.hpp"
#include "plugins/provider_responses/assembly.hpp"

namespace foregone::fuzz {
namespace {

std::vector<http::SseEvent> events_of(std::string_view body, std::size_t piece_bytes) {
  http::SseParser parser;
  std::vector<http::SseEvent> events;
  for (std::size_t at = 0; at < body.size(); at += piece_bytes) {
    for (auto& event : parser.feed(body.substr(at, piece_bytes))) events.push_back(std::move(event));
  }
  if (auto last = parser.finish()) events.push_back(std::move(*last));
  return events;
}

std::unique_ptr<ReplyAssembly> assembly_for(std::string_view wire) {
  if (wire == provider_anthropic::kWire) return std::make_unique<provider_anthropic::Assembly>();
  if (wire == provider_responses::kWire) return std::make_unique<provider_responses::Assembly>();
  return std::make_unique<ChatAssembly>();
}

void check(const AssistantMessage& reply) {
  const auto logged = entry_json(reply);
  require(check_json(logged).has_value(), "a reply is logged as JSON");
  require(entry_json(parse_entry(logged)) == logged, "a reply is read back as it was logged");
  std::set<std::string> ids;
  for (const auto& call : reply.calls) {
    require(!call.id.empty() && ids.insert(call.id).second, "each call has an id of its own");
  }
  auto total = reply.usage;
  total += reply.usage;
  require(total.input >= 0 && total.cached >= 0 && total.output >= 0, "token counts can be added up");
}

}  // namespace

void try_input(std::string_view input) {
  const auto assembly = assembly_for(take_line(input));
  const auto events = events_of(input, input.size());
  require(events == events_of(input, 1 + input.size() % 7), "it does not matter how a stream is split");
  try {
    for (const auto& event : events) {
      const auto shown = assembly->so_far().text;
      assembly->take(event.data);
      require(assembly->so_far().text.starts_with(shown), "text that has been shown stays");
    }
    check(assembly->finish());
  } catch (const ProviderError& error) {
    require(is_utf8(error.what()), "a complaint is UTF-8");
  }
}

}  // namespace foregone::fuzz
