#include <csignal>
#include <thread>

#include "host/base/log.hpp"
#include "host/base/registration.hpp"
#include "host/base/text.hpp"
#include "host/process/line_reader.hpp"
#include "host/process/process.hpp"
#include "transport.hpp"

namespace foregone::mcp {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr std::size_t kLastWordsBytes = 600;
constexpr auto kGrace = 250ms;

/// What programs need to run, and to reach the network. No key is among it.
std::vector<std::string> environment_of(const ServerConfig& config) {
  std::vector<std::string> names{"HOME", "PATH", "USER",   "LOGNAME", "SHELL",   "TERM",           "LANG",
                                 "LC_*", "TZ",   "TMPDIR", "XDG_*",   "DISPLAY", "WAYLAND_DISPLAY"};
  names.insert(names.end(), kNetworkVariables.begin(), kNetworkVariables.end());
  auto variables = inherited_environment(names);
  for (const auto& [name, value] : config.environment) {
    std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(name + '='); });
    variables.push_back(name + '=' + value);
  }
  return variables;
}

/// Ends the server's process group once `lifeline` closes, which happens however the host dies.
ProcessSpec watchdog_of(const Process& server, const Fd& lifeline) {
  return {.argv = {"/bin/sh", "-c", "read -r _; kill -TERM -$0 && sleep 1; kill -KILL -$0",
                   std::to_string(server.id())},
          .environment = inherited_environment({"PATH"}),
          .descriptors = {lifeline.get()}};
}

class StdioTransport final : public Transport, public std::enable_shared_from_this<StdioTransport> {
 public:
  StdioTransport(const ServerConfig& config, Inbox inbox)
      : name_(config.name),
        inbox_(std::move(inbox)),
        server_({config.argv,
                 environment_of(config),
                 config.folder,
                 {in_.theirs.get(), out_.theirs.get(), err_.theirs.get()}}),
        watchdog_(watchdog_of(server_, lifeline_.theirs)) {
    for (auto* pipe : {&in_, &out_, &err_, &lifeline_}) pipe->theirs = {};
  }

  void start() {
    tasks_.spawn(read_messages(shared_from_this()));
    tasks_.spawn(read_diagnostics(shared_from_this()));
    tasks_.spawn(await_exit(shared_from_this()));
  }

  Task<> send(Outgoing outgoing) override {
    while (writing_) co_await changed_.wait();
    if (closed_) co_return;
    writing_ = true;
    bool torn = true;
    const Registration release([&] {
      writing_ = false;
      changed_.notify();
      if (torn) lose("it stopped reading in the middle of a message");
    });
    outgoing.message += '\n';
    // If nobody reads, the server is going, and how it went makes the better error.
    if (!co_await write_fully(in_.ours.get(), outgoing.message)) server_.signal(SIGKILL);
    torn = false;
  }

  void hang_up() override {
    if (writing_) return;
    in_.ours = {};
    hung_up_ = Clock::now();
  }

  void close() override {
    if (std::exchange(closed_, true)) return;
    tasks_.cancel();
    if (hung_up_ && !ends_by(*hung_up_ + kGrace)) {
      server_.signal(SIGTERM);
      ends_by(Clock::now() + kGrace);
    }
    server_.signal(SIGKILL);
    watchdog_.signal(SIGKILL);
  }

 private:
  using Self = std::shared_ptr<StdioTransport>;

  bool ends_by(Clock::time_point deadline) const {
    while (!server_.ended() && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
    return server_.ended().has_value();
  }

  void lose(std::string reason) {
    if (!closed_) inbox_.lose(std::move(reason));
  }

  Task<> read_messages(Self /*alive*/) {
    LineReader lines(out_.ours.get(), kMaxMessageBytes);
    while (const auto line = co_await lines.next()) {
      if (line->size() > kMaxMessageBytes) co_return lose("it sent a message of over 32 MB");
      if (!closed_) inbox_.receive(*line);
    }
    co_await within(1s, until_ended());
    lose(cause_of_end());
  }

  Task<> read_diagnostics(Self /*alive*/) {
    while (true) {
      const auto bytes = co_await read_some(err_.ours.get());
      if (bytes.empty()) break;
      log::debug("MCP server {}: {}", name_, trim(bytes));
      last_words_ += bytes;
      if (last_words_.size() > kLastWordsBytes) last_words_.erase(0, last_words_.size() - kLastWordsBytes);
    }
    diagnostics_ended_ = true;
    changed_.notify();
  }

  Task<> await_exit(Self /*alive*/) {
    co_await server_.wait();
    server_.signal(SIGKILL);  // What it left behind would keep its output open.
    changed_.notify();
  }

  Task<> until_ended() {
    while (!diagnostics_ended_ || !server_.ended()) co_await changed_.wait();
  }

  [[nodiscard]] std::string cause_of_end() const {
    std::string cause = "it closed its output";
    if (const auto exit = server_.ended()) {
      cause = exit->code ? fmt::format("it exited with code {}", *exit->code)
                         : fmt::format("it was killed by signal {}", *exit->signal);
    }
    const auto words = one_line(trim(last_words_), 2 * kLastWordsBytes);
    return words.empty() ? cause : fmt::format("{} (stderr: {})", cause, words);
  }

  std::string name_;
  Inbox inbox_;
  Pipe in_ = Pipe::to_child(), out_ = Pipe::from_child(), err_ = Pipe::from_child();
  Pipe lifeline_ = Pipe::to_child();
  Process server_;
  Process watchdog_;
  std::string last_words_;
  std::optional<Clock::time_point> hung_up_;
  bool writing_ = false;
  bool diagnostics_ended_ = false;
  bool closed_ = false;
  Wakeup changed_;
  TaskGroup tasks_;
};

}  // namespace

std::shared_ptr<Transport> open_stdio(const ServerConfig& config, Inbox inbox) {
  if (std::error_code absent; !fs::is_directory(config.folder, absent)) {
    throw Error("its cwd, {}, is not a folder", config.folder.string());
  }
  auto transport = std::make_shared<StdioTransport>(config, std::move(inbox));
  transport->start();
  return transport;
}

}  // namespace foregone::mcp
