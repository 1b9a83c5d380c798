#pragma once

#include <string_view>

namespace foregone {

/// Whether `name` is `pattern`, in which a final `*` stands for any ending.
inline bool matches_name(std::string_view pattern, std::string_view name) {
  return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
}

}  // namespace foregone
