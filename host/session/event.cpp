#include "host/session/event.hpp"

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/session/entry_json.hpp"

namespace foregone {

std::string event_json(const Event& event) {
  JsonObjectText out;
  const auto with_text = [&](std::string_view type, std::string_view text) -> JsonObjectText& {
    return out.text("type", type).text("text", valid_utf8(text));
  };
  return std::visit(
      Match{
          [&](const TextDelta& delta) { return with_text("text_delta", delta.text).finish(); },
          [&](const ReasoningDelta& delta) { return with_text("reasoning_delta", delta.text).finish(); },
          [&](const Notice& notice) { return with_text("notice", notice.text).finish(); },
          [&](const Retrying& retry) {
            return with_text("retry", retry.reason)
                .raw("seconds", fmt::format("{:.1f}", retry.seconds))
                .finish();
          },
          [](const Logged& logged) { return entry_json(*logged.entry); },
          [&](const CallStarted& started) {
            with_text("tool_call", started.description)
                .text("call_id", started.call->id)
                .text("name", started.call->name);
            return out.flag("no_model", !started.message->from_model()).finish();
          },
      },
      event);
}

}  // namespace foregone
