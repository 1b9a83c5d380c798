#include "encoding.hpp"

#include <algorithm>

#include "assembly.hpp"
#include "host/base/text.hpp"

namespace foregone::provider_anthropic {
namespace {

constexpr std::int64_t kDefaultOutputTokens = 32'000;
constexpr std::string_view kCacheMark = R"({"type":"ephemeral"})";

std::string text_block(std::string_view text, bool marked) {
  JsonObjectText block;
  block.text("type", "text").text("text", not_blank(text));
  if (marked) block.raw("cache_control", kCacheMark);
  return block.finish();
}

std::string call_block(const ToolCall& call, std::string_view /*item_id*/) {
  JsonObjectText block;
  block.text("type", "tool_use").text("id", call.id).text("name", wire_name(call.name));
  return block.raw("input", call.wire_arguments()).finish();
}

std::string assistant_blocks(const WireAssistant& assistant) {
  const auto& message = *assistant.message;
  auto blocks = assistant.stale ? "" : ReplyLayout::replay(message, kWire, call_block);
  if (!blocks.empty()) return blocks;
  if (message.calls.empty() || !trim(message.text).empty())
    add_element(blocks, text_block(message.text, false));
  for (const auto& call : message.calls) add_element(blocks, call_block(call, ""));
  return blocks;
}

std::string result_blocks(const WireResults& group, bool marked) {
  std::string blocks;
  for (const auto& result : group.results) {
    JsonObjectText block;
    block.text("type", "tool_result").text("tool_use_id", result.call->id);
    block.text("content", not_blank(result.text.str()));
    if (result.is_error) block.flag("is_error", true);
    if (marked && &result == &group.results.back()) block.raw("cache_control", kCacheMark);
    add_element(blocks, block.finish());
  }
  return blocks;
}

/// A message from the user's side that is `marked` ends a prefix which the provider is to cache.
void encode_message(std::string& out, const WireMessage& message, bool marked) {
  const auto blocks =
      std::visit(Match{[&](const WireUser& user) { return ',' + text_block(user.text.str(), marked); },
                       [&](const WireResults& group) { return result_blocks(group, marked); },
                       [](const WireAssistant& assistant) { return assistant_blocks(assistant); }},
                 message);
  const auto* role = std::holds_alternative<WireAssistant>(message) ? "assistant" : "user";
  add_element(out, JsonObjectText().text("role", role).raw("content", json_list(blocks)).finish());
}

/// Models up to 4.5 take a budget of tokens. Later ones choose for themselves, and refuse a budget.
bool takes_budget(std::string_view model) {
  static constexpr std::array kOlder{"claude-3", "-4-0", "-4-1", "-4-5", "-4-2025"};
  return std::ranges::any_of(kOlder, [&](const char* part) { return model.contains(part); });
}

void add_thinking(JsonObjectText& fields, std::string_view effort, std::string_view model,
                  std::int64_t limit) {
  if (effort.empty()) return;
  if (effort == "minimal") effort = "low";
  if (effort == "none") {
    fields.raw("thinking", R"({"type":"disabled"})");
  } else if (takes_budget(model)) {
    constexpr std::int64_t kLeast = 1024;
    const std::int64_t wanted = effort == "low"      ? 2048
                                : effort == "medium" ? 8192
                                : effort == "high"   ? 16'384
                                                     : limit;
    const auto budget = std::max(std::min(wanted, limit * 3 / 4), kLeast);
    fields.raw("thinking",
               JsonObjectText().text("type", "enabled").integer("budget_tokens", budget).finish());
  } else {
    fields.raw("thinking", R"({"type":"adaptive","display":"summarized"})");
    fields.raw("output_config", JsonObjectText().text("effort", effort).finish());
  }
}

std::string encode_tools(const std::vector<ToolSpec>& tools) {
  std::string elements;
  for (const auto& tool : tools) {
    JsonObjectText out;
    out.text("name", tool.name).text("description", tool.description);
    add_element(elements, out.raw("input_schema", plain_object_schema(tool.parameters)).finish());
  }
  return json_list(elements);
}

}  // namespace

RequestBody encode_request(const Question& question) {
  const auto& [endpoint, model, conversation, session] = question;
  const auto& prefix = conversation.prefix();
  const auto limit = endpoint.max_output_tokens.value_or(kDefaultOutputTokens);
  JsonObjectText fields;
  fields.text("model", model).integer("max_tokens", limit);
  add_thinking(fields, endpoint.effort, model, limit);
  if (!prefix.tools.empty()) fields.raw("tools", encode_tools(prefix.tools));
  // This mark covers the tools too, and serves every session in the workspace.
  if (!prefix.system.empty()) fields.raw("system", fmt::format("[{}]", text_block(prefix.system, true)));

  // The end of this request is marked, and so is the end of the last: the provider looks back only 20 blocks
  // from a mark, and one step may add more.
  RequestBody body(std::move(fields), endpoint, "messages");
  const auto messages = conversation.messages();
  const auto unmarked = messages.size() - std::min<std::size_t>(messages.size(), 3);
  body.history = conversation.encoded(kWire, unmarked, [](std::string& out, const WireMessage& message) {
    encode_message(out, message, false);
  });
  for (const auto& message : messages.subspan(unmarked)) encode_message(body.tail, message, true);
  return body;
}

}  // namespace foregone::provider_anthropic
