#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "editor.hpp"
#include "host/agent/approval.hpp"
#include "prose.hpp"

namespace foregone::chat {

/// Every argument of a call in full, a line a span. What a terminal would not show is spelt out.
std::vector<Span> argument_lines(std::string_view arguments);

/// Nothing if `typed` is not one of the answers on offer.
std::optional<Approval> parse_answer(std::string_view typed, bool session_on_offer);

/// Shows the call and asks. What was typed before the question appeared is kept for the next prompt.
Task<Approval> ask_approval(Editor& editor, ApprovalRequest request);

}  // namespace foregone::chat
