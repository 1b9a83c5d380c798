// pre-execute, execute, post-execute: the way that every call takes, whoever wrote it.
#pragma once

#include "host/tools/tool.hpp"

namespace foregone {

/// Runs a logged call and logs its result. It throws only if cancelled or if the log cannot be written.
Task<> run_call(Agent& agent, const AssistantMessage& message, const ToolCall& call);

/// Logs that a call was interrupted, without running it.
Task<> abandon_call(Agent& agent, const AssistantMessage& message, const ToolCall& call);

}  // namespace foregone
