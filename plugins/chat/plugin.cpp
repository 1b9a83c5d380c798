// `foregone chat`: the agent in a terminal.
#include <unistd.h>

#include "history.hpp"
#include "surfaces.hpp"

namespace foregone {
namespace {

Task<ExitCode> run(Invocation& invocation) {
  const auto stage = set_stage(invocation);
  if (::isatty(STDIN_FILENO) == 0 || ::isatty(STDOUT_FILENO) == 0 || invocation.json())
    co_return co_await chat::chat_through_pipes(invocation, stage);
  co_return co_await chat::chat_at_terminal(invocation, stage);
}

}  // namespace

const Plugin& chat_plugin() {
  static const Plugin plugin{
      .id = "chat",
      .summary = "The interactive agent in the terminal",
      .commands = {{.name = "chat",
                    .summary = "Work with the agent in the terminal (the default)",
                    .options = {kResumeOption},
                    .runs_turns = true,
                    .run = run}},
      .erase_session = [](Host& host,
                          std::string_view session) { chat::erase_history(host.home(), session); },
  };
  return plugin;
}

}  // namespace foregone
