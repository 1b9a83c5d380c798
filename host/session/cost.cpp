#include "host/session/cost.hpp"

namespace foregone {

Cost& Cost::operator+=(const Cost& other) {
  usage += other.usage;
  model_requests += other.model_requests;
  substitutions += other.substitutions;
  return *this;
}

std::optional<Cost> cost_of(const Entry& entry) {
  if (const auto* aside = std::get_if<Aside>(&entry)) return Cost{aside->usage, 1};
  const auto* message = std::get_if<AssistantMessage>(&entry);
  if (message == nullptr) return std::nullopt;
  if (message->from_model()) return Cost{message->usage, 1};
  return message->origin == AssistantMessage::kReuse ? std::optional(Cost{.substitutions = 1}) : std::nullopt;
}

Cost cost_of(const Conversation& conversation) {
  Cost total;
  for (const auto& entry : conversation.entries()) total += cost_of(entry).value_or(Cost{});
  return total;
}

}  // namespace foregone
