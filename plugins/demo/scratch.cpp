#include "scratch.hpp"

#include <unistd.h>

#include "host/agent/progress.hpp"
#include "host/base/console.hpp"
#include "host/base/embedded.hpp"

namespace foregone::demo {

Scratch::Scratch(const Invocation& invocation)
    : base_{.plugins = invocation.host_options().plugins, .home = std::make_shared<Home>(path() / "home")} {
  if (invocation.has("--sandbox")) {
    base_.settings.push_back({"sandbox", "mode", json::string(invocation.value("--sandbox")), "--sandbox"});
  }
  unpack_embedded("demo/scripts/", path() / "scripts");
}

HostOptions Scratch::project(std::string_view name) {
  auto options = base_;
  options.workspace = path() / name;
  unpack_embedded("demo/project/", options.workspace);
  return options;
}

HostOptions Scratch::with_script(HostOptions options, std::string_view script) const {
  const auto model = "script/" + (path() / "scripts" / script).string();
  options.settings.push_back({"agent", "model", json::string(model), "the demo"});
  return options;
}

Task<TurnResult> show_turn(Host& host, std::string prompt) {
  console::out("> {}", prompt);
  Agent agent(host, {.observer = progress_lines(STDOUT_FILENO)});
  auto result = co_await agent.turn(std::move(prompt));
  if (result.end == TurnResult::End::interrupted) throw_cancellation();
  if (result.end != TurnResult::End::answered) throw Error("the demo could not go on: {}", result.error);
  console::out_line(result.text);
  co_return result;
}

Task<> run_command(HostOptions options, std::string_view name, Invocation::Arguments arguments) {
  for (const auto* plugin : options.plugins) {
    const auto command = std::ranges::find(plugin->commands, name, &Command::name);
    if (command == plugin->commands.end()) continue;
    Invocation invocation(options, std::move(arguments));
    const auto code = co_await command->run(invocation);
    if (code == ExitCode::done) co_return;
    if (code == ExitCode::interrupted) throw_cancellation();
    break;
  }
  throw Error("the demo could not go on: `foregone {}` failed", name);
}

}  // namespace foregone::demo
