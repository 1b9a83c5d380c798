#include "results.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "host/base/embedded.hpp"
#include "host/base/text.hpp"
#include "host/schema/schema.hpp"

namespace foregone::ab {
namespace {

constexpr std::string_view kSchema = "foregone-ab/v1";
constexpr std::array<std::string_view, 4> kOutcomes{"passed", "failed", "error", "interrupted"};

json::object run_json(const Run& run) {
  return {{"task", run.slot.task},
          {"repeat", run.slot.repeat},
          {"reuse", run.slot.reuse},
          {"outcome", outcome_name(run.outcome)},
          {"note", run.note},
          {"requests", run.requests},
          {"input", run.usage.input},
          {"cached", run.usage.cached},
          {"output", run.usage.output},
          {"milliseconds", run.milliseconds},
          {"valid_banks", run.valid_banks},
          {"refused_banks", run.refused_banks},
          {"substitutions", run.substitutions}};
}

Run read_run(const json::object& fields) {
  const auto count = [&](std::string_view key) { return integer_at(fields, key).value_or(0); };
  return {.slot = {std::string(text_at(fields, "task")), count("repeat"), flag_at(fields, "reuse")},
          .outcome = static_cast<Outcome>(std::ranges::find(kOutcomes, text_at(fields, "outcome")) -
                                          kOutcomes.begin()),
          .note = std::string(text_at(fields, "note")),
          .requests = count("requests"),
          .usage = {count("input"), count("cached"), count("output")},
          .milliseconds = count("milliseconds"),
          .valid_banks = count("valid_banks"),
          .refused_banks = count("refused_banks"),
          .substitutions = count("substitutions")};
}

}  // namespace

std::string_view outcome_name(Outcome outcome) {
  return kOutcomes.at(static_cast<std::size_t>(outcome));
}

std::vector<Slot> slots_left(const Results& results) {
  std::set<Slot> finished;
  std::set<Slot> troubled;
  for (const auto& run : results.runs) {
    if (run.finished()) finished.insert(run.slot);
    if (run.outcome == Outcome::error) troubled.insert(run.slot);
  }
  std::vector<Slot> slots;
  for (std::int64_t repeat = 1; repeat <= results.repeats; ++repeat) {
    bool first = repeat % 2 == 0;
    for (const auto& task : results.tasks) {
      slots.push_back({task, repeat, first});
      first = !first;
      slots.push_back({task, repeat, first});
    }
  }
  std::vector<Slot> left;
  for (const bool is_troubled : {false, true}) {
    for (const auto& slot : slots) {
      if (!finished.contains(slot) && troubled.contains(slot) == is_troubled) left.push_back(slot);
    }
  }
  return left;
}

json::object results_json(const Results& results) {
  json::object fields{{"schema", kSchema},
                      {"suite", valid_utf8(results.suite)},
                      {"suite_sha256", results.suite_digest},
                      {"model", valid_utf8(results.model)},
                      {"settings_sha256", results.settings_digest},
                      {"tasks", json::array(results.tasks.begin(), results.tasks.end())},
                      {"repeats", results.repeats}};
  if (const auto& prices = results.prices) {
    fields["prices"] =
        json::object{{"fresh", prices->fresh}, {"cached", prices->cached}, {"output", prices->output}};
  }
  auto& runs = fields["runs"].emplace_array();
  for (const auto& run : results.runs) runs.emplace_back(run_json(run));
  return fields;
}

Result<Results> parse_results(std::string_view text) {
  const auto fields = parse_json_object(without_bom(text));
  if (!fields) return std::unexpected(fields.error());
  if (text_at(*fields, "schema") != kSchema) return failure("its format is not {}", kSchema);
  const auto verdict = Schema(std::string(embedded("schemas/ab-results.json"))).check(without_bom(text));
  if (!verdict.valid()) return std::unexpected(verdict.reason);

  Results results{.suite = std::string(text_at(*fields, "suite")),
                  .suite_digest = std::string(text_at(*fields, "suite_sha256")),
                  .model = std::string(text_at(*fields, "model")),
                  .settings_digest = std::string(text_at(*fields, "settings_sha256")),
                  .tasks = texts_at(*fields, "tasks"),
                  .repeats = integer_at(*fields, "repeats").value_or(1)};
  if (fields->contains("prices")) {
    const auto price = [&](std::string_view key) {
      return number_at(object_at(*fields, "prices"), key).value_or(0);
    };
    results.prices = {price("fresh"), price("cached"), price("output")};
  }
  for (const auto& run : array_at(*fields, "runs")) results.runs.push_back(read_run(run.as_object()));
  return results;
}

}  // namespace foregone::ab
