#pragma once

#include <vector>

#include "host/plugin/command.hpp"

namespace foregone::routines {

/// The group `routines`.
std::vector<Command> commands();

}  // namespace foregone::routines
