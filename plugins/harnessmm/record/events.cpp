#include "events.hpp"

#include "../engine/json_equality.hpp"
#include "../engine/wording.hpp"
#include "host/base/hash.hpp"
#include "host/base/json_text.hpp"
#include "host/services/routine_engine.hpp"
#include "host/session/entry_json.hpp"
#include "views.hpp"

namespace foregone::harnessmm {
namespace {

using Kind = Decision::Kind;

Tally counter(std::string name) {
  return {Tally::kCounters, std::move(name)};
}

Tally cause(const Obstacle& obstacle) {
  return {Tally::kReasons, std::string(obstacle.reason)};
}

std::string detail_json(const Obstacle& obstacle) {
  return JsonObjectText().text("detail", obstacle.detail).finish();
}

JsonObjectText bank_fields(const Standing& standing) {
  JsonObjectText fields;
  fields.text("bank_sha256", sha256(standing.written.text)).text("form", form_name(standing.written.form));
  return fields;
}

JsonObjectText action_fields(const Standing& standing, const Action& action,
                             const AssistantMessage* message) {
  JsonObjectText fields;
  fields.text("bank_sha256", sha256(standing.written.text)).text("candidate_id", action.id);
  fields.text("call_id", message != nullptr && !message->calls.empty() ? message->calls.front().id : "");
  fields.text("exact_native_tool", action.tool);
  return fields;
}

JsonObjectText& add_candidates(JsonObjectText& fields, const Bank& bank, const Decision& decision) {
  std::vector<std::string> eligible;
  std::vector<std::string> rejected;
  for (const auto node : decision.eligible) eligible.push_back(json_quoted(bank.id_of(node)));
  for (const auto& [node, obstacle] : decision.rejected) {
    rejected.push_back(
        JsonObjectText().text("candidate_id", bank.id_of(node)).text("reason", obstacle.reason).finish());
  }
  return fields.raw("eligible", json_array(eligible)).raw("rejected", json_array(rejected));
}

ReuseEvent refusal(const Standing& standing) {
  const auto& obstacle = standing.decision.obstacle;
  const bool invalid = obstacle.reason == reason::kInvalidBank;
  auto fields = bank_fields(standing);
  fields.text("reason", obstacle.reason);
  if (!invalid) {
    Decision none;
    for (const auto node : standing.bank().successors(kRoot)) none.rejected.push_back({node, obstacle});
    add_candidates(fields, standing.bank(), none);
  }
  return {.key = "refused",
          .kind = invalid ? kind::kInvalid : kind::kPreAdmission,
          .fields = fields.finish(),
          .content = detail_json(obstacle),
          .summary = obstacle.detail,
          .tallies = {counter(invalid ? "invalidBanks" : "banksRejected"), cause(obstacle)}};
}

ReuseEvent authored(const Standing& standing, const Catalogue& tools) {
  const auto& bank = standing.bank();
  std::vector<std::string> actions;
  for (const auto& action : bank.actions) {
    JsonObjectText out;
    out.text("candidate_id", action.id)
        .text("predecessor_id", bank.id_of(action.after))
        .text("tool", action.tool);
    actions.push_back(out.raw("arguments", action.arguments).raw("guard", guard_json(action.guard)).finish());
  }
  return {.key = "authored",
          .kind = kind::kAuthored,
          .fields = bank_fields(standing).finish(),
          .content = JsonObjectText().raw("actions", json_array(actions)).finish(),
          .summary = describe_root(standing, tools),
          .tallies = {counter("banksAuthored")}};
}

ReuseEvent pre_admission(const Standing& standing) {
  const auto& decision = standing.decision;
  JsonObjectText fields;
  return {
      .key = fmt::format("weighed {}", standing.bank().id_of(standing.last())),
      .kind = kind::kPreAdmission,
      .fields = add_candidates(fields, standing.bank(), decision).finish(),
      .summary = fmt::format("{} eligible, {} rejected", decision.eligible.size(), decision.rejected.size())};
}

ReuseEvent deferral(const Obstacle& obstacle) {
  return {.key = "deferred",
          .kind = kind::kDefer,
          .fields = JsonObjectText().text("reason", obstacle.reason).finish(),
          .content = detail_json(obstacle),
          .summary = obstacle.detail,
          .tallies = {counter("deferrals"), cause(obstacle)}};
}

ReuseEvent uncertified(const Standing& standing, const Action& action, const AssistantMessage* message,
                       std::string_view why, const Catalogue& tools) {
  return {.key = end_key(action),
          .kind = kind::kUncertified,
          .fields = action_fields(standing, action, message).text("reason", why).finish(),
          .summary = describe(action, tools),
          .tallies = {counter("uncertified")}};
}

/// Why the latest step gets no certificate; empty if it gets one.
std::string_view doubt_about(const Step& step, const Action& action, const std::optional<Witness>& witness) {
  if (step.message->calls.empty()) return step.message->text == action.say ? "" : "altered";
  const auto fate = step.outcomes.front().result->fate;
  if (fate != ToolResult::Fate::ran) return fate == ToolResult::Fate::denied ? "denied" : "interrupted";
  // The process died between logging the result and this: what the tool was given can no longer be known.
  if (!witness) return "unwitnessed";
  const auto& call = step.message->calls.front();
  // A client may write the same values in other words.
  if (witness->is_client)
    return call.name == action.tool && same_json(call.arguments, action.arguments) ? "" : "altered";
  const bool exact = call.name == action.tool && call.arguments == action.arguments &&
                     compact_json(witness->arguments) == action.arguments;
  return exact ? "" : "altered";
}

ReuseEvent settlement(const Standing& standing, const Catalogue& tools, std::int64_t number,
                      const std::optional<Witness>& witness) {
  const auto& step = standing.episode.substituted.back();
  const auto& action = standing.bank().actions[standing.last()];
  if (const auto doubt = doubt_about(step, action, witness); !doubt.empty()) {
    return uncertified(standing, action, step.message, doubt, tools);
  }
  const auto& before = standing.outcome_before(standing.path.size() - 1);
  const auto* own = action.say ? nullptr : &step.outcomes.front();
  auto fields = action_fields(standing, action, step.message);
  fields.text("schema", "certified-native-substitution/v1");
  fields.text("guard_receipt_sha256", sha256(receipt_json(before.result->receipt)));
  fields.text("native_receipt_sha256",
              sha256(own != nullptr ? receipt_json(own->result->receipt) : *action.say));
  fields.flag("is_error", own != nullptr && own->result->receipt.is_error());
  fields.integer("steps_before", number - 1).integer("steps_after", number);
  fields.text("reported_by", witness && witness->is_client ? "client" : "host");
  fields.integer("guard_position", before.position).integer("call_position", step.position);
  fields.integer("result_position", own != nullptr ? own->position : step.position);
  JsonObjectText content;
  content.raw("guard", guard_json(action.guard)).raw("exact_arguments", action.arguments);
  return {.key = end_key(action),
          .kind = kind::kCertificate,
          .fields = fields.finish(),
          .content = content.finish(),
          .summary = describe(action, tools),
          .tallies = {counter("certificates")}};
}

ReuseEvent of_routine(ReuseEvent event, std::string counted_as) {
  event.fields = with_json_member(event.fields, "origin", json_quoted(RoutineEngine::kOrigin));
  event.tallies = {{Tally::kRoutines, std::move(counted_as)}};
  return event;
}

}  // namespace

ReuseEvent routine_start(const Standing& standing, const Catalogue& tools) {
  return of_routine(authored(standing, tools), "runs");
}

ReuseEvent routine_step_start(const Standing& standing, const Catalogue& tools,
                              const AssistantMessage& message) {
  const auto& action = standing.bank().actions[standing.last()];
  return {.key = start_key(action),
          .kind = kind::kRoutineStep,
          .fields = action_fields(standing, action, &message).text("origin", RoutineEngine::kOrigin).finish(),
          .summary = describe(action, tools)};
}

ReuseEvent routine_step_end(const Standing& standing, const Catalogue& tools,
                            const std::optional<Witness>& witness) {
  const auto event = settlement(standing, tools, std::ssize(standing.path) + 1, witness);
  return of_routine(event, event.tallies.front().name);
}

std::string bank_id(const Standing& standing) {
  // Some servers give every call the same id, and a proxy's positions are only as good as its client's.
  constexpr std::size_t kHashDigits = 6;
  return fmt::format("{}-{}", standing.episode.root.position,
                     sha256(standing.root().id).substr(0, kHashDigits));
}

std::string start_key(const Action& action) {
  return "started " + action.id;
}

std::string end_key(const Action& action) {
  return "ended " + action.id;
}

std::vector<ReuseEvent> past_events(const Standing& standing, const Catalogue& tools, std::int64_t step,
                                    const std::optional<Witness>& witness, const Recorded& recorded) {
  const auto& decision = standing.decision;
  std::vector<ReuseEvent> events;
  const bool was_admitted = !recorded("authored").empty();
  if (!was_admitted && decision.kind == Kind::refused) return {refusal(standing)};
  if (!was_admitted) events.push_back(authored(standing, tools));
  if (decision.kind == Kind::waiting) return events;

  if (!standing.path.empty() && recorded(end_key(standing.bank().actions[standing.last()])).empty()) {
    events.push_back(settlement(standing, tools, step, witness));
  }
  if (decision.kind != Kind::defer && decision.kind != Kind::refused) return events;
  // A substitution is counted before its message is logged, and the process may have died in between.
  for (const auto next : standing.bank().successors(standing.last())) {
    const auto& action = standing.bank().actions[next];
    if (!recorded(start_key(action)).empty()) {
      events.push_back(uncertified(standing, action, nullptr, "interrupted", tools));
    }
  }
  events.push_back(pre_admission(standing));
  events.push_back(deferral(decision.obstacle));
  return events;
}

std::vector<ReuseEvent> substitution_events(const Standing& standing, const Catalogue& tools,
                                            const AssistantMessage& answer) {
  const auto& action = standing.bank().actions[standing.decision.eligible.front()];
  ReuseEvent compiled{.key = start_key(action),
                      .kind = kind::kCompiled,
                      .fields = action_fields(standing, action, &answer).finish(),
                      .summary = describe(action, tools),
                      .tallies = {counter("substitutions"), {Tally::kTools, action.tool}}};
  for (const auto& field : action.guard.fields()) compiled.tallies.push_back({Tally::kGuardFields, field});
  return {pre_admission(standing), std::move(compiled)};
}

}  // namespace foregone::harnessmm
