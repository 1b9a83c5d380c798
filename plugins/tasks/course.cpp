#include "course.hpp"

#include <algorithm>

#include "briefs.hpp"
#include "host/base/file.hpp"
#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "specialist.hpp"

namespace foregone::tasks {
namespace {

constexpr std::string_view kReportName = "report.md";
constexpr std::size_t kLongestReason = 500;
constexpr std::size_t kLongestTitle = 200;
constexpr double kFullScore = 100;

/// The Planner, the Evaluator or the Reporter: an agent with no tools, in a new session.
class Consultant {
 public:
  Consultant(const Crew& crew, std::string_view role, std::string instructions)
      : role_(role), agent_(crew.host, instructed(crew.options_for(role), std::move(instructions))) {
    crew.journal.log(RoleStarted{std::string(role), agent_.id()});
  }

  Task<TurnResult> ask(std::string prompt, Answerer answerer = Answerer::model) {
    auto turn = co_await agent_.turn(std::move(prompt), answerer);
    throw_if_fatal(turn);
    if (turn.end != TurnResult::End::answered) throw Error("the {} failed: {}", role_, turn.error);
    co_return turn;
  }

  /// What `parse` makes of the reply, or of one more that is asked for with the reason.
  template <class T>
  Task<T> checked(std::string reply, Result<T> (*parse)(std::string_view)) {
    auto parsed = parse(reply);
    if (parsed) co_return std::move(*parsed);
    const auto reason = one_line(parsed.error(), kLongestReason);
    agent_.emit(Notice{fmt::format("the {}'s reply is refused: {}", role_, reason)});
    const auto again =
        co_await ask(fmt::format("That reply is refused: {}. Send it again, corrected.", reason));
    parsed = parse(again.text);
    if (parsed) co_return std::move(*parsed);
    throw Error("the {}'s reply was refused twice: {}", role_, one_line(parsed.error(), kLongestReason));
  }

 private:
  static AgentOptions instructed(AgentOptions options, std::string instructions) {
    options.instructions = std::move(instructions);
    return options;
  }

  std::string_view role_;
  Agent agent_;
};

class Course {
 public:
  explicit Course(Crew crew) : crew_(crew), journal_(crew.journal), state_(crew.state()) {}

  Task<> run() {
    while (!state_.report) co_await next_stage();
    std::vector<Delivery> delivered;
    co_await offload([&] { delivered = deliver(); });
    const auto& verdict = *state_.rounds.back().verdict;
    journal_.log(TaskEnded{verdict.passed ? Status::passed : Status::failed,
                           verdict.passed ? "" : failure_of(verdict), std::move(delivered)});
  }

 private:
  Task<> next_stage() {
    if (state_.rounds.empty()) return plan();
    const auto& round = state_.rounds.back();
    if (!std::ranges::all_of(round.subtasks, &Subtask::has_ended)) return work();
    if (!round.verdict) return judge();
    const bool may_replan = std::ssize(state_.rounds) <= crew_.setting("maxReplanRounds");
    return !round.verdict->passed && may_replan ? plan() : report();
  }

  Task<> plan() {
    Consultant planner(crew_, kPlanner, planner_instructions(state_));
    TurnResult turn;
    if (state_.rounds.empty()) {
      turn = co_await planner.ask(state_.goal, Answerer::anyone);
      if (turn.zero_model) co_return settle_at_once(turn.text);
    } else {
      turn = co_await planner.ask(co_await read_dossier());
    }
    begin_round(co_await planner.checked(turn.text, parse_plan));
  }

  /// The fast path has answered the goal.
  void settle_at_once(const std::string& answer) {
    begin_round({{.index = 1, .title = one_line(state_.goal, kLongestTitle), .instruction = state_.goal}});
    journal_.log(SubtaskFinished{1, {.progress = Progress::done, .result = answer, .zero_model = true}});
    journal_.log(Judgement{.passed = true, .score = kFullScore, .zero_model = true});
    journal_.log(Reported{answer});
  }

  void begin_round(std::vector<Assignment> plan) {
    journal_.log(Planned{std::ssize(state_.rounds) + 1, std::move(plan)});
  }

