// A task as a pure function of its events.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "event.hpp"

namespace foregone::tasks {

struct Subtask : Assignment {
  Outcome outcome;
  std::string session;
  std::string step;
  Cost cost;

  [[nodiscard]] bool has_ended() const { return outcome.progress > Progress::running; }
};

struct Round {
  std::vector<Subtask> subtasks;
  std::optional<Judgement> verdict;

  [[nodiscard]] const Subtask& at(std::int64_t index) const;
  Subtask& at(std::int64_t index);
  /// Each before those that it depends on, so that a revised file takes its name before the original does.
  [[nodiscard]] std::vector<const Subtask*> latest_first() const;
};

struct State : TaskStarted {
  std::string created;
  Status status = Status::running;
  std::string role;
  std::vector<Round> rounds;
  std::map<std::string, Cost, std::less<>> costs;  ///< By role.
  std::vector<std::string> sessions;
  std::optional<std::string> report;
  std::vector<Delivery> delivered;
  std::string error;
  std::int64_t events = 0;

  void apply(const Record& record);
  /// The process that ran it has stopped: the subtasks that were running wait again.
  void halt(Status as);
  [[nodiscard]] bool is_over() const { return status == Status::passed || status == Status::failed; }
  [[nodiscard]] Cost total() const;
};

/// A task in a list.
struct Summary {
  std::string id;
  std::string goal;  ///< Its start, on one line.
  std::string workspace;
  std::string status;
  std::string created;
};

/// The outcome of the same work on the same inputs in an earlier round, if that was done. `subtask` is of the
/// last round, and those that it depends on have ended.
std::optional<Outcome> earlier_outcome(const State& state, const Subtask& subtask);

/// The failing verdict that the subtasks' own failures make certain, if there are any.
std::optional<Judgement> foregone_verdict(const Round& round);

}  // namespace foregone::tasks
