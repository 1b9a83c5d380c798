#include "chat_request.hpp"

#include <algorithm>

#include "host/base/hash.hpp"

namespace foregone::gateway {
namespace {

std::string_view checked(std::string_view body) {
  if (const auto sound = check_json(body); !sound)
    throw UsageError("the request's body is {}", sound.error());
  return body;
}

/// The system message with one more paragraph.
std::string with_instruction(const Message& system, std::string_view instruction) {
  const auto content = system.raw("content");
  const auto start = content.substr(0, content.size() - 1);
  if (content.starts_with('"')) {
    return with_json_member(system.source(), "content",
                            fmt::format(R"({}\n\n{})", start, json_quoted(instruction).substr(1)));
  }
  return with_json_member(system.source(), "content",
                          system.list("content").empty()
                              ? json_quoted(instruction)
                              : fmt::format("{},{}]", start, text_part(instruction)));
}

}  // namespace

ChatRequest::ChatRequest(std::string_view body) : Fields(checked(body)) {
  const auto sources = list("messages");
  messages = std::vector<Message>(sources.begin(), sources.end());
  if (messages.empty()) throw UsageError("the request needs `messages`, a list that is not empty");
}

bool ChatRequest::is_ordinary() const {
  const auto is_unset_or = [&](std::string_view key, std::string_view usual) {
    return raw(key).empty() || compact_json(raw(key)) == usual;
  };
  return is_unset_or("n", "1") && is_unset_or("response_format", R"({"type":"text"})") &&
         is_unset_or("logprobs", "false") && is_unset_or("modalities", R"(["text"])") &&
         raw("functions").empty();
}

bool ChatRequest::leaves_choice() const {
  return raw("tool_choice").empty() || text("tool_choice") == "auto";
}

bool ChatRequest::has_instructions() const {
  return std::ranges::any_of(messages, &Message::is_system) || !list("tools").empty();
}

std::vector<Entry> ChatRequest::turn_opening() const {
  const auto& last = messages.back();
  if (last.role != "user" || !last.attachments().empty() || !raw("stop").empty()) return {};
  std::vector<Entry> entries;
  if (!std::all_of(messages.begin(), messages.end() - 1, std::mem_fn(&Message::is_system))) {
    const auto& before = messages[messages.size() - 2];
    if (before.role != "assistant" || !before.list("tool_calls").empty()) return {};
    entries.emplace_back(AssistantMessage{.text = before.words()});
  }
  entries.emplace_back(UserMessage{last.words()});
  return entries;
}

std::string ChatRequest::session() const {
  constexpr std::size_t kDigits = 12;
  std::string opening;
  for (const auto& message : messages) {
    if (message.role == "assistant") break;
    if (!message.is_system()) opening += message.words();
  }
  return "gateway-" + sha256(opening).substr(0, kDigits);
}

std::string ChatRequest::upstream_body(const Endpoint& endpoint, std::string_view model,
                                       std::span<const std::string_view> history,
                                       const Toolset* teacher) const {
  JsonObjectText fields;
  fields.text("model", model);
  for (const auto& [key, value] : members()) {
    if (key != "model" && key != "messages")
      fields.raw(key, key == "tools" && teacher != nullptr ? teacher->taught : value);
  }
  for (const auto& [key, value] : endpoint.extra_body) {
    if (std::ranges::count(members(), std::string_view(key), &JsonMember::key) == 0)
      fields.raw(key, json_text(value));
  }
  auto body = fields.raw("messages", "[").finish();
  body.pop_back();
  body.reserve(body.size() + raw("messages").size() +
               (teacher != nullptr ? 2 * teacher->instruction.size() : 2));
  if (teacher != nullptr) {
    const bool has_system = messages.front().is_system();
    body += with_instruction(has_system ? messages.front() : Message(R"({"role":"system"})"),
                             teacher->instruction);
    body += ',';
    history = history.subspan(has_system ? 1 : 0);
  }
  for (const auto message : history) body.append(message).push_back(',');
  body.back() = ']';
  body += '}';
  return body;
}

}  // namespace foregone::gateway
