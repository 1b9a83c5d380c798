#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace foregone {

/// Nothing unless all of `text` is one decimal number that a `T` holds.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  T number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace foregone
