#pragma once

#include "host/agent/front_end.hpp"

namespace foregone::chat {

/// A chat with a person. Stdin and stdout are a terminal.
Task<ExitCode> chat_at_terminal(Invocation& invocation, const Stage& stage);

/// Takes each line of stdin as a prompt or a command, reports as `foregone run` does, and stops at the first
/// that fails. Nobody can be asked for approval.
Task<ExitCode> chat_through_pipes(Invocation& invocation, const Stage& stage);

}  // namespace foregone::chat
