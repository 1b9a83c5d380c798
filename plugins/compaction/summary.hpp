#pragma once

#include <span>
#include <string>

#include "budget.hpp"
#include "host/base/async.hpp"

namespace foregone {
class Agent;
}

namespace foregone::compaction {

/// The messages as plain text of at most `room` tokens. Long ones are cut first, the user's last.
std::string transcript(std::span<const WireMessage> messages, Tokens room);

struct SummaryOrder {
  std::size_t messages;  ///< It must cover the first so many.
  Budget budget;
  bool conversation_fits;  ///< The whole conversation can go out once more, with room for a summary.
  std::string focus;
};

/// Has the agent's model write a summary, in requests that fit the window.
Task<std::string> summarise(Agent& agent, SummaryOrder order);

}  // namespace foregone::compaction
