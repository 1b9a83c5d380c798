#include "completion.hpp"

#include <ctime>
#include <map>

#include "host/base/hash.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/http/sse.hpp"
#include "message.hpp"

namespace foregone::gateway {

std::string calls_json(std::span<const ToolCall> calls, bool streamed,
                       std::span<const std::string_view> fragments) {
  std::multimap<std::string, JsonMember> others;
  for (const auto source : fragments) {
    const Fields fragment(source);
    for (const auto& member : fragment.members()) {
      const auto& key = member.key;
      if (key != "index" && key != "id" && key != "type" && key != "function")
        others.emplace(fragment.text("id"), member);
    }
  }
  std::string elements;
  for (const auto& call : calls) {
    JsonObjectText out;
    if (streamed) out.integer("index", &call - calls.data());
    out.text("id", call.id).text("type", "function");
    out.raw("function", JsonObjectText().text("name", call.name).text("arguments", call.arguments).finish());
    if (!call.opaque.empty()) out.raw("extra_content", call.opaque);
    auto text = out.finish();
    for (auto [at, end] = others.equal_range(call.id); at != end; ++at) {
      text = with_json_member(text, at->second.key, at->second.value);
    }
    add_element(elements, text);
  }
  return json_list(elements);
}

ServerReply own_reply(const AssistantMessage& message, const ReplyForm& form) {
  constexpr std::size_t kIdLength = 24;
  constexpr std::string_view kNoUsage = R"({"prompt_tokens":0,"completion_tokens":0,"total_tokens":0})";
  const auto id = "chatcmpl-" + random_id(kIdLength);
  const auto now = std::time(nullptr);
  const auto completion = [&](std::string_view choices, std::string_view usage) {
    JsonObjectText out;
    out.text("id", id).text("object", form.streamed ? "chat.completion.chunk" : "chat.completion");
    out.integer("created", now).text("model", form.model).raw("choices", choices);
    if (!usage.empty()) out.raw("usage", usage);
    return out.finish();
  };
  const auto choice = [&](std::string_view words, std::string_view reason) {
    return fmt::format(R"([{{"index":0,"{}":{},"finish_reason":{}}}])", form.streamed ? "delta" : "message",
                       words, reason);
  };
  JsonObjectText words;
  words.text("role", "assistant").text("content", message.text);
  if (!message.calls.empty()) words.raw("tool_calls", calls_json(message.calls, form.streamed));
  const auto* reason = message.calls.empty() ? R"("stop")" : R"("tool_calls")";

  ServerReply reply{.headers = {{"x-foregone-origin", message.origin}}};
  if (!form.streamed) {
    reply.body = completion(choice(words.finish(), reason), kNoUsage);
    return reply;
  }
  reply.type = http::kEventStream;
  reply.body = http::sse_event(completion(choice(words.finish(), "null"), "")) +
               http::sse_event(completion(choice("{}", reason), ""));
  if (form.streams_usage) reply.body += http::sse_event(completion("[]", kNoUsage));
  reply.body += http::sse_event(kDone);
  return reply;
}

}  // namespace foregone::gateway
