#pragma once

#include <algorithm>
#include <string_view>

#include "tokens.hpp"

namespace foregone::compaction {

/// How a model's context window is shared out.
struct Budget {
  Tokens window;
  double cached_price;     ///< Of an input token, as a share of its fresh price.
  double write_price = 1;  ///< Likewise, of one that goes into the cache.

  /// The largest request that is sent as it is. The rest is for the reply, and for a wrong estimate.
  [[nodiscard]] Tokens limit() const { return window - std::min<Tokens>(window / 5, 40'000); }
  /// The newest messages that a summary leaves as they are.
  [[nodiscard]] Tokens recent() const { return std::min<Tokens>(window / 5, 24'000); }
  /// The newest messages whose tool output is never cleared.
  [[nodiscard]] Tokens fresh_output() const { return std::min<Tokens>(window / 4, 60'000); }
  [[nodiscard]] Tokens summary() const { return std::min<Tokens>(window / 8, 8'000); }
};

/// What is known of `provider/name`; cautious figures for a model that is not known.
Budget budget_of(std::string_view model);

}  // namespace foregone::compaction
