#include "plan.hpp"

namespace foregone::compaction {
namespace {

using Messages = std::span<const WireMessage>;

constexpr std::size_t kClearedBytes = 200;
constexpr Tokens kSmallestBatch = 30'000;

/// Where the last message starts, with its call if it is a result.
std::size_t last_step(Messages messages) {
  if (messages.empty()) return 0;
  return messages.size() - (std::holds_alternative<WireResults>(messages.back()) ? 2 : 1);
}

/// The start of the longest tail of whole steps that fits `room`; that of the last step at the latest.
std::size_t start_of_tail(Messages messages, Tokens room) {
  auto start = last_step(messages);
  for (auto at = messages.size(); at-- > 0;) {
    room -= estimate(messages[at]);
    if (room < 0) break;
    if (!std::holds_alternative<WireResults>(messages[at])) start = at;
  }
  return start;
}

Tokens saved_by_cutting(Messages messages, std::size_t bytes) {
  Tokens saved = 0;
  for (const auto& message : messages) {
    const auto* group = std::get_if<WireResults>(&message);
    if (group == nullptr) continue;
    for (const auto& result : group->results) {
      const auto text = result.text.str();
      saved += estimate(text) - estimate(excerpt(text, bytes));
    }
  }
  return saved;
}

/// What a summary can free of the first `count` messages: all but the user's latest request.
Tokens freed_by_dropping(const Conversation& conversation, std::size_t count) {
  const auto* request = conversation.last_user();
  const auto messages = conversation.messages();
  const auto is_request = [&](const WireMessage& message) {
    const auto* user = std::get_if<WireUser>(&message);
    return user != nullptr && user->text.str().contains(request->text);
  };
  const auto dropped = estimate(messages.first(count));
  if (request == nullptr || std::ranges::any_of(messages.subspan(count), is_request)) return dropped;
  return dropped - estimate(WireMessage(WireUser{{{request->text}}}));
}

}  // namespace

std::optional<Compaction> plan_cut(const Conversation& conversation, const Budget& budget) {
  const auto messages = conversation.messages();
  if (messages.empty()) return std::nullopt;
  // The output of steps that the host ran with no call of the model's stands in the user's message.
  const auto* user = std::get_if<WireUser>(&messages.back());
  const auto folded = user != nullptr ? user->output() : "";
  const auto tokens = user != nullptr ? estimate(folded) : estimate(messages.back());
  const auto saved = [&](std::size_t bytes) {
    return user != nullptr ? tokens - estimate(excerpt(folded, bytes))
                           : saved_by_cutting(messages.last(1), bytes);
  };
  if (tokens <= budget.limit() / 2) return std::nullopt;
  const auto room = budget.limit() / 3;
  auto bytes = static_cast<std::size_t>(room) * 4;
  while (bytes > kClearedBytes && tokens - saved(bytes) > room) bytes = bytes * 3 / 4;
  if (saved(bytes) <= 0) return std::nullopt;
  return Compaction{.trimmed = messages.size(), .output_bytes = bytes};
}

Clearing plan_clearing(const Conversation& conversation, const Budget& budget) {
  const auto old = start_of_tail(conversation.messages(), budget.fresh_output());
  const auto before = estimate(conversation);
  return {{.trimmed = old, .output_bytes = kClearedBytes},
          before,
          before - saved_by_cutting(conversation.messages().first(old), kClearedBytes)};
}

bool pays(const Clearing& clearing, Tokens size, std::int64_t replies, const Budget& budget) {
  const auto kept = size * clearing.after / clearing.before;
  const auto saving = static_cast<double>((size - kept) * replies) * budget.cached_price;
  const auto loss = static_cast<double>(kept) * (budget.write_price - budget.cached_price);
  return size - kept >= kSmallestBatch && saving > loss;
}

std::size_t plan_summary(const Conversation& conversation, const Budget& budget, Tokens recent,
                         Tokens least) {
  const auto messages = conversation.messages();
  auto dropped = start_of_tail(messages, recent);
  const auto tail = messages.subspan(dropped);
  const bool is_request = tail.size() == 1 && std::holds_alternative<WireUser>(tail.front());
  if (!is_request && estimate(tail) > budget.limit() * 3 / 5) dropped = messages.size();
  return freed_by_dropping(conversation, dropped) > least ? dropped : 0;
}

std::size_t plan_forced_summary(const Conversation& conversation, const Budget& budget) {
  const auto messages = conversation.messages();
  const auto dropped =
      plan_summary(conversation, budget, std::min(budget.recent(), estimate(messages) / 4), 0);
  return dropped == 0 && freed_by_dropping(conversation, messages.size()) > 0 ? messages.size() : dropped;
}

}  // namespace foregone::compaction
