#pragma once

#include <vector>

#include "host/plugin/command.hpp"

namespace foregone::harnessmm {

/// `status` and `audit verify`.
std::vector<Command> commands();

}  // namespace foregone::harnessmm
