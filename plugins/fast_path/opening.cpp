#include "opening.hpp"

#include <algorithm>

#include "built_in.hpp"
#include "grammar/question.hpp"
#include "host/base/text.hpp"

namespace foregone::fast_path {
namespace {

bool invites_a_reply(std::string_view message) {
  const auto text = ascii_lower(message);
  constexpr std::array kSigns{"?",           "？",      "tell me", "give me", "send me",
                              "let me know", "please ", "请",      "告诉我"};
  return trim(text).ends_with(':') ||
         std::ranges::any_of(kSigns, [&](auto sign) { return text.contains(sign); });
}

bool points_back(std::string_view prompt) {
  const Question question(prompt, 0);
  Cursor in{question.text(), question.text()};
  if (in.take("(and|now|then|also|what about|how about|那|再)")) return true;
  // The "it" of "what time is it" is nothing.
  if (in.take("what (time|day|date)")) return false;
  for (; in.at < in.text.size(); ++in.at) {
    const bool starts_word = in.at == 0 || !is_letter(in.text[in.at - 1]) || !is_letter(in.peek());
    if (starts_word &&
        in.take("(it|that|this|those|them|same|again|previous|above|instead|它|这个|那个|刚才|上面|同样)"))
      return true;
  }
  return false;
}

}  // namespace

std::optional<Opening> opening_of(const Conversation& conversation) {
  const auto& entries = conversation.entries();
  const auto* user = entries.empty() ? nullptr : std::get_if<UserMessage>(&entries.back());
  if (user == nullptr || user->text.size() > kLongestPrompt) return std::nullopt;
  Opening opening{trim(user->text)};
  const auto messages = conversation.messages();
  if (messages.size() == 1) return opening;

  // After a turn that was cut short, the prompt may be meant to steer it.
  const auto* before = std::get_if<WireAssistant>(&messages[messages.size() - 2]);
  if (before == nullptr || points_back(opening.prompt)) return std::nullopt;
  if (before->message->origin != AssistantMessage::kZeroModel && invites_a_reply(before->message->text))
    return std::nullopt;
  opening.follows_model = std::ranges::any_of(messages, [](const WireMessage& message) {
    const auto* assistant = std::get_if<WireAssistant>(&message);
    return assistant != nullptr && assistant->message->from_model();
  });
  return opening;
}

}  // namespace foregone::fast_path
