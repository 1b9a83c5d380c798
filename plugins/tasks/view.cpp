#include "view.hpp"

#include <sys/ioctl.h>
#include <unistd.h>
#include <algorithm>
#include <array>

#include "formats.hpp"
#include "host/agent/progress.hpp"
#include "host/base/console.hpp"
#include "host/base/text.hpp"

namespace foregone::tasks {
namespace {

using enum console::Style;
constexpr std::size_t kTitleBytes = 72;
constexpr std::size_t kDetailBytes = 200;
constexpr auto kFrameTime = std::chrono::milliseconds(40);

std::string tokens_of(const Cost& cost) {
  return counted(cost.usage.input + cost.usage.output, "token");
}

Line line_of(const Subtask& subtask, std::string_view lead) {
  // In the order of `Progress`.
  constexpr auto kMarks = std::to_array<std::pair<std::string_view, console::Style>>(
      {{"·", dim}, {"▸", cyan}, {"✓", green}, {"✗", red}, {"–", yellow}});
  const auto& outcome = subtask.outcome;
  const auto [mark, style] = kMarks.at(std::to_underlying(outcome.progress));
  auto text = fmt::format("{}{} {}. {}", lead, mark, subtask.index, one_line(subtask.title, kTitleBytes));
  if (outcome.zero_model) text += "  [zero-model]";
  if (outcome.kept) text += "  [kept]";
  if (outcome.progress == Progress::done) {
    if (outcome.zero_model || subtask.cost.usage != Usage{}) text += "  " + tokens_of(subtask.cost);
  } else if (subtask.has_ended()) {
    text += fmt::format("  {}: {}", name_of(outcome.progress), one_line(outcome.error, kDetailBytes));
  } else if (!subtask.step.empty()) {
    text += "  " + one_line(subtask.step, kDetailBytes);
  } else if (outcome.progress == Progress::waiting && !subtask.depends_on.empty()) {
    text += fmt::format("  after {}", fmt::join(subtask.depends_on, ", "));
  }
  return {text, style};
}

Line line_of(const Judgement& verdict, std::string_view lead) {
  auto text = fmt::format("{}{}", lead, verdict.passed ? "passed" : "failed");
  text += verdict.zero_model ? "  [zero-model]" : fmt::format(", score {}", verdict.score);
  if (!verdict.passed) text += "  " + one_line(verdict.feedback, kDetailBytes);
  return {text, verdict.passed ? green : red};
}

Line heading_of(const State& state) {
  return {fmt::format("Task {}: {}", state.id, one_line(state.goal, kDetailBytes))};
}

Line line_of(const Remark& remark) {
  return {"! " + one_line(remark.text, 2 * kDetailBytes), yellow};
}

/// Empty for an event that is not worth a line.
std::string plain_line(const State& state, const TaskEvent& event) {
  const auto subtask = [&](std::int64_t index) { return line_of(state.rounds.back().at(index), "  ").text; };
  return std::visit(Match{
                        [&](const TaskStarted&) { return heading_of(state).text; },
                        [&](const TaskResumed&) { return heading_of(state).text; },
                        [](const Planned& planned) {
                          return fmt::format("Round {}: {}", planned.round,
                                             counted(planned.subtasks.size(), "subtask"));
                        },
                        [&](const SubtaskStarted& started) { return subtask(started.index); },
                        [&](const SubtaskStep& step) {
                          return subtask(step.index) + (step.no_model ? "  [no model]" : "");
                        },
                        [&](const SubtaskFinished& finished) { return subtask(finished.index); },
                        [](const Remark& remark) { return line_of(remark).text; },
                        [](const Judgement& verdict) { return line_of(verdict, "  Verdict: ").text; },
                        [](const auto&) { return std::string(); },
                    },
                    event);
}

/// What has scrolled off the screen cannot be drawn again, so a tall tree shows the part that is at work.
std::vector<Line> fitted(std::vector<Line> lines) {
  constexpr int kUsualRows = 24;
  winsize size{};
  const bool known = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0;
  const std::ptrdiff_t room = std::max((known ? size.ws_row : kUsualRows) - 2, 1);
  const auto hidden = std::ssize(lines) - room;
  if (hidden <= 0) return lines;
  const auto first = std::min(std::ranges::find(lines, cyan, &Line::style), lines.end() - room);
  std::vector<Line> part(first, first + room);
  part.push_back({fmt::format("… and {}", counted(hidden, "more line")), dim});
  return part;
}

void draw(std::string_view bytes) {
  (void)write_all(STDERR_FILENO, bytes);
}

std::string painted(const std::vector<Line>& lines) {
  const bool colour = console::has_colour(STDERR_FILENO);
  std::string bytes;
  for (const auto& line : lines) bytes += console::styled(line.style, line.text, colour) + '\n';
  return bytes;
}

}  // namespace

std::vector<Line> tree_of(const State& state) {
  std::vector lines{heading_of(state)};
  for (std::size_t number = 1; const auto& round : state.rounds) {
    lines.push_back({fmt::format("Round {}", number++)});
    for (const auto& subtask : round.subtasks)
      lines.push_back(line_of(subtask, &subtask == &round.subtasks.back() && !round.verdict ? "└─ " : "├─ "));
    if (round.verdict) lines.push_back(line_of(*round.verdict, "└─ "));
  }
  if (state.status == Status::running && !state.role.empty() && state.role != kSpecialist)
    lines.push_back({fmt::format("▸ The {} is at work", state.role), cyan});
  return lines;
}

std::vector<Line> summary_of(const State& state) {
  std::vector<Line> lines;
  std::vector<std::string> paths;
  for (const auto& file : state.delivered) {
    paths.push_back(file.path);
    if (file.path != file.name)
      lines.push_back({fmt::format("! the name {} was taken, so that file is {}", file.name, file.path)});
  }
  if (!paths.empty())
    lines.push_back({fmt::format("Delivered to {}: {}", printable(state.out), fmt::join(paths, ", "))});
  const auto add = [&](std::string_view name, const Cost& cost) {
    lines.push_back({fmt::format("  {:<11}{}", name, cost_summary(cost))});
  };
  for (const auto role : {kPlanner, kSpecialist, kEvaluator, kReporter}) {
    if (const auto cost = state.costs.find(role); cost != state.costs.end()) add(role, cost->second);
  }
  add("total", state.total());
  return lines;
}

View::View() : live_(::isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

void View::show(const State& state, const TaskEvent& event) {
  if (!live_) {
    if (const auto line = plain_line(state, event); !line.empty()) console::err_line(line);
    return;
  }
  if (const auto* remark = std::get_if<Remark>(&event)) {
    wipe_frame();
    draw(painted({line_of(*remark)}));
  }
  if (drawing_.running() == 0) drawing_.spawn(draw_soon(&state));
}

void View::close(const State& state) {
  if (!live_) return;
  drawing_.cancel();
  wipe_frame();
  draw(painted(tree_of(state)));
}

Task<> View::draw_soon(const State* state) {
  co_await sleep_for(kFrameTime);
  replace_frame(fitted(tree_of(*state)));
}

void View::replace_frame(const std::vector<Line>& lines) {
  wipe_frame();
  // With wrapping off, each line takes one row however wide it is.
  draw(fmt::format("\x1b[?7l{}\x1b[?7h", painted(lines)));
  frame_lines_ = lines.size();
}

void View::wipe_frame() {
  // Row by row: some terminals save a screen that is cleared from its top.
  std::string bytes = "\r\x1b[K";
  for (; frame_lines_ > 0; --frame_lines_) bytes += "\x1b[A\x1b[K";
  draw(bytes);
}

}  // namespace foregone::tasks
