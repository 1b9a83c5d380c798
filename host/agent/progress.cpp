#include "host/agent/progress.hpp"

#include "host/base/console.hpp"
#include "host/base/text.hpp"

namespace foregone {
namespace {

using console::Style;
constexpr std::size_t kLineBytes = 200;
/// Like that of reuse, this origin has an action's id for its mark, which tells a reader nothing.
constexpr std::string_view kRoutine = "routine";

/// What is worth saying about a result; empty if all went well.
std::string trouble(const Receipt& receipt) {
  if (!receipt.error.empty()) return one_line(receipt.error, kLineBytes);
  if (receipt.timed_out) return "timed out";
  if (receipt.signal) return fmt::format("killed by signal {}", *receipt.signal);
  return receipt.return_code.value_or(0) != 0 ? fmt::format("exit {}", *receipt.return_code) : "";
}

class Progress {
 public:
  explicit Progress(int fd) : fd_(fd), colour_(console::has_colour(fd)) {}

  void operator()(const CallStarted& started) const {
    if (started.message->from_model()) return line(Style::plain, fmt::format("→ {}", started.description));
    line(Style::green, fmt::format("↻ {}  [no model]", started.description));
  }
  void operator()(const Retrying& retry) const { line(Style::yellow, "! " + retry_notice(retry)); }
  void operator()(const Notice& notice) const { line(Style::yellow, fmt::format("! {}", notice.text)); }
  void operator()(const Logged& logged) const { std::visit(*this, *logged.entry); }

  void operator()(const AssistantMessage& message) const {
    if (!message.calls.empty()) {
      if (!trim(message.text).empty()) line(Style::dim, one_line(message.text, kLineBytes));
    } else if (message.origin == AssistantMessage::kReuse || message.origin == kRoutine) {
      line(Style::green, "↻ answer, written in advance  [no model]");
    } else if (!message.from_model()) {
      line(Style::green, fmt::format("↻ {} answer from {}  [no model]", message.origin, message.mark));
    }
  }
  void operator()(const ToolResult& result) const {
    if (const auto words = trouble(result.receipt); !words.empty()) line(Style::red, "  " + words);
  }
  void operator()(const Note& note) const { line(Style::yellow, "  " + one_line(note.text, kLineBytes)); }
  void operator()(const auto& /*not worth a line*/) const {}

 private:
  void line(Style style, std::string_view text) const {
    (void)write_all(fd_, console::styled(style, text, colour_) + '\n');
  }

  int fd_;
  bool colour_;
};

}  // namespace

Observer progress_lines(int fd) {
  return [progress = Progress(fd)](const Event& event) { std::visit(progress, event); };
}

std::string retry_notice(const Retrying& retry) {
  return fmt::format("{}; trying again in {:.1f} s", retry.reason, retry.seconds);
}

std::string cost_summary(const Cost& cost) {
  auto summary = counted(cost.model_requests, "model request");
  if (cost.substitutions > 0)
    summary += fmt::format(", {} with no model", counted(cost.substitutions, "step"));
  if (cost.usage != Usage{}) {
    summary += fmt::format("; {} tokens in ({} cached), {} out", cost.usage.input, cost.usage.cached,
                           cost.usage.output);
  }
  return summary;
}

std::string turn_summary(const TurnResult& result) {
  return cost_summary({result.usage, result.model_requests, result.substitutions});
}

}  // namespace foregone
