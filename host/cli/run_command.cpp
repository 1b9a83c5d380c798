
#include "host/agent/front_end.hpp"
#include "host/cli/commands.hpp"

namespace foregone {
namespace {

Task<ExitCode> run(Invocation& invocation) {
  std::optional<std::string> prompt;
  if (invocation.has("PROMPT") || !invocation.has(kResumeOption.name))
    prompt = co_await read_prompt(invocation, "PROMPT");
  const auto stage = set_stage(invocation);
  Agent agent(*stage.host, {.resume = stage.resume, .observer = observer_for(invocation)});
  announce_session(invocation, agent.id());
  const auto result = co_await agent.turn(std::move(prompt));
  co_return report_turn(invocation, agent.id(), result);
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Run one turn: the answer on stdout, progress on stderr",
          .options = {{"PROMPT", "What to do; - reads it from stdin", Option::Kind::list}, kResumeOption},
          .runs_turns = true,
          .run = run};
}

}  // namespace foregone
