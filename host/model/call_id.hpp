#pragma once

#include <cstddef>
#include <string>

#include "host/base/hash.hpp"

namespace foregone {

/// The one length of a call's id that every provider accepts.
inline constexpr std::size_t kShortCallId = 9;

inline std::string new_call_id() {
  return random_id(kShortCallId);
}

}  // namespace foregone
