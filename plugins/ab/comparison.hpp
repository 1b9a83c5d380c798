// Reuse on against reuse off, over the pairs whose two runs have finished.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "interval.hpp"
#include "results.hpp"

namespace foregone::ab {

/// Five pairs all fall on one side once in 16 times by chance, so no fewer than six can show anything at 95%.
inline constexpr std::size_t kLeastPairs = 6;

struct Measure {
  enum class Better : std::uint8_t { lower, higher, neither };
  std::string_view key;
  std::string_view label;
  double (*of)(const Run& run, const Prices& prices);
  int decimals = 0;
  bool is_rate = false;  ///< Each run gives 0 or 1.
  Better better = Better::lower;
};

enum class Finding : std::uint8_t { gain, loss, unclear, too_few_pairs, not_judged };
std::string_view finding_name(Finding finding);

struct Contrast {
  const Measure* measure;
  double off = 0;  ///< The mean of a run.
  double on = 0;
  std::optional<Interval> interval;  ///< Of `on - off`.
  Finding finding = Finding::not_judged;

  /// Which way the means point, whatever the interval says: a gain, a loss, or not judged.
  [[nodiscard]] Finding leaning() const;
};

struct Comparison {
  std::string task;  ///< Empty for the whole suite.
  std::size_t pairs = 0;
  /// None without a pair; none for cost without prices.
  std::vector<Contrast> contrasts;
};

Comparison compare(const Results& results, std::string_view task = "");

/// `results_json` with the comparisons, of the suite and of each task.
json::object report_json(const Results& results);

}  // namespace foregone::ab
