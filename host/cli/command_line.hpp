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

/// Reads the program's arguments. Gives nothing if they were dealt with already, as `--help` is. Throws
/// `UsageError`.
std::optional<CommandLine> parse_command_line(std::vector<std::string> words,
                                              std::span<const Command> commands,
                                              std::vector<const Plugin*> plugins);

}  // namespace foregone
