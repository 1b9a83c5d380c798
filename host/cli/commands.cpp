#include "host/cli/commands.hpp"

namespace foregone {

std::vector<Command> all_commands(std::span<const Plugin* const> plugins) {
  std::vector<Command> commands{run_command()};
  for (const auto* plugin : plugins)
    commands.insert(commands.end(), plugin->commands.begin(), plugin->commands.end());
  for (auto& command : session_commands()) commands.push_back(std::move(command));
  commands.push_back(config_command());
  commands.push_back(trust_command());
  for (auto& command : completion_commands()) commands.push_back(std::move(command));
  return commands;
}

}  // namespace foregone
