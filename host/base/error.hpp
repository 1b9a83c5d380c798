#pragma once

#include <fmt/format.h>
#include <cstdint>
#include <expected>
#include <stdexcept>
#include <string>

namespace foregone {

enum class ExitCode : std::uint8_t { done = 0, failed = 1, usage = 2, step_limit = 3, interrupted = 130 };

/// A failure whose message is fit for the user: one line that says what failed, where, and what to do.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Bad usage or configuration: exit code 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A value, or the reason why there is none, for failures that the caller acts on.
template <class T>
using Result = std::expected<T, std::string>;

template <class... Args>
std::unexpected<std::string> failure(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(fmt::format(format, std::forward<Args>(args)...));
}

/// The value of `result`; throws its reason as an `E` if it has none.
template <class E = Error, class T>
T or_throw(Result<T> result) {
  if (!result) throw E("{}", result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// One overload set from several lambdas, for `std::visit`.
template <class... Cases>
struct Match : Cases... {
  using Cases::operator()...;
};

}  // namespace foregone
