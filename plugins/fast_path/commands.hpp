#pragma once

#include <vector>

#include "host/plugin/command.hpp"

namespace foregone::fast_path {

/// `foregone detectors ...`
std::vector<Command> commands();

}  // namespace foregone::fast_path
