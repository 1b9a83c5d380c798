// What the commands that run turns have in common.
#pragma once

#include <memory>
#include <string>

#include "host/agent/agent.hpp"
#include "host/plugin/host.hpp"

namespace foregone {

inline constexpr Option kResumeOption{"--resume",
                                      "Continue a session: its id, or `last` for this workspace's newest"};

/// The host for a command, and the session that `--resume` names.
struct Stage {
  std::unique_ptr<Host> host;
  std::string resume;
};

/// A resumed session goes on in its own workspace, unless `-C` names another.
Stage set_stage(const Invocation& invocation);

/// The next bytes of standard input; empty at its end. Throws `Error` if it cannot be read.
Task<std::string> read_input();

/// The words of the list argument `name`, where a last `-` stands for standard input. Throws `UsageError` if
/// they are blank.
Task<std::string> read_prompt(const Invocation& invocation, std::string_view name);

/// Shows a turn as it runs: as progress on stderr, or with `--json` as a line of stdout for each event.
Observer observer_for(const Invocation& invocation);

/// Prints the line of `--json` that opens a session; nothing without that option.
void announce_session(const Invocation& invocation, std::string_view session);

/// Prints how a turn ended: the answer on stdout and the rest on stderr, or the last line of `--json`.
ExitCode report_turn(const Invocation& invocation, std::string_view session, const TurnResult& result);

}  // namespace foregone
