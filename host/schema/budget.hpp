#pragma once

#include <chrono>
#include <cstddef>
#include <ctime>
#include <optional>

#include "host/base/error.hpp"

namespace foregone::schema {

/// Ends a compilation or a check with the verdict `cannot_check`.
class CannotCheck : public Error {
 public:
  using Error::Error;
};

/// Bounds the processor time of a compilation or a check. A small one never reads the clock.
class Budget {
 public:
  /// A step is about a microsecond of work.
  void step(std::size_t count = 1) {
    unread_steps_ += count;
    if (unread_steps_ < kStepsBetweenReadings) return;
    unread_steps_ = 0;
    timespec clock{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
    const auto now = std::chrono::seconds(clock.tv_sec) + std::chrono::nanoseconds(clock.tv_nsec);
    if (!end_) end_ = now + kLimit;
    if (now > *end_) throw CannotCheck("the check takes too long");
  }

 private:
  static constexpr std::size_t kStepsBetweenReadings = 32;
  static constexpr std::chrono::milliseconds kLimit{250};
  std::size_t unread_steps_ = 0;
  std::optional<std::chrono::nanoseconds> end_;
};

}  // namespace foregone::schema
