#include <doctest/doctest.h>

#include "host/base/hash.hpp"
#include "host/services/tasks.hpp"
#include "tests/unit/scratch_host.hpp"

namespace foregone {
const Plugin& tasks_plugin();
}

using namespace foregone;

namespace {

/// Plays the four roles. Its Specialist waits for `may_finish`, and then leaves one artifact.
struct Model {
  bool may_finish = false;

  Task<AssistantMessage> answer(const ModelName& /*name*/, ModelRequest& request) const {
    const auto& system = request.conversation.prefix().system;
    if (system.starts_with("You are the Planner"))
      co_return AssistantMessage{
          .text = R"({"subtasks":[{"index":1,"title":"t","instruction":"i","artifacts":["a"]}]})"};
    if (system.starts_with("You are a Specialist")) {
      if (!may_finish) co_await sleep_for(std::chrono::hours(1));
      or_throw(replace_file(request.agent->workspace() / "a", "bytes", 0600));
    }
    co_return AssistantMessage{.text = R"({"passed":true,"score":1,"feedback":""})"};
  }
};

/// Reads events from the first on, up to one of that type or to the end. Returns the last.
Task<json::object> follow(Tasks& tasks, std::string id, std::string_view type = "") {
  json::object last;
  for (std::int64_t position = 0;;) {
    const auto events = co_await tasks.events(id, position);
    if (events.empty()) co_return last;
    for (const auto& event : events) {
      last = or_throw(parse_json_object(event));
      CHECK(integer_at(last, "position") == position++);
      if (text_at(last, "type") == type) co_return last;
    }
  }
}

Task<> interrupt_and_resume(Tasks& tasks, Tasks& onlooker, Model& model) {
  const auto id = tasks.start({.goal = "Make a"});
  co_await follow(onlooker, id, "subtask_started");
  CHECK_THROWS_WITH(onlooker.resume(id), doctest::Contains("is running"));
  CHECK_FALSE(onlooker.cancel(id));
  CHECK(tasks.cancel(id));
  const auto stopped = co_await follow(tasks, id);
  CHECK(text_at(stopped, "status") == "interrupted");

  tasks.resume(id);
  co_await tasks.stop();
  CHECK(tasks.snapshot(id).value().contains(R"("status":"interrupted")"));

  model.may_finish = true;
  tasks.resume(id);
  const auto end = co_await follow(onlooker, id);
  CHECK(text_at(end, "status") == "passed");
  const auto artifact = co_await onlooker.artifact(id, sha256("bytes"));
  const auto other_file = co_await onlooker.artifact(id, "../lock");
  CHECK(artifact == "bytes");
  CHECK_FALSE(other_file);
  CHECK_FALSE(onlooker.snapshot("../" + id));
}

}  // namespace

TEST_CASE(
    "a task in the background is cancelled and resumed, and another host can follow it but not run it") {
  const ScratchHost host({&tasks_plugin()}, {{"agent", "model", "stub/x", "the test"}});
  Host other({.plugins = host->plugins(),
              .home = std::make_shared<Home>(host->home().folder()),
              .workspace = host->workspace()});
  Model model;
  const auto provider = host->models().add("stub", std::bind_front(&Model::answer, &model));
  block_on(interrupt_and_resume(host->get<Tasks>(), other.get<Tasks>(), model));
}
