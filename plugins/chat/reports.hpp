// What a chat says about itself, as plain text.
#pragma once

#include <string>

#include "host/agent/agent.hpp"

namespace foregone::chat {

/// How to get a model that can answer; empty if the agent has one.
std::string model_advice(Agent& agent);

/// Such as "12% of 128k"; empty if nothing watches the context.
std::string context_use(Agent& agent);

/// The newest sessions of the agent's workspace.
std::string session_list(Agent& agent);

Task<std::string> status_report(Agent& agent);

}  // namespace foregone::chat
