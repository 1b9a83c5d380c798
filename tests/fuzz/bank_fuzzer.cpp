// The input's first line is a call's `then` and the second its message's text. Each further line is the
// output of one step, which fails if that starts with `!`.
#include <fmt/format.h>
#include <deque>
#include <memory>
#include <string>

#include "fuzzer.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "plugins/harnessmm/engine/routine.hpp"
#include "plugins/harnessmm/engine/wording.hpp"
#include "plugins/harnessmm/record/events.hpp"

namespace foregone::fuzz {
namespace {

using namespace harnessmm;

constexpr Limits kLimits{.actions = 16, .steps = 6, .shortest_tag_chain = 2};

Catalogue catalogue() {
  ToolRegistry::Tools tools;
  const auto add = [&](const std::string& name, const char* schema) {
    tools[name] = std::make_shared<LiveTool>(
        Tool{.spec = {name, "", schema}, .headline = "command", .is_shell = name == "bash"});
  };
  add("bash", R"({"properties":{"command":{"type":"string"}},"required":["command"]})");
  add("write", "true");
  add("promise", R"({"properties":{"then":{}}})");
  add("unchecked", R"({"$ref":"elsewhere"})");
  return {
      [tools](std::string_view name) { return tools.contains(name) ? tools.find(name)->second : nullptr; },
      tools["bash"]};
}

ToolResult result_of(std::string_view output) {
  auto result = ToolResult::success(std::string(output));
  if (output.starts_with('!')) result.receipt.return_code = 1;
  return result;
}

void check_record(const Standing& standing, const Catalogue& tools) {
  const Witness witness{
      standing.path.empty() ? "" : std::string_view(standing.bank().actions[standing.last()].arguments)};
  for (const auto& event : past_events(standing, tools, 1, witness, [](auto) { return ""; })) {
    for (const auto& object : {event.fields, event.content}) {
      require(is_json_object(object) && !object.contains('\n'), "an event fits an audit line");
    }
    require(event.kind != kind::kUncertified, "a step that ran as it was stored is certified");
  }
}

void check_step(const Standing& standing, const Catalogue& tools) {
  const auto& action = standing.bank().actions[standing.decision.eligible.front()];
  const auto& receipt = standing.outcome_before(standing.path.size()).result->receipt;
  require(standing.path.size() < kLimits.steps, "a chain keeps to its limit");
  require(judge(parse_certified_guard(guard_json(action.guard)), receipt).truth == Truth::yes,
          "a step's certificate can be verified");
  require(action.say || tools.find(action.tool)->schema.check(action.arguments).valid(),
          "a step's arguments fit its tool");
}

void check_end(const Standing& standing, const Catalogue& tools) {
  if (const auto note = closing_note(standing, tools)) {
    require(is_utf8(note->text) && !note->text.contains('\n'), "a note is one line of UTF-8");
  }
  if (const auto chain = certified_chain(standing, tools, [](const Step&) { return true; })) {
    require(check_json(chain->steps, DuplicateKeys::refuse) &&
                parse_then(chain->steps, tools.shell.get()).actions.size() > 1,
            "a chain that has run can be read as a routine's steps");
  }
}

}  // namespace

void try_input(std::string_view input) {
  static const auto tools = catalogue();
  const auto text = valid_utf8(input);
  input = text;
  const ToolCall root{"root", "bash", fmt::format(R"({{"command":"ls","then":{}}})", take_line(input))};
  std::deque<Entry> log{AssistantMessage{.text = std::string(take_line(input)), .calls = {root}}};
  // The host refuses any other call.
  const bool runs = tools.shell->schema.check(root.arguments).valid();
  log.emplace_back(runs ? result_of(take_line(input)) : ToolResult::error("refused"));
  while (const auto standing = decide(log, tools, kLimits)) {
    check_record(*standing, tools);
    if (standing->decision.kind != Decision::Kind::substitute) return check_end(*standing, tools);
    check_step(*standing, tools);
    const auto answer = substitution(*standing, tools, "step");
    log.emplace_back(answer);
    if (!answer.calls.empty()) log.emplace_back(result_of(take_line(input)));
  }
}

}  // namespace foregone::fuzz
