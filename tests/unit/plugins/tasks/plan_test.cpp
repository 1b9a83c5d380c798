#include "plugins/tasks/plan.hpp"

#include <doctest/doctest.h>

#include "plugins/tasks/briefs.hpp"

using namespace foregone;
using namespace foregone::tasks;

namespace {

std::string subtask(int index, std::string_view more = R"("artifacts":[])") {
  return fmt::format(R"({{"index":{},"title":"t","instruction":"i",{}}})", index, more);
}

std::string after(int index, std::string_view indices) {
  return subtask(index, fmt::format(R"("artifacts":[],"depends_on":[{}])", indices));
}

std::string reply_of(const std::vector<std::string>& subtasks) {
  return fmt::format(R"({{"subtasks":[{}]}})", fmt::join(subtasks, ","));
}

std::string refusal_of(const std::vector<std::string>& subtasks) {
  const auto plan = parse_plan(reply_of(subtasks));
  return plan ? "" : plan.error();
}

}  // namespace

TEST_CASE("a plan is found bare, in a fence, or between words") {
  const auto plan = reply_of({R"({"index":1.0,"title":"t","instruction":"Use ``` and }","artifacts":[]})"});
  for (const auto& reply :
       {plan, "```json\r\n" + plan + "\r\n```", "A {plan}:\n```\n" + plan + "\n```\n{done}"}) {
    CAPTURE(reply);
    CHECK(parse_plan(reply).value().at(0).instruction == "Use ``` and }");
  }
  CHECK(parse_plan("Here it is: " + plan + " Enjoy."));
  CHECK_FALSE(parse_plan(plan.substr(0, plan.size() - 1)));
  CHECK_FALSE(parse_plan("I cannot."));
}

TEST_CASE("a code fence in an instruction does not cut a plan that follows words") {
  const auto plan = reply_of({R"({"index":1,"title":"t","instruction":"Run ```make```","artifacts":[]})"});
  CHECK(parse_plan("The plan: " + plan).value().at(0).instruction == "Run ```make```");
}

TEST_CASE("a plan that could not be carried out is refused with the reason") {
  CHECK(refusal_of({after(1, "2"), after(2, "1"), subtask(3)}).ends_with("never start: 1, 2"));
  CHECK(refusal_of({after(1, "1")}).contains("cycle"));
  CHECK(refusal_of({after(1, "7")}).contains("not in the plan"));
  CHECK(refusal_of({subtask(1), subtask(1)}).contains("two subtasks"));
  CHECK(refusal_of({}).contains("subtasks"));
  CHECK(refusal_of(std::vector(65, subtask(1))).contains("64"));
}

TEST_CASE("an artifact's name cannot lead out of its folder, or into git's or the host's") {
  for (const auto* name :
       {"", ".", "/etc/passwd", "../x", "a/../../x", "~/x", "a/", ".git/hooks/pre-commit", "a/.GIT/config",
        ".foregone/config.yml", R"(a\nb)", R"(a\u0000b)", R"(\u001b[2J)"}) {
    CAPTURE(name);
    CHECK(refusal_of({subtask(1, fmt::format(R"("artifacts":["{}"])", name))}).contains("artifact"));
  }
  const auto plan = parse_plan(reply_of({subtask(1, R"("artifacts":["./a//b.md","a/b.md",".gitignore"])")}));
  CHECK(plan.value().at(0).artifacts == std::vector<std::string>{".gitignore", "a/b.md"});
}

TEST_CASE("a subtask's depth is its longest chain, in whatever order the plan is written") {
  const auto plan = parse_plan(reply_of({after(3, "1,2"), subtask(1), after(2, "1")}));
  CHECK(depths(plan.value()) == std::map<std::int64_t, int>{{1, 0}, {2, 1}, {3, 2}});
}

TEST_CASE("an Evaluator cannot label its own verdict zero-model") {
  CHECK_FALSE(
      parse_judgement(R"({"passed":true,"score":1,"feedback":"","zero_model":true})").value().zero_model);
}

TEST_CASE("small texts stay whole, and the large ones share the room that is left") {
  CHECK(fair_share({500, 10, 900, 20}, 230) == 100);
  CHECK(fair_share({10, 20}, 30) >= 20);
}
