// A task as a pure function of its events, which `schemas/task-event.json` describes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/json.hpp"
#include "host/session/cost.hpp"
#include "plan.hpp"

namespace foregone::tasks {

// The roles. Each is also the config key of its model.
inline constexpr std::string_view kPlanner = "planner", kSpecialist = "specialist", kEvaluator = "evaluator",
                                  kReporter = "reporter";

enum class Status : std::uint8_t { running, passed, failed, interrupted, error };
enum class Progress : std::uint8_t { waiting, running, done, failed, skipped };
std::string_view name_of(Status status);
std::string_view name_of(Progress progress);

struct Artifact {
  std::string name;
  std::int64_t bytes = 0;
  std::string sha256;
  bool executable = false;
};

struct Outcome {
  Progress progress = Progress::waiting;
  std::string result;
  std::string error;
  bool zero_model = false;
  bool kept = false;  ///< From an earlier round.
  std::vector<Artifact> files;
};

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
  /// Each before those that it depends on, so that a revised file takes its name before the original does.
  [[nodiscard]] std::vector<const Subtask*> latest_first() const;
};

struct Delivery {
  std::string name;
  std::string path;  ///< From the folder that it was put in.
  std::optional<std::int64_t> index;
};

struct State {
  std::string id;
  std::string goal;
  std::string workspace;
  std::string out;
  std::string model;        ///< That of `-m` at the start.
  bool redirected = false;  ///< `--base-url` covered it, so the task must not go on against the provider.
  std::string created;
  bool allow_fetch = false;

  Status status = Status::running;
  std::string role;
  std::vector<Round> rounds;
  std::map<std::string, Cost, std::less<>> costs;  ///< By role.
  std::vector<std::string> sessions;
  std::optional<std::string> report;
  std::vector<Delivery> delivered;
  std::string error;
  std::int64_t events = 0;

  void apply(const json::object& event);
  /// The process that ran it has stopped: the subtasks that were running wait again.
  void halt(Status as);
  [[nodiscard]] bool is_over() const { return status == Status::passed || status == Status::failed; }
  [[nodiscard]] Cost total() const;
};

/// The outcome of the same work on the same inputs in an earlier round, if that was done. `subtask` is of the
/// last round, and those that it depends on have ended.
std::optional<Outcome> earlier_outcome(const State& state, const Subtask& subtask);

/// The failing verdict that the subtasks' own failures make certain, if there are any.
std::optional<Judgement> foregone_verdict(const Round& round);

json::object to_json(const Cost& cost);
json::object to_json(const Artifact& artifact);
json::object to_json(const Outcome& outcome);
json::object to_json(const Delivery& delivery);
json::object to_json(const Subtask& subtask);
/// As `schemas/task.json`.
json::object to_json(const State& state);

template <class T>
json::array to_json(const std::vector<T>& values) {
  json::array all;
  for (const auto& value : values) all.emplace_back(to_json(value));
  return all;
}

}  // namespace foregone::tasks
