#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>

#include "host/session/entry.hpp"

namespace foregone {

/// A piece of a reply as it streams in. Only the logged message counts.
struct TextDelta {
  std::string_view text;
};
struct ReasoningDelta {
  std::string_view text;
};

/// The reply so far is dropped, and the request will be sent again.
struct Retrying {
  std::string_view reason;
  double seconds;
};

/// Something that the user should know and the model need not.
struct Notice {
  std::string_view text;
};

struct Logged {
  const Entry* entry;
  std::size_t position;  ///< In the session; the first is 0.
};

struct CallStarted {
  const AssistantMessage* message;
  const ToolCall* call;
  std::string_view description;  ///< From `describe_call`.
};

/// All that a front end can learn while a turn runs. Its views last only as long as the observer's call.
using Event = std::variant<TextDelta, ReasoningDelta, Retrying, Notice, Logged, CallStarted>;
using Observer = std::function<void(const Event&)>;

/// The event as one line of `--json`.
std::string event_json(const Event& event);

}  // namespace foregone
