#include "plugins/tasks/formats.hpp"

#include <doctest/doctest.h>

#include "host/base/embedded.hpp"
#include "host/schema/schema.hpp"

using namespace foregone;
using namespace foregone::tasks;

TEST_CASE("each event of a task fits the schema, and is read back as it was written") {
  const Outcome outcome{Progress::failed, "result", "error", true, true, {{"a.txt", 3, "hash", true}}};
  const std::vector<TaskEvent> events{
      TaskStarted{"id", "goal", "/workspace", "/out", "a/model", true, false},
      TaskResumed{},
      RoleStarted{"planner", "session"},
      Planned{2, {{1, "title", "instruction", {"a.txt"}, {3}}}},
      SubtaskStarted{1, "session"},
      SubtaskStep{1, "$ make", true},
      SubtaskFinished{1, outcome},
      Spent{"specialist", {{5, 4, 3}, 2, 1}, 1},
      Remark{"remark"},
      Judgement{true, 99.5, "feedback", false},
      Reported{"report"},
      TaskEnded{Status::failed, "error", {{"report.md", "report-2.md"}, {"a.txt", "a.txt", 1}}},
  };
  REQUIRE(events.size() == std::variant_size_v<TaskEvent>);
  const Schema schema{std::string(embedded("schemas/task-event.json"))};
  for (const auto& event : events) {
    const auto written = record_json({7, "2027-01-31T09:30:00.000Z", event});
    CAPTURE(written);
    CHECK_FALSE(schema.check(written).invalid());
    CHECK(record_json(parse_record(written)) == written);
  }
}

TEST_CASE("the start of a task that keeps no model is written as version 0.1.0 wrote it") {
  const std::string stored =
      R"({"type":"task_started","position":0,"at":"2027-01-31T09:30:00.000Z","task":"id","goal":"goal",)"
      R"("workspace":"/workspace","out":"/out","allow_fetch":false,"model":"a/model","redirected":true})";
  CHECK(record_json(parse_record(stored)) == stored);
}
