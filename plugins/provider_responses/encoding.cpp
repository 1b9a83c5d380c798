#include "encoding.hpp"

#include "assembly.hpp"
#include "host/base/text.hpp"

namespace foregone::provider_responses {
namespace {

std::string message_item(std::string_view role, std::string_view text) {
  return JsonObjectText().text("role", role).text("content", not_blank(text)).finish();
}

std::string call_item(const ToolCall& call, std::string_view item_id) {
  JsonObjectText item;
  item.text("type", "function_call");
  if (!item_id.empty()) item.text("id", item_id);
  item.text("call_id", call.id).text("name", wire_name(call.name));
  return item.text("arguments", call.wire_arguments()).finish();
}

std::string assistant_items(const WireAssistant& assistant) {
  const auto& message = *assistant.message;
  auto items = assistant.foreign ? "" : ReplyLayout::replay(message, kWire, call_item);
  if (!items.empty()) return items;
  if (message.calls.empty() || !trim(message.text).empty())
    add_element(items, message_item("assistant", message.text));
  for (const auto& call : message.calls) add_element(items, call_item(call, ""));
  return items;
}

void encode_message(std::string& out, const WireMessage& message) {
  std::visit(Match{[&](const WireUser& user) { add_element(out, message_item("user", user.text.str())); },
                   [&](const WireAssistant& assistant) { out += assistant_items(assistant); },
                   [&](const WireResults& group) {
                     for (const auto& result : group.results) {
                       JsonObjectText item;
                       item.text("type", "function_call_output").text("call_id", result.call->id);
                       add_element(out, item.text("output", result.text.str()).finish());
                     }
                   }},
             message);
}

std::string encode_tools(const std::vector<ToolSpec>& tools) {
  std::string elements;
  for (const auto& tool : tools) {
    JsonObjectText out;
    out.text("type", "function").text("name", tool.name).text("description", tool.description);
    // Strict mode, the default on this wire, would make every optional argument a required one.
    out.raw("parameters", plain_object_schema(tool.parameters)).flag("strict", false);
    add_element(elements, out.finish());
  }
  return json_list(elements);
}

}  // namespace

RequestBody encode_request(const Question& question) {
  const auto& [endpoint, model, conversation, session] = question;
  const auto& prefix = conversation.prefix();
  JsonObjectText fields;
  fields.text("model", model).flag("store", false).text("prompt_cache_key", session);
  const bool reasons = !model.starts_with("gpt-3") && !model.starts_with("gpt-4");
  if (reasons) fields.raw("include", R"(["reasoning.encrypted_content"])");
  if (reasons && !endpoint.effort.empty()) {
    fields.raw("reasoning", JsonObjectText().text("effort", endpoint.effort).finish());
  }
  if (endpoint.max_output_tokens) fields.integer("max_output_tokens", *endpoint.max_output_tokens);
  if (!prefix.tools.empty()) fields.raw("tools", encode_tools(prefix.tools));

  RequestBody body(std::move(fields), endpoint, "input");
  // From GPT-6.2 on, the field `instructions` is put after the input, where it is never cached.
  if (!prefix.system.empty()) add_element(body.lead, message_item("developer", prefix.system));
  body.history = conversation.encoded(kWire, conversation.messages().size(), encode_message);
  return body;
}

}  // namespace foregone::provider_responses
