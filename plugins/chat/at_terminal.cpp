#include "approval.hpp"
#include "chat.hpp"
#include "editor.hpp"
#include "history.hpp"
#include "host/agent/progress.hpp"
#include "host/base/console.hpp"
#include "host/base/text.hpp"
#include "host/base/version.hpp"
#include "host/services/sandbox.hpp"
#include "reports.hpp"
#include "surfaces.hpp"
#include "view.hpp"

namespace foregone::chat {
namespace {

constexpr std::size_t kLongestInHistory = 4096;
constexpr std::chrono::milliseconds kKeyLook{100};

class TerminalChat {
 public:
  explicit TerminalChat(const Stage& stage)
      : home_(stage.host->home()), view_(stage.host->tools()), chat_(*stage.host, stage.resume, surface()) {}

  Task<> run(Invocation& invocation) {
    const auto interrupts = invocation.on_interrupt([this] { activity_.cancel(); });
    for (const auto& text : load_history(home_)) editor_.add_history(text);
    greet();
    while (!chat_.has_ended()) {
      std::optional<std::string> line;
      draw("\n");
      if (!co_await interruptible(read(&line))) {
        draw_line(Style::dim, "Ctrl-D or /exit leaves.");
      } else if (line) {
        co_await respond(std::move(*line));
      } else {
        break;
      }
    }
    if (!chat_.agent().conversation().entries().empty())
      draw_line(Style::dim, "Go on with: foregone --resume " + chat_.agent().id());
  }

 private:
  Surface surface() {
    return {.observer = std::bind_front(&View::show, &view_),
            .approver = std::bind_front(&TerminalChat::approve, this),
            .say = std::bind_front(&TerminalChat::say, this, Style::plain),
            .turn_ended = std::bind_front(&TerminalChat::report, this),
            .session_opened = [this](const Agent& agent) {
              view_.rest();
              if (agent.conversation().entries().empty()) return;
              view_.replay(agent.conversation());
              draw_line(Style::dim, fmt::format("\nResumed session {}.", agent.id()));
            }};
  }

  void greet() {
    auto& agent = chat_.agent();
    draw(fmt::format(
        "{} {}\n", styled(Style::bold, fmt::format("Foregone {}", version())),
        styled(Style::dim, fmt::format("· {} · {}", agent.model().empty() ? "no model" : agent.model(),
                                       agent.workspace().string()))));
    draw_line(Style::dim, "/help lists the commands. Ctrl-C stops a turn, Ctrl-D leaves.");
    if (const auto advice = model_advice(agent); !advice.empty()) draw_line(Style::yellow, '\n' + advice);
  }

  /// False if Ctrl-C or Esc ended it.
  Task<bool> interruptible(Task<> work) {
    activity_.spawn(std::move(work));
    const bool finished = co_await activity_.join();
    if (!finished) editor_.drop_entered();
    co_return finished;
  }

  Task<> read(std::optional<std::string>* line) { *line = co_await editor_.read(">"); }

  Task<> watch_for_escape() {
    while (true) {
      co_await sleep_for(kKeyLook);
      if (editor_.take_escape()) activity_.cancel();
    }
  }

  std::string printed() {
    auto* sandbox = chat_.agent().host().find<Sandbox>();
    return sandbox != nullptr ? sandbox->latest_output(chat_.agent()) : "";
  }

  Task<> respond(std::string line) {
    TaskGroup meanwhile;
    meanwhile.spawn(view_.animate([this] { return editor_.typed(); }, [this] { return printed(); }));
    meanwhile.spawn(watch_for_escape());
    view_.wake("thinking");
    try {
      add_to_history(line);
      if (!co_await interruptible(chat_.handle(std::move(line)))) say(Style::yellow, "Interrupted.");
    } catch (const std::exception& error) {
      if (!is_cancellation(error)) say(Style::red, one_line(error.what(), console::kLongestError));
    }
    view_.rest();
    meanwhile.cancel();
    co_await meanwhile.join();
  }

  /// As in a shell, a space in front keeps a line out of the history.
  void add_to_history(const std::string& line) {
    if (trim(line).empty() || line.starts_with(' ') || line.size() > kLongestInHistory) return;
    editor_.add_history(line);
    save_history(home_, chat_.agent().id(), line);
  }

  Task<Approval> approve(ApprovalRequest request) {
    view_.rest();
    auto approval = co_await ask_approval(editor_, std::move(request));
    view_.wake("running");
    co_return approval;
  }

  void report(Agent& agent, const TurnResult& result) {
    if (result.end == TurnResult::End::interrupted) {
      editor_.drop_entered();
      say(Style::yellow, "Interrupted.");
    } else if (result.end == TurnResult::End::step_limit) {
      say(Style::yellow, "Stopped at the step limit (--max-steps): tell it to go on.");
    } else if (!result.error.empty()) {
      say(Style::red, agent.model().empty() ? "That needs a model: choose one with /model."
                                            : one_line(result.error, console::kLongestError));
    }
    if (result.zero_model && result.substitutions == 0)
      return say(Style::dim, "0 model requests; /model-answer asks the model");
    if (result.model_requests == 0 && result.substitutions == 0) return;
    const auto context = context_use(agent);
    say(Style::dim, turn_summary(result) + (context.empty() ? "" : "; context " + context));
  }

  void say(Style style, std::string_view text) {
    view_.rest();
    draw_line(style, text);
  }

  Home& home_;
  View view_;
  Chat chat_;
  /// After `chat_`, so that the terminal is back in order before the session's processes are stopped.
  Editor editor_{Chat::command_names()};
  TaskGroup activity_;
};

}  // namespace

Task<ExitCode> chat_at_terminal(Invocation& invocation, const Stage& stage) {
  TerminalChat chat(stage);
  co_await chat.run(invocation);
  co_return ExitCode::done;
}

}  // namespace foregone::chat
