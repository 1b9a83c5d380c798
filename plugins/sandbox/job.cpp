#include "job.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>
#include <cstring>

#include "output.hpp"
#include "spawner/protocol.hpp"

namespace foregone::sandbox {
namespace {

constexpr auto kKillPatience = std::chrono::seconds(5);

/// Takes what is in the pipe now. Its end may never come: a process that was left behind can hold it open.
void take_waiting(int pipe, Output& output) {
  int waiting = 0;
  if (::ioctl(pipe, FIONREAD, &waiting) != 0 || waiting <= 0) return;
  std::string bytes(waiting, '\0');
  bytes.resize(std::max<ssize_t>(::read(pipe, bytes.data(), bytes.size()), 0));
  output.add(bytes);
}

/// The line that tells the model how a command ended; empty after a plain success.
std::string ending_of(const Receipt& receipt, std::optional<Duration> exceeded) {
  if (exceeded) {
    return fmt::format("[killed after {:g} s: raise timeout, or use background]",
                       std::chrono::duration<double>(*exceeded).count());
  }
  if (receipt.running) return "[still running]";
  if (!receipt.error.empty()) return "Error: " + receipt.error;
  if (receipt.signal)
    return fmt::format("[killed by signal {}: {}]", *receipt.signal, ::strsignal(*receipt.signal));
  if (receipt.return_code != 0) return fmt::format("[exit {}]", *receipt.return_code);
  return receipt.pipeline_failed ? "[exit 0, but an earlier stage of the pipeline failed]" : "";
}

void add_lines(std::string& text, std::string_view lines) {
  if (!lines.empty() && !text.empty() && !text.ends_with('\n')) text += '\n';
  text += lines;
}

}  // namespace

/// Shared with the readers, which outlive the job until they see that they are cancelled.
struct Job::State {
  std::string program;
  JobChannels channels;
  PipeStatus pipe_status;
  Output out, err;
  Registration at_work;
  std::optional<Report> ending;
  bool closed = false;  ///< No process of the job is left.
  const Output* written_last = &out;
  Wakeup changed;

  [[nodiscard]] bool over() const { return ending || closed; }

  Task<> until_over() {
    while (!over()) co_await changed.wait();
  }

  Task<> until_closed() {
    while (!closed) co_await changed.wait();
  }

  static Task<> read_stream(std::shared_ptr<State> self, int pipe, Output* output) {
    for (auto bytes = co_await read_some(pipe); !bytes.empty(); bytes = co_await read_some(pipe)) {
      output->add(bytes);
      self->written_last = output;
    }
  }

  static Task<> read_reports(std::shared_ptr<State> self) {
    while (!self->closed) {
      const auto packet = co_await read_some(self->channels.socket.get());
      self->closed = packet.size() != sizeof(Report);
      if (!self->closed) std::memcpy(&self->ending.emplace(), packet.data(), sizeof(Report));
      if (!self->closed && self->ending->is_idle) {
        self->closed = true;
        self->channels.give_back(std::move(self->channels.socket));
      }
      self->changed.notify();
    }
    self->at_work = {};
  }

  [[nodiscard]] Receipt receipt() const {
    Receipt receipt{.running = !over(),
                    .out = out.start(),
                    .err = err.start(),
                    .out_truncated = out.truncated(),
                    .err_truncated = err.truncated()};
    if (!ending) {
      if (closed)
        receipt.error = "the sandbox was killed while this command ran; the next one gets a new sandbox";
    } else if (ending->kind == Report::Kind::exited) {
      receipt.return_code = ending->number;
      receipt.pipeline_failed = pipe_status.earlier_stage_failed();
    } else if (ending->kind == Report::Kind::signalled) {
      receipt.signal = ending->number;
    } else {
      receipt.error =
          fmt::format("cannot start {}: {}", program, std::generic_category().message(ending->number));
    }
    return receipt;
  }
};

Job::Job(Parts parts)
    : state_(new State{std::move(parts.program), std::move(parts.channels), std::move(parts.pipe_status),
                       Output(parts.name_output_file), Output(parts.name_output_file),
                       std::move(parts.at_work)}),
      remark_(std::move(parts.remark)),
      hand_over_(std::move(parts.hand_over)) {
  readers_.spawn(State::read_stream(state_, state_->channels.out.get(), &state_->out));
  readers_.spawn(State::read_stream(state_, state_->channels.err.get(), &state_->err));
  readers_.spawn(State::read_reports(state_));
}

Job::~Job() {
  if (state_->closed) return;
  const int socket = state_->channels.socket.get();
  if (!state_->over()) order_kill(socket);
  ::shutdown(socket, SHUT_WR);
  hand_over_(Fd(::fcntl(socket, F_DUPFD_CLOEXEC, 0)), std::move(state_->at_work));
}

Task<ToolResult> Job::report(Duration patience) {
  co_await within(patience, state_->until_over());
  co_return result();
}

Task<ToolResult> Job::stop() {
  co_await kill();
  co_return result();
}

Task<ToolResult> Job::finish(Duration limit) {
  if (co_await within(limit, state_->until_over())) co_return result();
  co_await kill();
  co_return result(limit);
}

std::string Job::latest_output() const {
  return state_->written_last->latest();
}

Task<> Job::kill() {
  order_kill(state_->channels.socket.get());
  co_await within(kKillPatience, state_->until_closed());
}

ToolResult Job::result(std::optional<Duration> exceeded) {
  take_waiting(state_->channels.out.get(), state_->out);
  take_waiting(state_->channels.err.get(), state_->err);
  ToolResult result{.text = state_->out.take_news(), .receipt = state_->receipt()};
  if (exceeded) {
    // The signal was ours, and is no fact about the command.
    result.receipt.timed_out = true;
    result.receipt.running = false;
    result.receipt.return_code = result.receipt.signal = std::nullopt;
  }
  if (const auto errors = state_->err.take_news(); !errors.empty())
    add_lines(result.text, "[stderr]\n" + errors);
  add_lines(result.text, ending_of(result.receipt, exceeded));
  if (result.text.empty()) result.text = "[exit 0]";
  add_lines(result.text, remark_(result.receipt));
  return result;
}

}  // namespace foregone::sandbox
