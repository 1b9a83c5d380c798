#include "shifts.hpp"

#include <algorithm>

namespace foregone::sandbox {
namespace {

auto now_by(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return std::pair(now.tv_sec, now.tv_nsec);
}

}  // namespace

// A file's stamp lies between the coarse clock and the fine one.
void Shifts::begin_work() {
  if (at_work_++ > 0) return;
  const auto start = now_by(CLOCK_REALTIME_COARSE);
  if (!edges_.empty() && start <= edges_.back()) {
    edges_.pop_back();
  } else {
    edges_.emplace_back(start);
  }
}

void Shifts::end_work() {
  if (--at_work_ == 0) edges_.emplace_back(std::max(now_by(CLOCK_REALTIME), edges_.back()));
}

bool Shifts::cover(const timespec& stamp) const {
  return (std::ranges::upper_bound(edges_, Instant(stamp.tv_sec, stamp.tv_nsec)) - edges_.begin()) % 2 == 1;
}

}  // namespace foregone::sandbox
