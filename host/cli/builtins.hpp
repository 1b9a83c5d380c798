#pragma once

#include <vector>

#include "host/plugin/plugin.hpp"

namespace foregone {

/// Every plugin that is compiled in, in the order of `foregone config` and `--help`.
std::vector<const Plugin*> builtin_plugins();

}  // namespace foregone
