#pragma once

#include <string>

namespace foregone {

/// The present moment in UTC, as `2027-01-31T09:30:00.000Z`.
std::string timestamp();
/// A `timestamp` for a table: `2027-01-31 09:30`.
std::string to_the_minute(const std::string& timestamp);

}  // namespace foregone
