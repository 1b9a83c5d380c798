#include <doctest/doctest.h>

#include "host/base/json_text.hpp"
#include "plugins/harnessmm/engine/decision.hpp"
#include "plugins/harnessmm/engine/json_equality.hpp"
#include "plugins/harnessmm/engine/wording.hpp"

namespace foregone::harnessmm {
namespace {

using Kind = Decision::Kind;

Catalogue catalogue() {
  ToolRegistry::Tools tools;
  const auto add = [&](const char* name, const char* schema, bool shell = false) {
    tools[name] = std::make_shared<LiveTool>(
        Tool{.spec = {name, "", schema}, .headline = "command", .is_shell = shell});
  };
  add("bash", R"({"properties":{"command":{"type":"string"}},"required":["command"]})", true);
  add("write", R"({"type":"object"})");
  add("promise", R"({"properties":{"then":{}}})");
  add("remote", R"({"properties":{"a":{"$ref":"https://example.com/a"}}})");
  return {
      [tools](std::string_view name) { return tools.contains(name) ? tools.find(name)->second : nullptr; },
      tools["bash"]};
}

/// A log in which the calls of one message have all succeeded.
struct Log {
  explicit Log(AssistantMessage message) {
    entries.emplace_back(message);
    for (std::size_t call = 0; call < message.calls.size(); ++call)
      entries.emplace_back(ToolResult::success("ok"));
  }
  [[nodiscard]] std::optional<Standing> standing() const {
    return decide(entries, catalogue(), {.actions = 4, .steps = 8, .shortest_tag_chain = 2});
  }
  [[nodiscard]] std::string_view reason() const { return standing().value().decision.obstacle.reason; }

  std::deque<Entry> entries;
};

ToolCall root(std::string_view then, const char* tool = "bash") {
  return {.id = "r", .name = tool, .arguments = fmt::format(R"({{"command":"ls","then":{}}})", then)};
}

Log with_then(std::string_view then, const char* tool = "bash") {
  return Log({.calls = {root(then, tool)}});
}

Log with_text(std::string text) {
  return Log({.text = std::move(text), .calls = {root("null")}});
}

std::string candidate(const char* id, const char* after, const char* guard = R"({"return_code":0})",
                      const char* more = "") {
  return fmt::format(
      R"({{"candidate_id":"{}","predecessor_id":"{}","tool":"write","arguments":{{"a":"</CHISEL_PLAN> `"}},"guard":{}{}}})",
      id, after, guard, more);
}

std::string tag(const std::vector<std::string>& candidates) {
  return fmt::format(R"(<CHISEL_PLAN>{{"candidates":[{}]}}</CHISEL_PLAN>)", fmt::join(candidates, ",\n"));
}

Truth truth(std::string_view guard, const Receipt& receipt) {
  return judge(parse_guard(guard), receipt).truth;
}

TEST_CASE("each fault makes a whole bank invalid, and the reason names it") {
  const std::vector<std::pair<std::string, const char*>> faults{
      {R"("[{")", "not valid JSON"},
      {R"({"run":"a"})", "must be a list"},
      {R"(["a"])", "must be an object"},
      {R"([{}])", "needs tool"},
      {R"([{"run":"a","run":"b"}])", "appears twice"},
      {R"([{"run":"a"}],"then":[{"run":"b"}])", "only one"},
      {R"([{"run":"a","why":1}])", "unknown field"},
      {R"([{"run":"a","say":"b"}])", "only one of"},
      {R"([{"run":"a"},{"tool":"nope"}])", "no tool named"},
      {R"([{"run":"a","expect":{"exit":0}}])", "unknown field"},
      {R"([{"run":"a","expect":{"return_code":"0"}}])", "an integer"},
      {R"([{"run":"a","expect":{"return_code":0.5}}])", "an integer"},
      {R"([{"run":"a","expect":{"json_equals":{"path":[-1],"value":1}}}])", "json_equals must"},
      {R"([{"say":"a"},{"run":"b"}])", "last"},
      {R"([{"run":"a"},{"run":"b"},{"run":"c"},{"run":"d"},{"say":"e"}])", "over 4 actions"},
      {fmt::format(R"([{{"run":"{}"}}])", std::string(65536, 'a')), "64 KiB"},
      {R"([{"tool":"bash","args":{"command":1}}])", "arguments of bash"},
      {R"([{"tool":"write","args":{"then":[]}}])", "then of its own"},
      {R"([{"run":"l\u0073"}])", "repeats"},
      {R"([{"tool":"write","args":{"path":"<path>"}}])", "placeholder"},
      {R"([{"tool":"write","args":{"a":[{"b":"{{name}}"}]}}])", "placeholder"},
      {R"([{"tool":"write","args":{"path":"TBD"}}])", "placeholder"},
      {R"([{"run":"..."}])", "placeholder"},
      {R"([{"say":"It printed {{A.stdout}}."}])", "placeholder"},
      {R"([{"run":"git show <COMMIT_ID> | head"}])", "placeholder"},
  };
  for (const auto& [then, words] : faults) {
    const auto obstacle = with_then(then).standing().value().decision.obstacle;
    INFO(then.substr(0, 100), " gave ", obstacle.detail);
    CHECK(obstacle.reason == reason::kInvalidBank);
    CHECK(obstacle.detail.contains(words));
  }
}

TEST_CASE("variables, here-documents, HTML and templates are literals") {
  for (const auto* then :
       {R"([{"run":"ls $HOME ${PWD} <in >out"}])", R"([{"run":"cat <<EOF>a\nb\nEOF"}])",
        R"([{"tool":"write","args":{"content":"<HTML><p>{{ name }} {{ result.stdout }} ${A.result}</p>"}}])",
        R"("[{\"run\":\"a\"}]")", R"([{"run":"a","expect":null,"else":null}])"}) {
    CAPTURE(then);
    CHECK(with_then(then).standing().value().decision.kind == Kind::substitute);
  }
}

TEST_CASE("an empty then or tag is no bank, and neither is a tool's own then") {
  for (const auto* then : {"null", "[ ]", R"("")", R"("[]")", R"([{"expect":{}}])"})
    CHECK(!with_then(then).standing());
  CHECK(!with_text(tag({})).standing());
  CHECK(!with_then(R"([{"run":"a"}])", "promise").standing());
  const auto own = catalogue().find("promise")->spec.parameters;
  CHECK(harnessmm::with_then(own) == own);
}

TEST_CASE("a substituted call has the numbers as they were written") {
  const auto log = with_then(R"([{"tool":"write","args":{"a": 0.10, "b": 12345678901234567890123}}])");
  const auto message = substitution(log.standing().value(), catalogue(), "id");
  CHECK(message.calls.at(0).arguments == R"({"a":0.10,"b":12345678901234567890123})");
}

TEST_CASE("an action whose schema cannot be checked goes to the model") {
  CHECK(with_then(R"([{"tool":"remote","args":{"a":1}}])").reason() == reason::kSchemaUnchecked);
}

TEST_CASE("an action is checked again when its turn comes") {
  auto log = with_then(R"([{"run":"a"},{"tool":"write"}])");
  log.entries.emplace_back(substitution(log.standing().value(), catalogue(), "id"));
  log.entries.emplace_back(ToolResult::success(""));
  auto tools = catalogue();
  tools.find = [&](std::string_view) { return tools.shell; };
  CHECK(decide(log.entries, tools, {4, 8, 2}).value().decision.obstacle.reason == reason::kInvalidArguments);
}

TEST_CASE("a tag counts only in visible text") {
  const auto plan = tag({candidate("A", "root"), candidate("B", "A")});
  for (const auto& text : {plan, "```\ncode\n```\n" + plan, "Use `a` ~ <b>. " + plan + " Then `c`."}) {
    CHECK(with_text(text).standing().value().decision.kind == Kind::substitute);
  }
  for (const auto& text : {"```xml\n" + plan + "\n```", "~~~\n" + plan, "````\n```\n" + plan + "\n```\n````",
                           "<think>" + plan + "</think>", std::string("The `<CHISEL_PLAN>` tag")}) {
    CHECK(!with_text(text).standing());
  }
  CHECK(!Log({.reasoning = plan, .calls = {root("null")}}).standing());
}

TEST_CASE("a tag's faults and deferrals have their reasons") {
  const auto a = candidate("A", "root");
  const auto b = candidate("B", "A");
  for (const auto& text :
       {tag({a, a}), tag({b, a}), tag({candidate("Q", "root")}), tag({candidate("A", "root", "{}"), b}),
        tag({a, b}) + tag({a, b}), tag({a, b}).substr(0, tag({a, b}).size() - 14)}) {
    CHECK(with_text(text).reason() == reason::kInvalidBank);
  }
  CHECK(Log({.text = tag({a, b}), .calls = {root("null"), root("null")}}).reason() == reason::kInvalidBank);
  CHECK(Log({.text = tag({a, b}), .calls = {root(R"([{"run":"a"}])")}}).reason() == reason::kInvalidBank);
  CHECK(with_text(tag({a, candidate("B", "root")})).reason() == reason::kChainTooShort);
  CHECK(with_text(tag({a, b, candidate("C", "root")})).reason() == reason::kAmbiguous);
  const auto needy = candidate("C", "root", R"({"return_code":0})", R"(,"dependency_ids":["A"])");
  auto log = with_text(tag({candidate("A", "root", R"({"return_code":1})"), b, needy}));
  CHECK(log.standing().value().decision.rejected.at(1).obstacle.reason == reason::kDependencyMissing);
}

TEST_CASE("a guard is unknown where the receipt proves nothing") {
  const Receipt cut{.return_code = 0, .out = "1", .out_truncated = true, .err_truncated = true};
  CHECK(truth(R"({"stdout_contains":"1"})", cut) == Truth::yes);
  for (const auto* guard : {R"({"stdout_contains":"2"})", R"({"stdout_equals":"1"})",
                            R"({"stderr_empty":true})", R"({"json_equals":{"path":[],"value":1}})"}) {
    CHECK(truth(guard, cut) == Truth::unknown);
    CHECK(truth(guard, {.running = true, .out = "1"}) == Truth::unknown);
  }
  CHECK(truth(R"({"return_code":1,"stdout_equals":"1"})", cut) == Truth::no);
  CHECK(truth(R"({"return_code":0})", {.return_code = 0, .pipeline_failed = true}) == Truth::unknown);
  CHECK(truth(R"({"return_code":0})", {.return_code = 1, .out = "exit code: 0"}) == Truth::no);
}

TEST_CASE("stdout_equals ignores trailing line ends and nothing else") {
  CHECK(truth(R"({"stdout_equals":"a\n"})", {.out = "a\r\n\n"}) == Truth::yes);
  CHECK(truth(R"({"stdout_equals":"a"})", {.out = "a \n"}) == Truth::no);
}

TEST_CASE("json_equals follows keys and indexes, and compares by value") {
  const auto* guard = R"({"json_equals":{"path":["a",1],"value":{"x":1,"y":null}}})";
  CHECK(truth(guard, {.out = R"( {"a":[0,{"y":null, "x":10e-1}]} )"}) == Truth::yes);
  for (const auto* out :
       {R"({"a":[0]})", R"({"a":{"1":{"x":1,"y":null}}})", R"({"a":[0,{"x":1}]})", "not JSON"}) {
    CHECK(truth(guard, {.out = out}) == Truth::no);
  }
  CHECK(truth(guard, {.out = R"({"a":1,"a":2})"}) == Truth::unknown);
  CHECK(truth(guard, {.out = std::string(500, '[') + std::string(500, ']')}) == Truth::unknown);
  CHECK(same_json("-0", "0.0"));
  CHECK(same_json("1e400", "10E+399"));
  CHECK(!same_json("9007199254740993", "9007199254740992.0"));
  CHECK(!same_json("0.1", "0.10000000000000001"));
  CHECK(!same_json("1", R"("1")"));
}

TEST_CASE("json_equals reads a long decimal exactly, wherever it stands in the output") {
  const auto* guard = R"({"json_equals":{"path":[0],"value":-920001752131893.08}})";
  for (const auto* rest : {"]", R"(,"a text that keeps the number far from the end"])"}) {
    CHECK(truth(guard, {.out = fmt::format("[-920001752131893.080{}", rest)}) == Truth::yes);
    CHECK(truth(guard, {.out = fmt::format("[-920001752131893.12{}", rest)}) == Truth::no);
    CHECK(truth(guard, {.out = fmt::format("[-920001752131893{}", rest)}) == Truth::no);
  }
}

}  // namespace
}  // namespace foregone::harnessmm
