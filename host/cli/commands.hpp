// The commands that belong to no plugin.
#pragma once

#include <vector>

#include "host/plugin/command.hpp"

namespace foregone {

Command run_command();
std::vector<Command> session_commands();
Command config_command();
Command trust_command();

}  // namespace foregone
