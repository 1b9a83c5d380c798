// All that can happen to a task.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/session/cost.hpp"
#include "plan.hpp"

namespace foregone::tasks {

// The roles. Each is also the config key of its model.
inline constexpr std::string_view kPlanner = "planner", kSpecialist = "specialist", kEvaluator = "evaluator",
                                  kReporter = "reporter";

enum class Status : std::uint8_t { running, passed, failed, interrupted, error };
enum class Progress : std::uint8_t { waiting, running, done, failed, skipped };

struct Artifact {
  std::string name;
  std::int64_t bytes = 0;
  std::string sha256;
  bool executable = false;

  auto operator<=>(const Artifact&) const = default;
};

struct Outcome {
  Progress progress = Progress::waiting;
  std::string result;
  std::string error;
  bool zero_model = false;
  bool kept = false;  ///< From an earlier round.
  std::vector<Artifact> files;
};

struct Delivery {
  std::string name;
  std::string path;  ///< From the folder that it was put in.
  std::optional<std::int64_t> index;
};

struct TaskStarted {
  std::string id;
  std::string goal;
  std::string workspace;
  std::string out;
  std::string model;         ///< That of its order, or else of `-m` at the start.
  bool keeps_model = false;  ///< Its order chose the model, so no `-m` replaces it.
  bool redirected = false;   ///< `--base-url` covered it, so the task must not go on against the provider.
  bool allow_fetch = false;
};

struct TaskResumed {};

/// The Planner, the Evaluator or the Reporter is asked.
struct RoleStarted {
  std::string role;
  std::string session;
};

/// A round begins. An `index` below is that of a subtask in the latest round.
struct Planned {
  std::int64_t round;
  std::vector<Assignment> subtasks;
};

struct SubtaskStarted {
  std::int64_t index;
  std::string session;
};

struct SubtaskStep {
  std::int64_t index;
  std::string text;
  bool no_model;
};

struct SubtaskFinished {
  std::int64_t index;
  Outcome outcome;
};

struct Spent {
  std::string role;
  Cost cost;
  std::optional<std::int64_t> index;
};

/// A word for the user.
struct Remark {
  std::string text;
};

struct Reported {
  std::string text;
};

struct TaskEnded {
  Status status;
  std::string error;
  std::vector<Delivery> delivered;
};

using TaskEvent = std::variant<TaskStarted, TaskResumed, RoleStarted, Planned, SubtaskStarted, SubtaskStep,
                               SubtaskFinished, Spent, Remark, Judgement, Reported, TaskEnded>;

/// An event in its place in a task's journal.
struct Record {
  std::int64_t position;
  std::string at;
  TaskEvent event;
};

}  // namespace foregone::tasks
