#pragma once

#include <string>

#include "results.hpp"

namespace foregone::ab {

/// The report as one HTML file, which has no script and loads nothing.
std::string report_page(const Results& results);

}  // namespace foregone::ab
