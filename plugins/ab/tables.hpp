// The report in words, the same for the terminal and for the page.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "comparison.hpp"

namespace foregone::ab {

/// A difference as a share of the mean with reuse off; for a rate, in points. Nothing if that mean is 0.
std::optional<double> percent(const Contrast& contrast, double difference);

struct Cell {
  std::string text;
  Finding tone = Finding::not_judged;
};
/// The first row has the headings.
using Table = std::vector<std::vector<Cell>>;

std::string title(const Results& results);
/// One row for each of the comparison's contrasts, in their order.
Table measure_table(const Comparison& comparison);
Table task_table(const Results& results);
/// Each run that did not pass.
Table trouble_table(const Results& results);
/// What a reader must know beside the figures.
std::vector<std::string> remarks(const Results& results);

void print_report(const Results& results);

}  // namespace foregone::ab
