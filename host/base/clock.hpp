#pragma once

#include <string>

namespace foregone {

/// The present moment in UTC, as `2027-01-31T09:30:00.000Z`.
std::string timestamp();

}  // namespace foregone
