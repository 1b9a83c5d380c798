// Replies in the form of Chat Completions.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/http/server/exchange.hpp"
#include "host/session/entry.hpp"

namespace foregone::gateway {

inline constexpr std::string_view kDone = "[DONE]";

/// A `tool_calls` list. A call keeps the unknown members of the `fragments` that bear its id.
std::string calls_json(std::span<const ToolCall> calls, bool streamed,
                       std::span<const std::string_view> fragments = {});

struct ReplyForm {
  std::string model;
  bool streamed = false;
  bool streams_usage = false;
};

/// The whole reply for a message that no model wrote.
ServerReply own_reply(const AssistantMessage& message, const ReplyForm& form);

}  // namespace foregone::gateway
