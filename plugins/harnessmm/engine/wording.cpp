#include "wording.hpp"

#include <algorithm>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::harnessmm {
namespace {

constexpr std::string_view kNoteStart = "[not run: ";
constexpr std::size_t kHeadingBytes = 60;
constexpr std::size_t kListedBytes = 40;

/// Every request pays for this, so it shows one guard field. The others are accepted all the same.
constexpr std::string_view kThenInstruction =
    "Put known next steps in a call's `then`; they run without you until one fails: "
    R"([{{{},"expect":{{"stdout_contains":"ok"}},"else":[{{"tool":"read","args":{{"path":"log"}}}}]}},)"
    R"({{"say":"final answer"}}]. Optional expect checks its entry, or if alone the prior call. )"
    "No placeholders.";

constexpr std::string_view kTagInstruction =
    "When you already know two or more next calls, make one call and write in your text, outside code "
    "fences: "
    R"(<CHISEL_PLAN>{"candidates":[{"candidate_id":"A","predecessor_id":"root","tool":"NAME","arguments":{},)"
    R"("guard":{"return_code":0}}]}</CHISEL_PLAN>. )"
    "Ids are A to P; root is your call. A candidate runs without asking you again if its guard alone holds "
    "on "
    "its predecessor's result (also stdout_contains, stdout_equals, stderr_empty, json_equals:{path,value}); "
    "if not, you take over. Literal arguments only.";

std::string label(const Standing& standing, Node node, const Catalogue& tools, std::size_t bytes) {
  const auto& action = standing.bank().actions[node];
  if (action.say) return action.tool;
  const auto call = one_line(describe(action, tools), bytes);
  return standing.written.form == Form::tag ? fmt::format("{} {}", action.id, call) : call;
}

/// Adds `node` and what would have followed it had all gone as expected.
void add_main_line(const Bank& bank, Node node, std::vector<Node>& nodes) {
  nodes.push_back(node);
  for (const auto next : bank.successors(node)) {
    if (!bank.actions[next].is_else()) add_main_line(bank, next, nodes);
  }
}

/// What an `else` replaced, and what a deferral left.
std::vector<Node> left_out(const Standing& standing) {
  const auto& bank = standing.bank();
  std::vector<Node> nodes;
  for (const auto taken : standing.path) {
    if (!bank.actions[taken].is_else()) continue;
    for (const auto other : bank.successors(bank.actions[taken].after)) {
      if (!bank.actions[other].is_else()) add_main_line(bank, other, nodes);
    }
  }
  if (standing.decision.kind == Decision::Kind::defer) {
    for (const auto next : bank.successors(standing.last())) add_main_line(bank, next, nodes);
  }
  return nodes;
}

}  // namespace

std::string instruction(Form form, bool has_shell) {
  if (form == Form::tag) return std::string(kTagInstruction);
  return fmt::format(kThenInstruction, has_shell ? R"("run":"make test")" : R"("tool":"NAME","args":{})");
}

std::string with_then(std::string_view parameters) {
  if (!is_json_object(parameters) || has_own_then(parameters)) return std::string(parameters);
  const auto properties = json_member(parameters, "properties").value_or("{}");
  return with_json_member(
      parameters, "properties",
      with_json_member(properties, "then", R"({"type":"array","items":{"type":"object"}})"));
}

std::string describe(const Action& action, const Catalogue& tools) {
  static const Tool say{.headline = "text"};
  const auto tool = tools.find(action.tool);
  return describe_call({.name = action.tool, .arguments = action.arguments}, action.say ? &say : tool.get());
}

AssistantMessage substitution(const Standing& standing, const Catalogue& tools, std::string call_id) {
  const auto node = standing.decision.eligible.front();
  const auto& action = standing.bank().actions[node];
  AssistantMessage message{
      .text = action.say.value_or(""), .origin = std::string(AssistantMessage::kReuse), .mark = action.id};
  if (action.say) return message;
  message.calls.push_back({.id = std::move(call_id),
                           .name = action.tool,
                           .arguments = action.arguments,
                           .parent = standing.root().id,
                           .heading = fmt::format("[{}: {}]", action.is_else() ? "else" : "then",
                                                  label(standing, node, tools, kHeadingBytes))});
  return message;
}

std::optional<Note> closing_note(const Standing& standing, const Catalogue& tools) {
  using Kind = Decision::Kind;
  const auto& decision = standing.decision;
  const auto is_ours = [](const Note* note) { return note->text.starts_with(kNoteStart); };
  if (decision.kind == Kind::waiting || decision.kind == Kind::substitute ||
      std::ranges::any_of(standing.episode.notes, is_ours)) {
    return std::nullopt;
  }
  const auto note = [&](std::string_view what, std::string_view why) {
    return Note{standing.root().id, fmt::format("{}{}. Why: {}]", kNoteStart, what, why)};
  };
  if (decision.kind == Kind::refused) {
    return note(standing.written.form == Form::then ? "all of then" : "all of the plan",
                decision.obstacle.detail);
  }
  std::vector<std::string> labels;
  for (const auto node : left_out(standing)) labels.push_back(label(standing, node, tools, kListedBytes));
  if (labels.empty()) return std::nullopt;
  return note(fmt::to_string(fmt::join(labels, "; ")), decision.kind == Kind::defer
                                                           ? decision.obstacle.detail
                                                           : "an expect was false, so its else ran");
}

}  // namespace foregone::harnessmm
