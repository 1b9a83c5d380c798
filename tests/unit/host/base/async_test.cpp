#include "host/base/async.hpp"

#include <doctest/doctest.h>

#include "host/base/error.hpp"
#include "host/base/registration.hpp"

using namespace foregone;
using namespace std::chrono_literals;

namespace {

Task<> wait_for_ever(int* unwound) {
  const Registration cleanup([=] { ++*unwound; });
  co_await sleep_for(24h);
}

Task<> fail_soon() {
  co_await yield_now();
  throw Error("broken");
}

Task<int> answer() {
  co_await yield_now();
  co_return 42;
}

}  // namespace

TEST_CASE("a deadline cancels work, and waits until it has unwound") {
  int unwound = 0;
  CHECK_FALSE(block_on(within(1ms, wait_for_ever(&unwound))));
  CHECK(unwound == 1);
}

TEST_CASE("work that beats its deadline gives its value") {
  CHECK(block_on(within(24h, answer())) == 42);
}

TEST_CASE("an outer deadline reaches work under an inner one") {
  int unwound = 0;
  const auto inner = block_on(within(1ms, within(24h, wait_for_ever(&unwound))));
  CHECK_FALSE(inner.has_value());
  CHECK(unwound == 1);
}

TEST_CASE("the first failure in a group cancels the rest and is rethrown") {
  int unwound = 0;
  TaskGroup group;
  group.spawn(wait_for_ever(&unwound));
  group.spawn(fail_soon());
  CHECK_THROWS_WITH(block_on(group.join()), "broken");
  CHECK(unwound == 1);
}

TEST_CASE("a group may be destroyed while the loop is not running and its task is about to end") {
  bool ended = false;
  const auto end_at_once = [&]() -> Task<> {
    ended = true;
    co_return;
  };
  auto group = std::make_unique<TaskGroup>();
  const auto start = [&]() -> Task<> {
    co_await yield_now();
    group->spawn(end_at_once());
  };
  block_on(start());
  REQUIRE(group->running() == 1);
  group.reset();
  block_on(yield_now());
  CHECK(ended);
}

TEST_CASE("what offloaded work throws reaches its caller") {
  CHECK_THROWS_WITH(block_on(offload([] { throw Error("elsewhere"); })), "elsewhere");
}

TEST_CASE("a task that is cancelled after its wait is over, but before it resumes, goes no further") {
  bool waiting = false;
  bool went_on = false;
  const auto victim = [&]() -> Task<> {
    waiting = true;
    co_await yield_now();
    went_on = true;
  };
  const auto scene = [&]() -> Task<> {
    TaskGroup group;
    group.spawn(victim());
    while (!waiting) co_await yield_now();
    REQUIRE_FALSE(went_on);
    group.cancel();
    co_await group.join();
  };
  block_on(scene());
  CHECK_FALSE(went_on);
}

TEST_CASE("a cancelled join does not colour the group's next one") {
  TaskGroup group;
  int unwound = 0;
  group.spawn(wait_for_ever(&unwound));
  CHECK_FALSE(block_on(within(1ms, group.join())).has_value());
  group.spawn(yield_now());
  CHECK(block_on(group.join()));
}
