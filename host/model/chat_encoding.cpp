#include "host/model/chat_encoding.hpp"

#include <algorithm>

#include "host/base/hash.hpp"
#include "host/base/text.hpp"
#include "host/model/call_id.hpp"

namespace foregone {
namespace {

/// Google's stand-in for the signature of a call that another model wrote.
constexpr std::string_view kNoSignature =
    R"({"google":{"thought_signature":"skip_thought_signature_validator"}})";

std::string call_id(const ToolCall& call, const ChatDialect& dialect) {
  const bool is_short = call.id.size() == kShortCallId && call.id.find_first_of("_-") == std::string::npos;
  return dialect.short_ids && !is_short ? sha256(call.id).substr(0, kShortCallId) : call.id;
}

std::string encode_calls(const WireAssistant& assistant, const ChatDialect& dialect) {
  std::string calls;
  for (const auto& call : assistant.message->calls) {
    JsonObjectText out;
    out.text("id", call_id(call, dialect)).text("type", "function");
    out.raw("function", JsonObjectText()
                            .text("name", wire_name(call.name))
                            .text("arguments", call.wire_arguments())
                            .finish());
    if (!assistant.foreign && !call.opaque.empty()) {
      out.raw("extra_content", call.opaque);
    } else if (dialect.needs_signature && calls.empty()) {
      out.raw("extra_content", kNoSignature);
    }
    add_element(calls, out.finish());
  }
  return json_list(calls);
}

/// Reasoning goes back to the model that wrote it, in the field that it came in.
void add_reasoning(JsonObjectText& out, const WireAssistant& assistant, const ChatDialect& dialect) {
  const auto& message = *assistant.message;
  const bool usable = !assistant.foreign && !(assistant.stale && dialect.binds_reasoning);
  const std::string_view words = usable ? std::string_view(message.reasoning) : "";
  const auto details = json_member(message.opaque, "reasoning_details");
  const bool short_field = json_member(message.opaque, "reasoning_field").has_value();
  if (usable && details) {
    out.raw("reasoning_details", *details);
  } else if (!words.empty() && short_field) {
    out.text("reasoning", words);
  }
  const auto content = details || short_field ? "" : words;
  if (!content.empty() || dialect.needs_reasoning)
    out.text("reasoning_content", content.empty() ? " " : content);
}

std::string encode_assistant(const WireAssistant& assistant, const ChatDialect& dialect) {
  const auto& message = *assistant.message;
  JsonObjectText out;
  out.text("role", "assistant");
  if (message.calls.empty()) {
    out.text("content", not_blank(message.text));
  } else if (trim(message.text).empty() && !dialect.needs_reasoning) {
    out.raw("content", "null");
  } else {
    out.text("content", message.text);
  }
  add_reasoning(out, assistant, dialect);
  if (!message.calls.empty()) out.raw("tool_calls", encode_calls(assistant, dialect));
  return out.finish();
}

std::string encode_tools(const std::vector<ToolSpec>& tools) {
  std::string elements;
  for (const auto& tool : tools) {
    JsonObjectText function;
    function.text("name", tool.name).text("description", tool.description).raw("parameters", tool.parameters);
    add_element(elements,
                JsonObjectText().text("type", "function").raw("function", function.finish()).finish());
  }
  return json_list(elements);
}

void add_effort(JsonObjectText& fields, const Endpoint& endpoint) {
  if (endpoint.effort.empty()) return;
  if (endpoint.name == "openrouter") {
    fields.raw("reasoning", JsonObjectText().text("effort", endpoint.effort).finish());
  } else if (endpoint.name == "deepseek" && endpoint.effort == "none") {
    fields.raw("thinking", R"({"type":"disabled"})");
  } else {
    fields.text("reasoning_effort", endpoint.effort);
  }
}

/// OpenAI's reasoning models refuse the older field, and many other servers ignore the newer.
std::string_view output_limit_field(std::string_view model) {
  const bool o_series = model.size() > 1 && model[0] == 'o' && model[1] >= '1' && model[1] <= '9';
  const bool from_openai = o_series || (model.starts_with("gpt-") && !model.starts_with("gpt-oss"));
  return from_openai ? "max_completion_tokens" : "max_tokens";
}

}  // namespace

ChatDialect ChatDialect::of(std::string_view provider, std::string_view model) {
  const auto name = ascii_lower(model);
  return {.needs_reasoning = provider == "deepseek" || name.contains("deepseek"),
          .needs_signature = provider == "gemini",
          .short_ids = name.contains("stral") || name.contains("xtral"),
          .binds_reasoning = name.contains("claude")};
}

void encode_chat_message(std::string& out, const WireMessage& message, const ChatDialect& dialect) {
  std::visit(
      Match{[&](const WireUser& user) {
              add_element(out,
                          JsonObjectText().text("role", "user").text("content", user.text.str()).finish());
            },
            [&](const WireAssistant& assistant) { add_element(out, encode_assistant(assistant, dialect)); },
            [&](const WireResults& group) {
              for (const auto& result : group.results) {
                JsonObjectText tool;
                tool.text("role", "tool").text("tool_call_id", call_id(*result.call, dialect));
                add_element(out, tool.text("content", not_blank(result.text.str())).finish());
              }
            }},
      message);
}

RequestBody encode_chat_request(const Question& question) {
  const auto& [endpoint, model, conversation, session] = question;
  const auto& prefix = conversation.prefix();
  JsonObjectText fields;
  fields.text("model", model).raw("stream_options", R"({"include_usage":true})");
  add_effort(fields, endpoint);
  if (endpoint.max_output_tokens) fields.integer(output_limit_field(model), *endpoint.max_output_tokens);
  // Other models behind OpenRouter cache without being asked.
  if (endpoint.name == "openrouter" && model.starts_with("anthropic/")) {
    fields.raw("cache_control", R"({"type":"ephemeral"})");
  }
  if (!prefix.tools.empty()) fields.raw("tools", encode_tools(prefix.tools));

  RequestBody body(std::move(fields), endpoint, "messages");
  if (!prefix.system.empty()) {
    add_element(body.lead, JsonObjectText().text("role", "system").text("content", prefix.system).finish());
  }
  const auto dialect = ChatDialect::of(endpoint.name, model);
  body.history = conversation.encoded(
      "chat", conversation.messages().size(),
      [&](std::string& out, const WireMessage& message) { encode_chat_message(out, message, dialect); });
  return body;
}

}  // namespace foregone
