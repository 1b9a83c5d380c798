// All that the model reads about reuse. Each byte of the instruction and the schemas is paid on every
// request.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "decision.hpp"

namespace foregone::harnessmm {

/// The paragraph of the system prompt that teaches a form.
std::string instruction(Form form, bool has_shell);

/// A tool's schema with the argument `then`; unchanged if it has its own.
std::string with_then(std::string_view parameters);

/// An action on one line, such as `$ pytest -q`.
std::string describe(const Action& action, const Catalogue& tools);

/// The answer to a request that `standing` decides to substitute.
AssistantMessage substitution(const Standing& standing, const Catalogue& tools, std::string call_id);

/// The last line of the root's result, about the actions that did not run. Nothing if the bank goes on, left
/// nothing out, or has that line already.
std::optional<Note> closing_note(const Standing& standing, const Catalogue& tools);

}  // namespace foregone::harnessmm
