// 95% intervals for the mean of paired differences.
#pragma once

#include <optional>
#include <span>

namespace foregone::ab {

struct Interval {
  double low = 0;
  double high = 0;
};

/// Student's t. Nothing for fewer than two.
std::optional<Interval> mean_interval(std::span<const double> differences);

/// For differences of -1, 0 and 1: Agresti and Min's adjusted Wald interval, which stays wide when a few
/// pairs all agree. Nothing for fewer than two.
std::optional<Interval> rate_interval(std::span<const double> differences);

}  // namespace foregone::ab
