#include <doctest/doctest.h>

#include "tests/unit/scratch_host.hpp"

using namespace foregone;

namespace {

struct Trail {
  static constexpr std::string_view name = "test/trail";
  using Input = std::string;
  using Output = std::string;
};

Task<std::string> trail_end(std::string& trail) {
  co_return trail + "end";
}

std::string run_trail(const Events& events) {
  std::string trail;
  return block_on(events.run<Trail>(trail, trail_end));
}

Listener<Trail> leaving(std::string word) {
  return [word = std::move(word)](std::string& trail, Next<Trail> next) -> Task<std::string> {
    trail += word + " ";
    co_return co_await next();
  };
}

struct Greeting {
  static constexpr std::string_view service_name = "greeting";
  std::string word;
};

const Plugin kGreeter{
    .id = "greeter",
    .role = Role::on_demand,
    .provides = {Greeting::service_name},
    .apply = [](Context& context) { context.provide<Greeting>(context.own<Greeting>("hello")); }};

const Plugin kCaller{.id = "caller", .needs = {Greeting::service_name}, .apply = [](Context& context) {
                       context.on<Trail>(leaving(context.host().get<Greeting>().word));
                       context.add_tool({.spec = {"wave", "", "{}"}});
                     }};

const Plugin kBroken{.id = "broken", .apply = [](Context& context) {
                       context.add_tool({.spec = {"half", "", "{}"}});
                       throw std::out_of_range("no such index");
                     }};

}  // namespace

TEST_CASE("listeners run by their order, and one that answers ends the waterfall") {
  Events events;
  const auto second = events.listen<Trail>("p", 2, leaving("second"));
  const auto first = events.listen<Trail>("p", 1, leaving("first"));
  {
    const auto answer = events.listen<Trail>(
        "p", 1, [](std::string& trail, Next<Trail>) -> Task<std::string> { co_return trail + "answered"; });
    CHECK(run_trail(events) == "first answered");
  }
  CHECK(run_trail(events) == "first second end");
}

TEST_CASE("a listener that throws is named, and not the ones before it") {
  Events events;
  const auto innocent = events.listen<Trail>("innocent", 0, leaving("a"));
  const auto guilty =
      events.listen<Trail>("guilty", 1, [](std::string&, Next<Trail>) -> Task<std::string> { throw 7; });
  CHECK_THROWS_WITH(run_trail(events), "the plugin guilty failed in test/trail");
}

TEST_CASE("a plugin is mounted after the services that it needs, and unmounted before them") {
  const ScratchHost host({&kCaller, &kGreeter});
  CHECK_FALSE(host->is_mounted("greeter"));
  host->mount(Role::agent);
  CHECK(run_trail(host->events()) == "hello end");
  CHECK(host->tools().find("wave"));

  host->unmount("greeter");
  CHECK_FALSE(host->is_mounted("caller"));
  CHECK(run_trail(host->events()) == "end");
  CHECK_FALSE(host->tools().find("wave"));
}

TEST_CASE("a missing service is named with the plugin that needs it") {
  const ScratchHost host({&kCaller});
  CHECK_THROWS_WITH(host->mount(Role::agent), "caller needs the service greeting, which no plugin provides");
}

TEST_CASE("a plugin that fails to mount leaves nothing behind") {
  const ScratchHost host({&kBroken});
  CHECK_THROWS_WITH(host->mount(Role::agent), "the plugin broken failed in apply: no such index");
  CHECK(host->tools().all().empty());
}
