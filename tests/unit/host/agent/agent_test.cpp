#include <doctest/doctest.h>

#include "tests/unit/scratch_host.hpp"

using namespace foregone;
using namespace std::chrono_literals;

namespace {

/// Calls the tool that the user names, then repeats its result.
Task<AssistantMessage> obedient(const ModelName& /*model*/, ModelRequest& request) {
  const auto& last = request.conversation.messages().back();
  if (const auto* user = std::get_if<WireUser>(&last)) {
    co_return AssistantMessage{.calls = {{.id = "call", .name = user->text.str(), .arguments = "{}"}}};
  }
  co_return AssistantMessage{.text = std::get<WireResults>(last).results.back().text.str()};
}

Tool tool_named(std::string name, std::function<Task<ToolResult>(ToolRun&)> run) {
  return {.spec = {std::move(name), "", R"({"type":"object"})"}, .run = std::move(run)};
}

const Plugin kFixture{.id = "fixture", .apply = [](Context& context) {
                        context.add_provider("test", obedient);
                        context.add_tool(tool_named("works", [](ToolRun&) -> Task<ToolResult> {
                          co_return ToolResult::success("secret");
                        }));
                        context.add_tool(tool_named("throws", [](ToolRun&) -> Task<ToolResult> {
                          throw std::runtime_error("oops");
                        }));
                        context.add_tool(tool_named("cancels", [](ToolRun& run) -> Task<ToolResult> {
                          run.agent.cancel();
                          co_await sleep_for(24h);
                          co_return ToolResult::success("woke");
                        }));
                      }};

struct Rig {
  ScratchHost host{{&kFixture}};
  Agent agent{*host, {.model = "test/model"}};

  TurnResult turn(std::string prompt) { return block_on(agent.turn(std::move(prompt))); }

  template <class E>
  Registration break_event() {
    return host->events().listen<E>(
        "faulty", 0, [](auto&, Next<E>) -> Task<typename E::Output> { throw std::logic_error("bug"); });
  }

  [[nodiscard]] auto prefixes() const {
    return std::ranges::count_if(agent.conversation().entries(),
                                 [](const Entry& entry) { return std::holds_alternative<Prefix>(entry); });
  }
};

}  // namespace

TEST_CASE_FIXTURE(Rig, "a tool that throws gives the model an error result") {
  CHECK(turn("throws").text == "Error: oops");
}

TEST_CASE_FIXTURE(Rig, "a plugin that throws in llm/stream fails that turn, and the next one works") {
  {
    const auto broken = break_event<LlmStream>();
    const auto result = turn("works");
    CHECK(result.exit_code == ExitCode::failed);
    CHECK(result.error == "the plugin faulty failed in llm/stream: bug");
  }
  CHECK(turn("works").text == "secret");
}

TEST_CASE_FIXTURE(Rig, "a policy that throws lets nothing run") {
  const auto broken = break_event<PreExecute>();
  CHECK(turn("works").text == "Error: the plugin faulty failed in tools/pre-execute: bug");
}

TEST_CASE_FIXTURE(Rig, "a result that a failed listener was to see does not reach the model") {
  const auto broken = break_event<PostExecute>();
  const auto text = turn("works").text;
  CHECK(text.contains("the plugin faulty failed in tools/post-execute"));
  CHECK_FALSE(text.contains("secret"));
}

TEST_CASE_FIXTURE(Rig, "a cancelled turn leaves its call with a result, and the agent goes on") {
  CHECK(turn("cancels").end == TurnResult::End::interrupted);
  CHECK(std::get<ToolResult>(agent.conversation().entries().back()).fate == ToolResult::Fate::interrupted);
  CHECK(turn("works").text == "secret");
}

TEST_CASE_FIXTURE(Rig, "only a change of model or of tools starts a new prefix") {
  turn("works");
  turn("works");
  CHECK(prefixes() == 1);
  const auto added = host->tools().add(tool_named("late", nullptr));
  turn("works");
  CHECK(prefixes() == 2);
  agent.set_model("test/other");
  turn("works");
  CHECK(prefixes() == 3);
}

TEST_CASE_FIXTURE(Rig, "a session has one writer, even within a process") {
  turn("works");
  CHECK_THROWS_WITH(host->sessions().open(agent.id()), doctest::Contains("is in use"));
}

TEST_CASE_FIXTURE(Rig, "tables of a later format are refused and left alone") {
  auto& database = host->home().database();
  database.migrate("later", {"CREATE TABLE one(x)", "CREATE TABLE two(x)"});
  CHECK_THROWS_WITH(database.migrate("later", {"CREATE TABLE one(x)"}),
                    doctest::Contains("upgrade foregone"));
}
