#pragma once

#include <span>
#include <variant>
#include <vector>

#include "host/plugin/host.hpp"

namespace foregone {

struct CommandLine {
  Command command;
  HostOptions options;
  Invocation::Arguments arguments;
};

struct CommandOption {
  Option option;
  std::string_view value_name;
  const Plugin* plugin = nullptr;  ///< For a `ConfigFlag`: whose `key` it sets.
  std::string_view key;
};

/// All that a command takes: its own options, the plugins' flags and the common ones.
std::vector<CommandOption> options_of(const Command& command, std::span<const Plugin* const> plugins);

/// Reads the program's arguments. Gives nothing if they were dealt with already, as `--help` is. Throws
/// `UsageError`.
std::optional<CommandLine> parse_command_line(std::vector<std::string> words,
                                              std::span<const Command> commands,
                                              std::vector<const Plugin*> plugins);

}  // namespace foregone
