#include "episode.hpp"

#include <algorithm>
#include <utility>

namespace foregone::harnessmm {

std::optional<Episode> latest_episode(const std::deque<Entry>& entries, std::string_view root_origin) {
  Episode episode{};
  std::vector<Step::Outcome> outcomes;
  for (auto at = entries.size(); at-- > 0;) {
    const auto& entry = entries[at];
    if (std::holds_alternative<UserMessage>(entry)) episode.broken_by = Episode::Break::user_message;
    if (std::holds_alternative<Resumption>(entry)) episode.broken_by = Episode::Break::resumption;
    if (const auto* note = std::get_if<Note>(&entry)) episode.notes.push_back(note);
    if (const auto* result = std::get_if<ToolResult>(&entry)) outcomes.push_back({result, at});
    const auto* message = std::get_if<AssistantMessage>(&entry);
    if (message == nullptr) continue;

    std::ranges::reverse(outcomes);
    Step step{message, at, std::exchange(outcomes, {})};
    if (message->origin == AssistantMessage::kReuse) {
      episode.substituted.push_back(std::move(step));
      continue;
    }
    if (message->origin != root_origin) break;
    episode.root = std::move(step);
    std::ranges::reverse(episode.substituted);
    return episode;
  }
  return std::nullopt;
}

}  // namespace foregone::harnessmm
