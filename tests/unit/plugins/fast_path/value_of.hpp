#pragma once

#include "plugins/fast_path/built_in.hpp"

namespace foregone::fast_path {

/// Noon UTC on Wednesday 10 March 2027, which is that day in nearly every time zone.
inline constexpr std::time_t kNow = 1'804'680'000;

inline std::string value_of(std::string_view prompt) {
  const auto found = match_built_in(prompt, kNow);
  return found ? found->value : "declined";
}

}  // namespace foregone::fast_path
