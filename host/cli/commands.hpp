// The commands that belong to no plugin.
#pragma once

#include <span>
#include <vector>

#include "host/plugin/plugin.hpp"

namespace foregone {

Command run_command();
std::vector<Command> session_commands();
Command config_command();
Command trust_command();
std::vector<Command> completion_commands();

/// These and the plugins' commands, in the order of `--help`.
std::vector<Command> all_commands(std::span<const Plugin* const> plugins);

/// `all_commands`, and if `word` names none of them, those of the libraries in the home's configuration too.
std::vector<Command> commands_for(std::string_view word, std::span<const Plugin* const> plugins);

}  // namespace foregone
