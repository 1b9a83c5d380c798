#include "state.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace foregone::tasks {
namespace {

constexpr auto kStatuses =
    std::to_array<std::string_view>({"running", "passed", "failed", "interrupted", "error"});
constexpr auto kProgresses =
    std::to_array<std::string_view>({"waiting", "running", "done", "failed", "skipped"});
constexpr std::string_view kKept = "kept";

template <class Enum>
Enum status_in(const json::object& event, std::span<const std::string_view> names) {
  return static_cast<Enum>(std::ranges::find(names, text_at(event, "status")) - names.begin());
}

Cost cost_from(const json::object& fields) {
  const auto count = [&](std::string_view key) { return integer_at(fields, key).value_or(0); };
  return {{count("input"), count("cached"), count("output")},
          static_cast<int>(count("model_requests")),
          static_cast<int>(count("substitutions"))};
}

Outcome outcome_from(const json::object& event) {
  const auto labels = texts_at(event, "labels");
  Outcome outcome{status_in<Progress>(event, kProgresses), std::string(text_at(event, "result")),
                  std::string(text_at(event, "error")),
                  std::ranges::count(labels, AssistantMessage::kZeroModel) > 0,
                  std::ranges::count(labels, kKept) > 0};
  for (const auto& one : array_at(event, "files")) {
    const auto& file = one.as_object();
    outcome.files.push_back({std::string(text_at(file, "name")), integer_at(file, "bytes").value_or(0),
                             std::string(text_at(file, "sha256")), flag_at(file, "executable")});
  }
  return outcome;
}

void apply_to_subtask(Subtask& subtask, const json::object& event) {
  const auto type = text_at(event, "type");
  if (type == "subtask_started") {
    subtask.outcome.progress = Progress::running;
    subtask.session = text_at(event, "session");
  } else if (type == "subtask_step") {
    subtask.step = text_at(event, "text");
  } else if (type == "subtask_finished") {
    subtask.outcome = outcome_from(event);
  } else if (type == "usage") {
    subtask.cost += cost_from(object_at(event, "usage"));
  }
}

void apply_start(State& state, const json::object& event) {
  state.id = text_at(event, "task");
  state.goal = text_at(event, "goal");
  state.workspace = text_at(event, "workspace");
  state.out = text_at(event, "out");
  state.model = text_at(event, "model");
  state.redirected = flag_at(event, "redirected");
  state.created = text_at(event, "at");
  state.allow_fetch = flag_at(event, "allow_fetch");
}

void apply_end(State& state, const json::object& event) {
  state.halt(status_in<Status>(event, kStatuses));
  state.error = text_at(event, "error");
  for (const auto& one : array_at(event, "delivered")) {
    const auto& file = one.as_object();
    state.delivered.push_back(
        {std::string(text_at(file, "name")), std::string(text_at(file, "path")), integer_at(file, "index")});
  }
}

/// All that a Specialist is given of the subtasks that it depends on.
std::multiset<std::string> inputs_of(const Round& round, const Subtask& subtask) {
  std::multiset<std::string> inputs;
  for (const auto index : subtask.depends_on) {
    const auto& outcome = round.at(index).outcome;
    inputs.insert(json_text(to_json(outcome.files)) + outcome.result);
  }
  return inputs;
}

}  // namespace

std::string_view name_of(Status status) {
  return kStatuses.at(std::to_underlying(status));
}

std::string_view name_of(Progress progress) {
  return kProgresses.at(std::to_underlying(progress));
}

const Subtask& Round::at(std::int64_t index) const {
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

void State::apply(const json::object& event) {
  ++events;
  if (event.contains("session")) sessions.emplace_back(text_at(event, "session"));
  if (const auto index = integer_at(event, "index")) {
    for (auto& subtask : rounds.at(rounds.size() - 1).subtasks) {
      if (subtask.index == *index) apply_to_subtask(subtask, event);
    }
  }
  const auto type = text_at(event, "type");
  if (type == "task_started") {
    apply_start(*this, event);
  } else if (type == "task_resumed") {
    halt(Status::running);
    error.clear();
  } else if (type == "role_started") {
    role = text_at(event, "role");
  } else if (type == "planned") {
    role = kSpecialist;
    auto& round = rounds.emplace_back();
    for (const auto& one : array_at(event, "subtasks"))
      round.subtasks.push_back({assignment_from(one.as_object())});
  } else if (type == "usage") {
    costs[std::string(text_at(event, "role"))] += cost_from(object_at(event, "usage"));
  } else if (type == "verdict") {
    rounds.at(rounds.size() - 1).verdict = judgement_from(event);
  } else if (type == "reported") {
    report = text_at(event, "text");
  } else if (type == "task_ended") {
    apply_end(*this, event);
  }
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

json::object to_json(const Cost& cost) {
  return {{"input", cost.usage.input},
          {"cached", cost.usage.cached},
          {"output", cost.usage.output},
          {"model_requests", cost.model_requests},
          {"substitutions", cost.substitutions}};
}

json::object to_json(const Artifact& artifact) {
  return {{"name", artifact.name},
          {"bytes", artifact.bytes},
          {"sha256", artifact.sha256},
          {"executable", artifact.executable}};
}

json::object to_json(const Outcome& outcome) {
  json::array labels;
  if (outcome.zero_model) labels.emplace_back(AssistantMessage::kZeroModel);
  if (outcome.kept) labels.emplace_back(kKept);
  return {{"status", name_of(outcome.progress)},
          {"result", outcome.result},
          {"error", outcome.error},
          {"labels", labels},
          {"files", to_json(outcome.files)}};
}

json::object to_json(const Delivery& delivery) {
  json::object fields{{"name", delivery.name}, {"path", delivery.path}};
  if (delivery.index) fields["index"] = *delivery.index;
  return fields;
}

json::object to_json(const Subtask& subtask) {
  auto fields = to_json(static_cast<const Assignment&>(subtask));
  for (const auto& member : to_json(subtask.outcome)) fields[member.key()] = member.value();
  fields.insert({{"session", subtask.session}, {"step", subtask.step}, {"usage", to_json(subtask.cost)}});
  return fields;
}

json::object to_json(const State& state) {
  json::array rounds;
  for (const auto& round : state.rounds) {
    json::object fields{{"round", rounds.size() + 1}, {"subtasks", to_json(round.subtasks)}};
    if (round.verdict) fields["verdict"] = to_json(*round.verdict);
    rounds.emplace_back(std::move(fields));
  }
  json::object usage;
  for (const auto role : {kPlanner, kSpecialist, kEvaluator, kReporter}) usage[role] = to_json(Cost{});
  for (const auto& [role, cost] : state.costs) usage[role] = to_json(cost);
  usage["total"] = to_json(state.total());
  json::object fields{{"id", state.id},
                      {"goal", state.goal},
                      {"workspace", state.workspace},
                      {"status", name_of(state.status)},
                      {"created", state.created},
                      {"out", state.out},
                      {"events", state.events},
                      {"rounds", rounds},
                      {"usage", usage},
                      {"report", state.report.value_or("")},
                      {"delivered", to_json(state.delivered)},
                      {"error", state.error}};
  if (state.status == Status::running && !state.role.empty()) fields["role"] = state.role;
  return fields;
}

}  // namespace foregone::tasks
