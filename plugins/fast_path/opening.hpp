// Whether a prompt stands on its own feet, or may be part of an exchange with the model.
#pragma once

#include <optional>
#include <string_view>

#include "host/session/conversation.hpp"

namespace foregone::fast_path {

struct Opening {
  std::string_view prompt;
  /// A model has spoken before, so a bare value or an order may be about its work.
  bool follows_model = false;
};

/// The prompt, if the conversation ends in a fresh one that cannot be the reply to a model's question, and
/// points at nothing said before.
std::optional<Opening> opening_of(const Conversation& conversation);

}  // namespace foregone::fast_path
