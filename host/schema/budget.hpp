#pragma once

#include <chrono>
#include <cstddef>
#include <ctime>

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
  void step() {
    if (++steps_ % kStepsBetweenReadings != 0) return;
    timespec clock{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
    const auto now = std::chrono::seconds(clock.tv_sec) + std::chrono::nanoseconds(clock.tv_nsec);
    if (steps_ == kStepsBetweenReadings) end_ = now + kLimit;
    if (now > end_) throw CannotCheck("the check takes too long");
  }

 private:
  static constexpr std::size_t kStepsBetweenReadings = 32;
  static constexpr std::chrono::milliseconds kLimit{250};
  std::size_t steps_ = 0;
  std::chrono::nanoseconds end_{};
};

}  // namespace foregone::schema
