#include <boost/asio/signal_set.hpp>
#include <csignal>

#include "host/base/console.hpp"
#include "host/cli/builtins.hpp"
#include "host/cli/command_line.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/stalled_output.hpp"

namespace foregone {
namespace {

/// Turns signals into the cancellation of a command, which then cleans up. A second one ends the process.
class Interrupts {
 public:
  Interrupts(Invocation& invocation, TaskGroup& command) : invocation_(invocation), command_(command) {
    // A signal that the parent has set aside, as `nohup` does, stays so.
    struct sigaction hangup{};
    if (::sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) signals_.add(SIGHUP);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) watch_output_after(number);
    listen();
  }

 private:
  void listen() {
    signals_.async_wait([this](const boost::system::error_code& closed, int number) {
      if (closed) return;
      if (number == SIGINT && invocation_.interrupt()) {
        stop_watching_output();
        return listen();
      }
      signals_.clear();
      command_.cancel();
    });
  }

  Invocation& invocation_;
  TaskGroup& command_;
  asio::signal_set signals_{event_loop(), SIGINT, SIGTERM};
};

Task<ExitCode> execute(CommandLine line) {
  Invocation invocation(line.options, std::move(line.arguments));
  auto code = ExitCode::interrupted;
  TaskGroup command;
  Interrupts interrupts(invocation, command);
  const auto run = [&]() -> Task<> { code = co_await line.command.run(invocation); };
  command.spawn(run());
  co_await command.join();
  if (console::output_lost()) throw Error("the output could not be written in full");
  co_return code;
}

ExitCode run_program(std::vector<std::string> words) {
  try {
    const auto plugins = builtin_plugins();
    const auto commands = commands_for(words.empty() ? "" : words.front(), plugins);
    auto line = parse_command_line(std::move(words), commands, plugins);
    return line ? block_on(execute(std::move(*line))) : ExitCode::done;
  } catch (const std::exception& error) {
    console::complain(error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? ExitCode::usage : ExitCode::failed;
  }
}

}  // namespace
}  // namespace foregone

int main(int argc, char** argv) {
  (void)std::signal(SIGPIPE, SIG_IGN);
  return static_cast<int>(foregone::run_program({argv + 1, argv + argc}));
}
