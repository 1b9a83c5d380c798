#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "host/agent/agent.hpp"
#include "host/session/cost.hpp"

namespace foregone {

/// An observer that reports a turn line by line, and marks each step that needed no model. It leaves out
/// the answer. It writes to `fd`.
Observer progress_lines(int fd);

/// Why a request is sent again, and when, in words.
std::string retry_notice(const Retrying& retry);

/// Such as "1 model request, 2 steps with no model".
std::string cost_summary(const Cost& cost);
std::string turn_summary(const TurnResult& result);

}  // namespace foregone
