#include "routine.hpp"

#include <span>

#include "host/base/json_text.hpp"

namespace foregone::harnessmm {
namespace {

void require_admissible(const Action& action, bool is_root, const Catalogue& tools) {
  try {
    require_callable(action, tools);
    // As in a bank, the root runs as it is written.
    if (is_root) return;
    require_literal(action, tools);
    if (const auto obstacle = check_live(action, tools)) throw Error("{}", obstacle->detail);
  } catch (const Error& error) {
    throw EntryError(action.pointer, error.what());
  }
}

/// A call as an entry of the `then` form. `expectation` held on `receipt`.
std::string entry_of(const ToolCall& call, Guard expectation, const Receipt& receipt,
                     const Catalogue& tools) {
  auto arguments = compact_json(call.arguments);
  if (then_of(arguments, tools.find(call.name).get()))
    arguments = with_json_member(arguments, "then", std::nullopt);
  const auto members = json_members(arguments);
  JsonObjectText entry;
  if (tools.shell && call.name == tools.shell->spec.name && members.size() == 1) {
    entry.raw("run", members.front().value);
  } else {
    entry.text("tool", call.name).raw("args", arguments);
  }
  // An entry implies return code 0, which a tag's guard does not.
  std::erase_if(expectation.clauses, [](const auto& clause) { return clause.field == "return_code"; });
  if (const auto code = receipt.return_code.value_or(0); code != 0) {
    expectation.clauses.push_back({"return_code", std::to_string(code)});
  }
  if (!expectation.clauses.empty()) entry.raw("expect", guard_json(expectation));
  return entry.finish();
}

/// What was expected of the step at `path[index]`; nothing unless that held.
std::optional<Guard> met_expectation(const Standing& standing, std::size_t index) {
  const auto& actions = standing.bank().actions;
  if (index + 1 < standing.path.size()) {
    const auto& next = actions[standing.path[index + 1]];
    return next.is_else() ? std::nullopt : std::optional(next.guard);
  }
  const auto& expectation = actions[standing.path[index]].expectation;
  const auto& receipt = standing.outcome_before(index + 1).result->receipt;
  const bool held = expectation.clauses.empty() ? succeeded(receipt) : !unmet(expectation, receipt);
  return held ? std::optional(expectation) : std::nullopt;
}

}  // namespace

Routine read_routine(std::string_view steps, const Catalogue& tools) {
  if (steps.size() > kRoutineLimits.bytes)
    throw EntryError("", "the steps are over 1 MiB: split the routine");
  auto actions = parse_then(steps, tools.shell.get()).actions;
  if (actions.empty() || actions.front().pointer != "/0" || actions.front().say) {
    throw EntryError("/0", "the first step must be a call: run, or tool");
  }
  if (actions.size() > kRoutineLimits.actions) {
    throw EntryError(actions[kRoutineLimits.actions].pointer,
                     fmt::format("a routine has at most {} steps: split it", kRoutineLimits.actions));
  }
  for (const auto& action : actions) require_admissible(action, &action == actions.data(), tools);
  Routine routine{std::move(actions.front())};
  for (auto& action : std::span(actions).subspan(1)) {
    --action.after;  // The first step becomes `kRoot`.
    routine.bank.actions.push_back(std::move(action));
  }
  return routine;
}

std::optional<std::string> unmet(const Guard& expectation, const Receipt& receipt) {
  if (receipt.timed_out) return "the call timed out";
  if (receipt.signal) return fmt::format("the call was killed by signal {}", *receipt.signal);
  auto judged = judge(expectation, receipt);
  return judged.truth == Truth::yes ? std::nullopt : std::optional(std::move(judged.why));
}

std::optional<CertifiedChain> certified_chain(const Standing& standing, const Catalogue& tools,
                                              const std::function<bool(const Step&)>& is_certified) {
  const auto& actions = standing.bank().actions;
  if (standing.path.empty() || actions[standing.path.front()].is_else()) return std::nullopt;
  std::vector<std::string> entries;
  const auto& root = standing.episode.root;
  for (std::size_t at = 0; at < root.outcomes.size(); ++at) {
    const auto expectation = at == standing.written.root ? actions[standing.path.front()].guard : Guard{};
    entries.push_back(
        entry_of(root.message->calls[at], expectation, root.outcomes[at].result->receipt, tools));
  }
  std::size_t kept = 0;
  for (const auto& step : standing.episode.substituted) {
    if (!is_certified(step)) break;
    if (step.message->calls.empty()) {
      entries.push_back(JsonObjectText().text("say", step.message->text).finish());
    } else if (const auto expectation = met_expectation(standing, kept)) {
      entries.push_back(
          entry_of(step.message->calls.front(), *expectation, step.outcomes.front().result->receipt, tools));
    } else {
      break;
    }
    ++kept;
  }
  if (kept == 0) return std::nullopt;
  return CertifiedChain{json_array(entries),
                        kept == standing.path.size() && standing.decision.kind == Decision::Kind::exhausted};
}

}  // namespace foregone::harnessmm
