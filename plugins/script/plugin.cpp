// `script/FILE`: a stand-in for a model that gives the replies in a file, for demos and tests.
#include <deque>

#include "host/base/embedded.hpp"
#include "host/base/json_text.hpp"
#include "host/config/yaml.hpp"
#include "host/model/call_id.hpp"
#include "host/plugin/context.hpp"

namespace foregone {
namespace {

struct Reply {
  std::optional<std::string> when;
  AssistantMessage message;
};

std::deque<Reply> read_script(const std::string& file) {
  const auto text = or_throw<UsageError>(read_file(file, kMaxYamlBytes));
  const auto script = or_throw<UsageError>(
      parse_checked_yaml(text, file, Schema(std::string(embedded("schemas/script.json")))));
  std::deque<Reply> replies;
  for (const auto fields : json_elements(script.json)) {
    Reply reply{json_string_value(raw_member(fields, "when")), {.text = text_member(fields, "text")}};
    for (const auto call : json_elements(raw_member(fields, "calls"))) {
      reply.message.calls.push_back({.name = text_member(call, "tool"),
                                     .arguments = std::string(json_member(call, "args").value_or("{}"))});
    }
    replies.push_back(std::move(reply));
  }
  return replies;
}

std::string last_message(const Conversation& conversation) {
  if (conversation.messages().empty()) return "";
  return std::visit(Match{[](const WireUser& user) { return user.text.str(); },
                          [](const WireAssistant& assistant) { return assistant.message->text; },
                          [](const WireResults& group) { return group.results.back().text.str(); }},
                    conversation.messages().back());
}

/// Each reply is given once in a process: the first one left that has no `when`, or whose `when` fits.
class Scripts {
 public:
  Task<AssistantMessage> answer(const ModelName& model, ModelRequest& request) {
    auto script = left_.find(model.name);
    if (script == left_.end()) script = left_.emplace(model.name, read_script(model.name)).first;
    auto& replies = script->second;
    const auto last = last_message(request.conversation);
    const auto next = std::ranges::find_if(
        replies, [&](const Reply& one) { return !one.when || last.contains(*one.when); });
    if (next == replies.end()) {
      throw ProviderError(ProviderError::Kind::refused,
                          fmt::format("the script {} has no reply left for this request", model.name));
    }
    auto message = std::move(next->message);
    replies.erase(next);
    for (auto& call : message.calls) call.id = new_call_id();
    if (!message.text.empty()) request.emit(TextDelta{message.text});
    co_return message;
  }

 private:
  std::map<std::string, std::deque<Reply>> left_;
};

void apply(Context& context) {
  context.add_provider("script", std::bind_front(&Scripts::answer, &context.own<Scripts>()));
}

}  // namespace

const Plugin& script_plugin() {
  static const Plugin plugin{.id = "provider-script",
                             .summary = "Scripted replies from a file, for demos and tests",
                             .apply = apply};
  return plugin;
}

}  // namespace foregone
