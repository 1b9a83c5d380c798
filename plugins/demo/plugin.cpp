// `foregone demo`: the main job, with no key and no network.
#include <unistd.h>

#include "host/base/console.hpp"
#include "host/base/text.hpp"
#include "host/plugin/listen_options.hpp"
#include "scratch.hpp"

namespace foregone::demo {
namespace {

constexpr std::size_t kLargestFile = 1 << 16;

Task<TurnResult> repair(HostOptions options) {
  Host host(options);
  co_return co_await show_turn(host, "fix the failing test");
}

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file())
      files[entry.path().filename()] = or_throw(read_file(entry.path(), kLargestFile));
  }
  return files;
}

Task<> compare_repairs(Scratch& scratch, const HostOptions& project) {
  console::out("\n1. Without reuse, each step is a request to the model.\n");
  auto plain = scratch.with_script(scratch.project("without-reuse"), "without-reuse.yml");
  plain.settings.push_back({"harnessmm-guarded-reuse", "enabled", false, "the demo"});
  const auto before = co_await repair(plain);

  console::out(
      "\n2. With reuse, the model writes down what comes next, and the host runs it while each guard holds.");
  console::out("   The first plan's guard fails on purpose, and the model takes over.\n");
  const auto reusing = scratch.with_script(project, "with-reuse.yml");
  const auto after = co_await repair(reusing);

  if (files_in(plain.workspace) != files_in(reusing.workspace))
    throw Error("the demo's two runs left different files");
  console::out("\nWithout reuse: {}", counted(before.model_requests, "model request"));
  console::out("With reuse:    {}, {} with no model, and the same files on disk\n",
               counted(after.model_requests, "model request"), counted(after.substitutions, "step"));
  co_await run_command(reusing, "audit verify");
}

Task<> show_cost(Host& host, std::string prompt) {
  const auto result = co_await show_turn(host, std::move(prompt));
  console::out("[{}]\n", counted(result.model_requests, "model request"));
}

Task<> show_three_fates(HostOptions options) {
  options.settings.push_back({"fast-path", "learn", "on-miss", "the demo"});
  Host host(options);
  console::out("\n3. What can be computed needs no model.\n");
  co_await show_cost(host, "What is 255 in hexadecimal?");

  console::out("4. For a new kind of prompt the model writes a detector and tests; the next one is free.");
  console::out("   This is `learn: on-miss`. By default, a kind of prompt is learned when it comes again.\n");
  co_await show_cost(host, R"(Spell "stressed" backwards)");
  co_await show_cost(host, R"(Spell "drawer" backwards)");

  const std::string goal = "Prepare a handout on square numbers";
  console::out("5. An open goal becomes a task: planned, done in parts, judged and reported.\n\n> {}", goal);
  const Invocation::Arguments arguments{{"GOAL", {goal}}};
  co_await run_command(options, "task", arguments);
}

Task<ExitCode> run(Invocation& invocation) {
  Scratch scratch(invocation);
  console::out(
      "The model in this demo is scripted: no key, no network. The tools, guards and audit log are real.");
  const auto project = scratch.project("with-reuse");
  co_await compare_repairs(scratch, project);
  co_await show_three_fates(scratch.with_script(project, "prompts.yml"));

  if (::isatty(STDOUT_FILENO) == 0 || ::isatty(STDIN_FILENO) == 0) {
    scratch.keep();
    console::out("\nTo see the panel of this run: FOREGONE_HOME={} foregone serve --panel -C {}",
                 project.home->folder().string(), project.workspace.string());
    co_return ExitCode::done;
  }
  console::out("\nThe panel of this run is at the link below. Its logo leads to the chats, the detector");
  console::out("and the task. Ctrl-C ends the demo and removes its files.");
  const Invocation::Arguments arguments{{"--panel", {}}, {"--port", {invocation.value("--port", "0")}}};
  co_await run_command(project, "serve", arguments);
  co_return ExitCode::done;
}

}  // namespace
}  // namespace foregone::demo

namespace foregone {

const Plugin& demo_plugin() {
  static const Plugin plugin{
      .id = "demo",
      .summary = "The command demo",
      .commands = {{.name = "demo",
                    .summary = "See reuse, the fast path and a task, with no key and no network",
                    .options = {kPortOption, {"--sandbox", "danger-full-access, where no sandbox can start"}},
                    .run = demo::run}}};
  return plugin;
}

}  // namespace foregone
