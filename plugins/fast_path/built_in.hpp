#pragma once

#include <ctime>
#include <optional>
#include <string_view>
#include <vector>

#include "host/services/detectors.hpp"

namespace foregone::fast_path {

/// No longer prompt is even looked at.
inline constexpr std::size_t kLongestPrompt = 1000;

/// What the built-in matchers make of `prompt`. With `questions_only` they leave alone what is put as a
/// statement or an order, such as "add 80 and 443".
std::optional<Detection> match_built_in(std::string_view prompt, std::time_t now,
                                        bool questions_only = false);

std::vector<std::string_view> built_in_names();

}  // namespace foregone::fast_path
