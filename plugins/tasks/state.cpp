#include "state.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace foregone::tasks {
namespace {

/// What each event does to a task.
struct Change {
  State& state;
  const std::string& at;

  void operator()(const TaskStarted& started) const {
    static_cast<TaskStarted&>(state) = started;
    state.created = at;
  }
  void operator()(const TaskResumed& /*resumed*/) const {
    state.halt(Status::running);
    state.error.clear();
  }
  void operator()(const RoleStarted& started) const {
    state.role = started.role;
    state.sessions.push_back(started.session);
  }
  void operator()(const Planned& planned) const {
    state.role = kSpecialist;
    auto& next = state.rounds.emplace_back();
    for (const auto& assignment : planned.subtasks) next.subtasks.push_back({assignment});
  }
  void operator()(const SubtaskStarted& started) const {
    auto& subtask = round().at(started.index);
    subtask.outcome.progress = Progress::running;
    subtask.session = started.session;
    state.sessions.push_back(started.session);
  }
  void operator()(const SubtaskStep& step) const { round().at(step.index).step = step.text; }
  void operator()(const SubtaskFinished& finished) const {
    round().at(finished.index).outcome = finished.outcome;
  }
  void operator()(const Spent& spent) const {
    state.costs[spent.role] += spent.cost;
    if (spent.index) round().at(*spent.index).cost += spent.cost;
  }
  void operator()(const Remark& /*remark*/) const {}
  void operator()(const Judgement& verdict) const { round().verdict = verdict; }
  void operator()(const Reported& reported) const { state.report = reported.text; }
  void operator()(const TaskEnded& ended) const {
    state.halt(ended.status);
    state.error = ended.error;
    std::ranges::copy(ended.delivered, std::back_inserter(state.delivered));
  }

  [[nodiscard]] Round& round() const { return state.rounds.at(state.rounds.size() - 1); }
};

/// All that a Specialist is given of the subtasks that it depends on: the files and the result of each.
using Inputs = std::multiset<std::pair<std::vector<Artifact>, std::string>>;

Inputs inputs_of(const Round& round, const Subtask& subtask) {
  Inputs inputs;
  for (const auto index : subtask.depends_on) {
    const auto& outcome = round.at(index).outcome;
    inputs.emplace(outcome.files, outcome.result);
  }
  return inputs;
}

}  // namespace

const Subtask& Round::at(std::int64_t index) const {
  return subtasks.at(std::ranges::find(subtasks, index, &Subtask::index) - subtasks.begin());
}

Subtask& Round::at(std::int64_t index) {
  return subtasks.at(std::ranges::find(subtasks, index, &Subtask::index) - subtasks.begin());
}

std::vector<const Subtask*> Round::latest_first() const {
  const auto depth = depths(std::vector<Assignment>(subtasks.begin(), subtasks.end()));
  std::multimap<int, const Subtask*, std::greater<>> sorted;
  for (const auto& subtask : subtasks) sorted.emplace(depth.at(subtask.index), &subtask);
  std::vector<const Subtask*> order;
  for (const auto& entry : sorted) order.push_back(entry.second);
  return order;
}

void State::apply(const Record& record) {
  ++events;
  std::visit(Change{*this, record.at}, record.event);
}

void State::halt(Status as) {
  status = as;
  if (rounds.empty()) return;
  for (auto& subtask : rounds.back().subtasks) {
    if (!subtask.has_ended()) subtask.outcome.progress = Progress::waiting;
  }
}

Cost State::total() const {
  Cost sum;
  for (const auto& entry : costs) sum += entry.second;
  return sum;
}

std::optional<Outcome> earlier_outcome(const State& state, const Subtask& subtask) {
  const auto inputs = inputs_of(state.rounds.back(), subtask);
  for (const auto& round : std::span(state.rounds).first(state.rounds.size() - 1)) {
    for (const auto& before : round.subtasks) {
      if (before.outcome.progress != Progress::done || before.instruction != subtask.instruction ||
          before.artifacts != subtask.artifacts || inputs_of(round, before) != inputs)
        continue;
      auto outcome = before.outcome;
      outcome.kept = true;
      return outcome;
    }
  }
  return std::nullopt;
}

std::optional<Judgement> foregone_verdict(const Round& round) {
  std::vector<std::string> faults;
  for (const auto& subtask : round.subtasks) {
    if (subtask.outcome.progress == Progress::failed)
      faults.push_back(fmt::format("Subtask {} failed: {}", subtask.index, subtask.outcome.error));
  }
  if (faults.empty()) return std::nullopt;
  return Judgement{.feedback = fmt::to_string(fmt::join(faults, "\n")), .zero_model = true};
}

}  // namespace foregone::tasks
