#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "host/session/entry.hpp"

namespace foregone::harnessmm {

/// A message and the results of its calls so far, with their positions in the log.
struct Step {
  struct Outcome {
    const ToolResult* result;
    std::size_t position;
  };
  const AssistantMessage* message;
  std::size_t position;
  std::vector<Outcome> outcomes;

  [[nodiscard]] bool finished() const { return outcomes.size() == message->calls.size(); }
};

/// The tail of a log: a message that may hold a bank, and all that has followed it. It points into the log.
struct Episode {
  enum class Break : std::uint8_t { none, user_message, resumption };

  Step root;
  std::vector<Step> substituted;
  Break broken_by = Break::none;
  std::vector<const Note*> notes;
};

/// Walks back from the tail, over substituted steps, to a message of `root_origin` (empty for a model's).
/// Nothing if another author's message, or the start, comes first.
std::optional<Episode> latest_episode(const std::deque<Entry>& entries, std::string_view root_origin = "");

}  // namespace foregone::harnessmm
