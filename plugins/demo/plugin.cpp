// `foregone demo`: the main job, with no key and no network.
#include <unistd.h>

#include "host/base/console.hpp"
#include "host/base/text.hpp"
#include "host/http/server.hpp"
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

/// Returns the options of the run with reuse.
Task<HostOptions> compare_repairs(Scratch& scratch) {
  console::out("\n1. Without reuse, each step is a request to the model.\n");
  auto plain = scratch.options("without-reuse", "without-reuse.yml");
  plain.settings.push_back({"harnessmm-guarded-reuse", "enabled", false, "the demo"});
  const auto before = co_await repair(plain);

  console::out(
      "\n2. With reuse, the model writes down what comes next, and the host runs it while each guard holds.");
  console::out("   The first plan's guard fails on purpose, and the model takes over.\n");
  auto reusing = scratch.options("with-reuse", "with-reuse.yml");
  const auto after = co_await repair(reusing);

  if (files_in(plain.workspace) != files_in(reusing.workspace))
    throw Error("the demo's two runs left different files");
  console::out("\nWithout reuse: {}", counted(before.model_requests, "model request"));
  console::out("With reuse:    {}, {} with no model, and the same files on disk\n",
               counted(after.model_requests, "model request"), counted(after.substitutions, "step"));
  co_await run_command(reusing, "audit verify");
  co_return reusing;
}

Task<ExitCode> run(Invocation& invocation) {
  Scratch scratch(invocation);
  console::out(
      "The model in this demo is scripted: no key, no network. The tools, guards and audit log are real.");
  const auto options = co_await compare_repairs(scratch);

  if (::isatty(STDOUT_FILENO) == 0 || ::isatty(STDIN_FILENO) == 0) {
    scratch.keep();
    console::out("\nTo see the panel of this run: FOREGONE_HOME={} foregone serve",
                 options.home->folder().string());
    co_return ExitCode::done;
  }
  console::out("\nThe panel of this run is at the link below. Ctrl-C ends the demo and removes its files.");
  Host host(options);
  co_await serve_http(host, {.port = listen_options(invocation).port.value_or(0)});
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
                    .summary = "See a repair with reuse and without, with no key and no network",
                    .options = {kPortOption, {"--sandbox", "danger-full-access, where no sandbox can start"}},
                    .run = demo::run}}};
  return plugin;
}

}  // namespace foregone
