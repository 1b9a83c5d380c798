#include "formats.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "host/base/json.hpp"

namespace foregone::tasks {
namespace {

constexpr auto kStatuses =
    std::to_array<std::string_view>({"running", "passed", "failed", "interrupted", "error"});
constexpr auto kProgresses =
    std::to_array<std::string_view>({"waiting", "running", "done", "failed", "skipped"});
constexpr std::string_view kKept = "kept";

std::string string_at(const json::object& fields, std::string_view key) {
  return std::string(text_at(fields, key));
}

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

Artifact artifact_from(const json::object& fields) {
  return {string_at(fields, "name"), integer_at(fields, "bytes").value_or(0), string_at(fields, "sha256"),
          flag_at(fields, "executable")};
}

Delivery delivery_from(const json::object& fields) {
  return {string_at(fields, "name"), string_at(fields, "path"), integer_at(fields, "index")};
}

template <class T>
std::vector<T> list_at(const json::object& fields, std::string_view key, T (*from)(const json::object&)) {
  std::vector<T> all;
  for (const auto& one : array_at(fields, key)) all.push_back(from(one.as_object()));
  return all;
}

Outcome outcome_from(const json::object& fields) {
  const auto labels = texts_at(fields, "labels");
  return {.progress = status_in<Progress>(fields, kProgresses),
          .result = string_at(fields, "result"),
          .error = string_at(fields, "error"),
          .zero_model = std::ranges::count(labels, AssistantMessage::kZeroModel) > 0,
          .kept = std::ranges::count(labels, kKept) > 0,
          .files = list_at(fields, "files", artifact_from)};
}

TaskEvent event_from(const json::object& fields) {
  const auto text = [&](std::string_view key) { return string_at(fields, key); };
  const auto type = text_at(fields, "type");
  const auto index = integer_at(fields, "index");
  if (type == "task_started") {
    return TaskStarted{.id = text("task"),
                       .goal = text("goal"),
                       .workspace = text("workspace"),
                       .out = text("out"),
                       .model = text("model"),
                       .keeps_model = flag_at(fields, "keeps_model"),
                       .redirected = flag_at(fields, "redirected"),
                       .allow_fetch = flag_at(fields, "allow_fetch")};
  }
  if (type == "task_resumed") return TaskResumed{};
  if (type == "role_started") return RoleStarted{text("role"), text("session")};
  if (type == "planned")
    return Planned{integer_at(fields, "round").value_or(0), list_at(fields, "subtasks", assignment_from)};
  if (type == "subtask_started" && index) return SubtaskStarted{*index, text("session")};
  if (type == "subtask_step" && index) return SubtaskStep{*index, text("text"), flag_at(fields, "no_model")};
  if (type == "subtask_finished" && index) return SubtaskFinished{*index, outcome_from(fields)};
  if (type == "usage") return Spent{text("role"), cost_from(object_at(fields, "usage")), index};
  if (type == "notice") return Remark{text("text")};
  if (type == "verdict") return judgement_from(fields);
  if (type == "reported") return Reported{text("text")};
  if (type == "task_ended") {
    return TaskEnded{status_in<Status>(fields, kStatuses), text("error"),
                     list_at(fields, "delivered", delivery_from)};
  }
  throw Error("a task's stored event of the type \"{}\" is damaged", type);
}

using tasks::to_json;

template <class T>
json::array list_json(const std::vector<T>& values, json::object (*one_json)(const T&)) {
  json::array all;
  for (const auto& value : values) all.emplace_back(one_json(value));
  return all;
}

json::object joined(json::object first, const json::object& second) {
  first.insert(second.begin(), second.end());
  return first;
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
          {"files", list_json(outcome.files, to_json)}};
}

json::object to_json(const Delivery& delivery) {
  json::object fields{{"name", delivery.name}, {"path", delivery.path}};
  if (delivery.index) fields["index"] = *delivery.index;
  return fields;
}

json::object to_json(const Subtask& subtask) {
  return joined(joined(to_json(static_cast<const Assignment&>(subtask)), to_json(subtask.outcome)),
                {{"session", subtask.session}, {"step", subtask.step}, {"usage", to_json(subtask.cost)}});
}

/// Each event's type, and its own members.
struct Members {
  using Typed = std::pair<std::string_view, json::object>;

  Typed operator()(const TaskStarted& task) const {
    json::object fields{{"task", task.id},
                        {"goal", task.goal},
                        {"workspace", task.workspace},
                        {"out", task.out},
                        {"allow_fetch", task.allow_fetch},
                        {"model", task.model},
                        {"redirected", task.redirected}};
    if (task.keeps_model) fields["keeps_model"] = true;
    return {"task_started", std::move(fields)};
  }
  Typed operator()(const TaskResumed& /*resumed*/) const { return {"task_resumed", {}}; }
  Typed operator()(const RoleStarted& started) const {
    return {"role_started", {{"role", started.role}, {"session", started.session}}};
  }
  Typed operator()(const Planned& planned) const {
    return {"planned", {{"round", planned.round}, {"subtasks", list_json(planned.subtasks, to_json)}}};
  }
  Typed operator()(const SubtaskStarted& started) const {
    return {"subtask_started", {{"index", started.index}, {"session", started.session}}};
  }
  Typed operator()(const SubtaskStep& step) const {
    return {"subtask_step", {{"index", step.index}, {"text", step.text}, {"no_model", step.no_model}}};
  }
  Typed operator()(const SubtaskFinished& finished) const {
    return {"subtask_finished", joined(to_json(finished.outcome), {{"index", finished.index}})};
  }
  Typed operator()(const Spent& spent) const {
    json::object fields{{"role", spent.role}, {"usage", to_json(spent.cost)}};
    if (spent.index) fields["index"] = *spent.index;
    return {"usage", std::move(fields)};
  }
  Typed operator()(const Remark& remark) const { return {"notice", {{"text", remark.text}}}; }
  Typed operator()(const Judgement& verdict) const { return {"verdict", to_json(verdict)}; }
  Typed operator()(const Reported& reported) const { return {"reported", {{"text", reported.text}}}; }
  Typed operator()(const TaskEnded& ended) const {
    return {"task_ended",
            {{"status", name_of(ended.status)},
             {"error", ended.error},
             {"delivered", list_json(ended.delivered, to_json)}}};
  }
};

}  // namespace

std::string_view name_of(Status status) {
  return kStatuses.at(std::to_underlying(status));
}

std::string_view name_of(Progress progress) {
  return kProgresses.at(std::to_underlying(progress));
}

std::string record_json(const Record& record) {
  const auto [type, members] = std::visit(Members{}, record.event);
  return json_text(joined({{"type", type}, {"position", record.position}, {"at", record.at}}, members));
}

Record parse_record(std::string_view json) {
  const auto fields = or_throw(parse_json_object(json));
  return {integer_at(fields, "position").value_or(0), string_at(fields, "at"), event_from(fields)};
}

std::string state_json(const State& state) {
  json::array rounds;
  for (const auto& round : state.rounds) {
    json::object fields{{"round", rounds.size() + 1}, {"subtasks", list_json(round.subtasks, to_json)}};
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
                      {"delivered", list_json(state.delivered, to_json)},
                      {"error", state.error}};
  if (state.status == Status::running && !state.role.empty()) fields["role"] = state.role;
  return json_text(fields);
}

std::string summary_json(const Summary& summary) {
  return json_text(json::object{{"id", summary.id},
                                {"goal", summary.goal},
                                {"workspace", summary.workspace},
                                {"status", summary.status},
                                {"created", summary.created}});
}

}  // namespace foregone::tasks