  Task<> work() {
    TaskGroup group;
    for (const auto& subtask : state_.rounds.back().subtasks) {
      if (!subtask.has_ended()) group.spawn(settle(subtask));
    }
    if (!co_await group.join()) throw_cancellation();
  }

  Task<> settle(const Subtask& subtask) {
    auto outcome = co_await outcome_of(subtask);
    journal_.log(SubtaskFinished{subtask.index, std::move(outcome)});
    one_ended_.notify();
  }

  Task<Outcome> outcome_of(const Subtask& subtask) {
    for (const auto index : subtask.depends_on) {
      const auto& needed = state_.rounds.back().at(index);
      while (!needed.has_ended()) co_await one_ended_.wait();
      if (needed.outcome.progress != Progress::done)
        co_return Outcome{Progress::skipped, "", fmt::format("it depends on subtask {}", index)};
    }
    if (auto kept = earlier_outcome(state_, subtask)) co_return std::move(*kept);
    while (at_work_ >= crew_.setting("parallel")) co_await one_ended_.wait();
    ++at_work_;
    auto outcome = co_await run_specialist(crew_, subtask);
    --at_work_;
    co_return outcome;
  }

  Task<> judge() {
    auto verdict = foregone_verdict(state_.rounds.back());
    if (!verdict) {
      Consultant evaluator(crew_, kEvaluator, evaluator_instructions());
      const auto turn = co_await evaluator.ask(co_await read_dossier());
      verdict = co_await evaluator.checked(turn.text, parse_judgement);
    }
    journal_.log(*verdict);
  }

  Task<> report() {
    Consultant reporter(crew_, kReporter, reporter_instructions());
    const auto turn = co_await reporter.ask(co_await read_dossier());
    auto text = co_await reporter.checked<std::string>(turn.text, [](std::string_view reply) {
      return trim(reply).empty() ? Result<std::string>(failure("it is empty")) : std::string(reply);
    });
    // Whatever the Reporter says, a reader of the report alone learns of the failure.
    if (const auto& verdict = *state_.rounds.back().verdict; !verdict.passed)
      text = fmt::format("> Warning: {}\n\n{}", failure_of(verdict), text);
    journal_.log(Reported{std::move(text)});
  }

  [[nodiscard]] std::string failure_of(const Judgement& verdict) const {
    return fmt::format("the task did not pass in {}: {}", counted(state_.rounds.size(), "round"),
                       one_line(verdict.feedback, kLongestReason));
  }

  Task<std::string> read_dossier() const {
    std::string text;
    co_await offload([&] { text = dossier(state_, crew_.shelf()); });
    co_return text;
  }

  [[nodiscard]] std::vector<Delivery> deliver() const {
    const auto& round = state_.rounds.back();
    const Delivery report{std::string(kReportName), place_file(state_.out, kReportName, *state_.report)};
    auto delivered = crew_.shelf().hand_out(round.latest_first(), state_.out);
    delivered.insert(delivered.begin(), report);
    // After a failure they may hold work that was never declared.
    if (!round.verdict->passed) return delivered;
    if (const auto removed = remove_tree(journal_.folder() / "work"); !removed)
      log::warn("{}", removed.error());
    return delivered;
  }

  Crew crew_;
  Journal& journal_;
  const State& state_;
  std::int64_t at_work_ = 0;
  Wakeup one_ended_;
};

ExitCode end_early(Journal& journal, const std::exception& error) {
  const bool cancelled = is_cancellation(error);
  journal.log(cancelled ? TaskEnded{Status::interrupted, "interrupted"}
                        : TaskEnded{Status::error, valid_utf8(error.what())});
  if (cancelled) return ExitCode::interrupted;
  return dynamic_cast<const UsageError*>(&error) != nullptr ? ExitCode::usage : ExitCode::failed;
}

}  // namespace

Task<ExitCode> run_course(Crew crew) {
  try {
    Course course(crew);
    if (!crew.state().is_over()) co_await course.run();
  } catch (const std::exception& error) {
    co_return end_early(crew.journal, error);
  }
  co_return crew.state().status == Status::passed ? ExitCode::done : ExitCode::failed;
}

}  // namespace foregone::tasks
