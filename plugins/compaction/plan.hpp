// What to take out of a request. Nothing here asks a model or writes to the log.
#pragma once

#include <optional>

#include "budget.hpp"

namespace foregone::compaction {

/// A cut in the newest tool output, if that alone takes too much of the window.
std::optional<Compaction> plan_cut(const Conversation& conversation, const Budget& budget);

struct Clearing {
  Compaction entry;
  Tokens before;  ///< The estimate of the whole request.
  Tokens after;
};

/// Reduces all older tool output to its first and last words.
Clearing plan_clearing(const Conversation& conversation, const Budget& budget);

/// Whether clearing a request of `size` tokens saves more than the provider's cache is worth. A conversation
/// is expected to go on for as many `replies` as it has had.
bool pays(const Clearing& clearing, Tokens size, std::int64_t replies, const Budget& budget);

/// How many messages a summary should replace, so that about `recent` tokens stay and each call stays with
/// its result. 0 if they hold no more than `least` tokens besides the user's latest request.
std::size_t plan_summary(const Conversation& conversation, const Budget& budget, Tokens recent, Tokens least);

/// Like `plan_summary`, but it gives up the newest messages rather than do nothing.
std::size_t plan_forced_summary(const Conversation& conversation, const Budget& budget);

}  // namespace foregone::compaction
