#include "interval.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace foregone::ab {

std::optional<Interval> mean_interval(std::span<const double> differences) {
  constexpr double kUpperTail = 0.975;
  if (differences.size() < 2) return std::nullopt;
  const auto count = static_cast<double>(differences.size());
  const auto mean = std::reduce(differences.begin(), differences.end()) / count;
  double squares = 0;
  for (const auto difference : differences) squares += (difference - mean) * (difference - mean);
  const auto reach =
      quantile(boost::math::students_t(count - 1), kUpperTail) * std::sqrt(squares / (count - 1) / count);
  return Interval{mean - reach, mean + reach};
}

std::optional<Interval> rate_interval(std::span<const double> differences) {
  constexpr double kNormalQuantile = 1.959964;
  if (differences.size() < 2) return std::nullopt;
  // Half a pair is added to each of the four ways in which a pair can come out.
  const auto count = static_cast<double>(differences.size()) + 2;
  const auto ups = static_cast<double>(std::ranges::count(differences, 1.0)) + 0.5;
  const auto downs = static_cast<double>(std::ranges::count(differences, -1.0)) + 0.5;
  const auto centre = (ups - downs) / count;
  const auto reach = kNormalQuantile * std::sqrt(ups + downs - (centre * (ups - downs))) / count;
  return Interval{std::max(centre - reach, -1.0), std::min(centre + reach, 1.0)};
}

}  // namespace foregone::ab
