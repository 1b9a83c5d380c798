#include "view.hpp"

#include <unistd.h>
#include <algorithm>
#include <array>
#include <utility>

#include "host/agent/progress.hpp"
#include "host/base/text.hpp"

namespace foregone::chat {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::string_view, 8> kFrames{"⠋", "⠙", "⠸", "⢰", "⣠", "⣄", "⡆", "⠇"};
constexpr auto kFrameTime = 120ms;
/// A stream that is silent for so long in mid-line is most likely writing a call.
constexpr auto kLongSilence = 3s;
constexpr std::size_t kDiffLines = 40;
constexpr std::size_t kOutputLines = 4;
constexpr std::size_t kReplayedEntries = 30;
constexpr std::size_t kReplayedBytes = 4000;
constexpr std::size_t kReasoningBytes = 1000;
constexpr std::string_view kThinking = "thinking";

void draw_detail(Style style, std::string_view line) {
  constexpr std::size_t kLineBytes = 300;
  const auto kept = utf8_prefix(line, kLineBytes);
  draw_line(style, fmt::format("    {}{}", kept, kept.size() < line.size() ? "…" : ""));
}

void draw_diff(std::string_view diff) {
  auto lines = lines_of(diff);
  // The call's own line has named the file.
  if (lines.size() > 2 && lines[0].starts_with("--- ") && lines[1].starts_with("+++ "))
    lines.erase(lines.begin(), lines.begin() + 2);
  for (const auto line : std::span(lines).first(std::min(lines.size(), kDiffLines)))
    draw_detail(line.starts_with('+') ? Style::green : line.starts_with('-') ? Style::red : Style::dim, line);
  if (lines.size() > kDiffLines)
    draw_detail(Style::dim, "… " + counted(lines.size() - kDiffLines, "more line"));
}

void draw_output(std::string_view output) {
  const auto lines = lines_of(output);
  const auto hidden = lines.size() - std::min(lines.size(), kOutputLines);
  if (hidden > 0) draw_detail(Style::dim, "… " + counted(hidden, "earlier line"));
  for (const auto line : std::span(lines).subspan(hidden)) draw_detail(Style::dim, line);
}

std::string last_line(std::string_view output) {
  const auto lines = lines_of(trim(output));
  return lines.empty() ? "" : std::string(lines.back());
}

}  // namespace

View::View(const ToolRegistry& tools) : tools_(tools), progress_(progress_lines(STDOUT_FILENO)) {}

void View::show(const Event& event) {
  if (const auto* delta = std::get_if<TextDelta>(&event)) return show_text(delta->text);
  if (const auto* delta = std::get_if<ReasoningDelta>(&event)) {
    reasoning_ += delta->text;
    const auto surplus = reasoning_.size() - std::min(reasoning_.size(), kReasoningBytes);
    reasoning_.erase(0, utf8_prefix(reasoning_, surplus).size());
    return;
  }
  put(prose_.finish());
  end_line();
  const auto* logged = std::get_if<Logged>(&event);
  const auto* entry = logged != nullptr ? logged->entry : nullptr;
  if (const auto* message = std::get_if<AssistantMessage>(entry)) return show_message(*message, event);
  if (const auto* result = std::get_if<ToolResult>(entry)) return show_result(*result, event);
  if (const auto* started = std::get_if<CallStarted>(&event)) {
    const auto tool = tools_.find(started->call->name);
    running_shell_ = tool && tool->is_shell;
    wake("running");
  }
  if (std::holds_alternative<Retrying>(event)) streamed_ = false;
  progress_(event);
}

void View::show_text(std::string_view piece) {
  if (!streamed_ && trim(piece).empty()) return;
  streamed_ = true;
  put(prose_.feed(piece));
}

void View::show_message(const AssistantMessage& message, const Event& event) {
  if (!message.from_model()) progress_(event);
  if (!streamed_ && (message.from_model() || message.calls.empty())) {
    show_text(message.text);
    put(prose_.finish());
    end_line();
  }
  streamed_ = false;
}

void View::show_result(const ToolResult& result, const Event& event) {
  draw_diff(result.diff);
  if (std::exchange(running_shell_, false)) {
    draw_output(result.receipt.out);
    draw_output(result.receipt.err);
  }
  progress_(event);
  wake(kThinking);
}

void View::replay(const Conversation& conversation) {
  const auto& entries = conversation.entries();
  const auto first = entries.size() - std::min(entries.size(), kReplayedEntries);
  if (first > 0 || conversation.first_whole_entry() > 0)
    draw_line(Style::dim, "… `foregone sessions show` has the earlier part");
  for (auto at = first; at < entries.size(); ++at) {
    if (const auto* user = std::get_if<UserMessage>(&entries[at]))
      draw(fmt::format("\n{} {}\n", styled(Style::cyan, ">"),
                       styled(Style::plain, excerpt(user->text, kReplayedBytes))));
    const auto* message = std::get_if<AssistantMessage>(&entries[at]);
    if (message == nullptr) continue;
    show(Logged{&entries[at], at});
    if (at < conversation.first_whole_entry()) continue;
    for (const auto& call : message->calls)
      progress_(CallStarted{message, &call, describe_call(call, tools_.find(call.name).get())});
  }
}

Task<> View::animate(std::function<std::string()> typed, std::function<std::string()> printed) {
  for (std::size_t frame = 0; can_redraw(); ++frame) {
    co_await sleep_for(kFrameTime);
    const auto now = Clock::now();
    if (activity_.empty() || now - last_text_ < (in_line_ ? kLongSilence : 3 * kFrameTime)) continue;
    if (in_line_) end_line();
    draw_status(kFrames[frame % kFrames.size()], typed(), running_shell_ ? last_line(printed()) : reasoning_);
  }
}

void View::draw_status(std::string_view frame, std::string_view typed, std::string_view news) {
  // A line that wraps could not be erased, and terminals disagree on the width of some characters.
  constexpr std::string_view kNoWrap = "\x1b[?7l", kWrap = "\x1b[?7h";
  const auto room = std::max<std::size_t>(columns(), 2) - 2;
  auto words = fmt::format(" {} {} s (Ctrl-C stops) {}", activity_, (Clock::now() - since_) / 1s,
                           typed.empty() ? "" : "> ");
  words.resize(std::min(words.size(), room));
  const auto latest = one_line(typed.empty() ? news : typed, std::string::npos);
  draw(fmt::format(
      "\r{}{}{}{}\x1b[K{}", kNoWrap, styled(Style::cyan, frame), styled(Style::dim, words),
      styled(typed.empty() ? Style::dim : Style::plain, last_columns(latest, room - words.size())), kWrap));
  status_shown_ = true;
}

void View::wake(std::string_view activity) {
  activity_ = activity;
  since_ = Clock::now();
  reasoning_.clear();
}

void View::rest() {
  put(prose_.finish());
  end_line();
  activity_.clear();
  streamed_ = false;
}

void View::put(const std::vector<Span>& spans) {
  if (spans.empty()) return;
  erase_status();
  std::string bytes;
  for (const auto& span : spans)
    bytes += can_redraw() ? wrapper_.add(span, columns()) : styled(span.style, span.text);
  draw(bytes);
  in_line_ = !spans.back().text.ends_with('\n');
  last_text_ = Clock::now();
}

void View::erase_status() {
  if (std::exchange(status_shown_, false)) draw("\r\x1b[K");
}

void View::end_line() {
  erase_status();
  if (std::exchange(in_line_, false)) draw("\n");
  wrapper_ = {};
}

}  // namespace foregone::chat
