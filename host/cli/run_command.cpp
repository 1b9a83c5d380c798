#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/agent/front_end.hpp"
#include "host/base/log.hpp"
#include "host/cli/commands.hpp"

namespace foregone {
namespace {

/// Only `-` reads stdin, which may be a loop's list or a pipe that never ends. So `git diff | foregone run
/// review` is told of its mistake, after the turn, by when the writer has written.
void warn_of_unread_pipe() {
  struct stat input{};
  int waiting = 0;
  if (::fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode) &&
      ::ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0)
    log::warn("what was piped in is not part of the prompt: to send it, put - after the prompt");
}

Task<ExitCode> run(Invocation& invocation) {
  std::optional<std::string> prompt;
  if (invocation.has("PROMPT") || !invocation.has(kResumeOption.name))
    prompt = co_await read_prompt(invocation, "PROMPT");
  const auto stage = set_stage(invocation);
  Agent agent(*stage.host, {.resume = stage.resume, .observer = observer_for(invocation)});
  announce_session(invocation, agent.id());
  const auto result = co_await agent.turn(std::move(prompt));
  warn_of_unread_pipe();
  co_return report_turn(invocation, agent.id(), result);
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Run one turn: the answer on stdout, progress on stderr",
          .options = {{"PROMPT", "What to do; a last - stands for stdin", Option::Kind::list}, kResumeOption},
          .runs_turns = true,
          .run = run};
}

}  // namespace foregone
