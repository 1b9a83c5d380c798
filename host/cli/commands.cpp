#include "host/cli/commands.hpp"

#include <algorithm>

#include "host/base/text.hpp"
#include "host/plugin/config.hpp"
#include "host/storage/home.hpp"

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

std::vector<Command> commands_for(std::string_view word, std::span<const Plugin* const> plugins) {
  auto commands = all_commands(plugins);
  const auto is_named = [&](const Command& command) { return split(command.name, ' ').front() == word; };
  if (word.empty() || word.starts_with('-') || word == "help" || std::ranges::any_of(commands, is_named))
    return commands;

  // No `-C` or `--patch` has been read yet, so the home's is the only layer.
  Home home(Home::default_folder());
  const Config config(plugins, home, home.folder(), {}, {});
  for (const auto& row : std::span(config.rows()).subspan(plugins.size()))
    commands.insert(commands.end(), row.plugin->commands.begin(), row.plugin->commands.end());
  return commands;
}

}  // namespace foregone
