#include "host/model/chat_assembly.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "host/model/models.hpp"

namespace foregone {
namespace {

using Texts = std::vector<std::string>;
using Kind = ProviderError::Kind;

std::string delta(std::string_view fields, std::string_view finish = "null") {
  return fmt::format(R"({{"choices":[{{"delta":{},"finish_reason":{}}}]}})", fields, finish);
}

std::string piece(json::value index, json::value id, json::value name, json::value arguments) {
  const json::object function{{"name", std::move(name)}, {"arguments", std::move(arguments)}};
  const json::object call{{"index", std::move(index)}, {"id", std::move(id)}, {"function", function}};
  return delta(fmt::format(R"({{"tool_calls":[{}]}})", json_text(call)));
}

AssistantMessage assemble(const Texts& events) {
  ChatAssembly assembly;
  for (const auto& event : events) assembly.take(event);
  return assembly.finish([](std::string_view id) { return id == "taken"; });
}

Texts calls_of(Texts events) {
  events.push_back(delta("{}", R"("stop")"));
  Texts calls;
  for (const auto& call : assemble(events).calls) calls.push_back(call.name + call.arguments);
  return calls;
}

std::optional<Kind> failure_of(const Texts& events) {
  try {
    assemble(events);
  } catch (const ProviderError& error) {
    return error.kind;
  }
  return std::nullopt;
}

constexpr std::nullptr_t none = nullptr;
constexpr auto kA = R"({"a":1})";
constexpr auto kB = R"({"b":2})";

TEST_CASE("the pieces of one call make one call") {
  const Texts one{R"(read{"a":1})"};
  CHECK(calls_of({piece(0, "x", "read", ""), piece(0, "", none, "{\"a\""), piece(0, none, "", ":1}")}) ==
        one);
  CHECK(calls_of({piece(0, "x", "read", "{\"a\""), piece(0, "x", "read", ":1}"),
                  piece(0, "x", "read", "")}) == one);
  CHECK(calls_of({piece(0, "x", "re", ""), piece(0, none, "ad", kA)}) == one);
  CHECK(calls_of({piece(0, none, none, "{\"a\""), piece(0, "x", "read", ":1}")}) == one);
  CHECK(calls_of({piece(0, "x", "read", ""), piece(0, "y", none, "{\"a\""), piece(0, "z", none, ":1}")}) ==
        one);
  CHECK(calls_of({piece(1, "x", "read", ""), piece(0, none, none, kA)}) == one);
  CHECK(calls_of({piece(0, "x", "read", "{}"), piece(0, none, none, kA)}) == one);
  CHECK(calls_of({piece(0, "x", "read", kA), piece(1, none, none, none)}) == one);
}

TEST_CASE("a call that is sent again runs once") {
  const Texts one{R"(read{"a":1})"};
  CHECK(calls_of({piece(0, "x", "read", "{\"a\""), piece(0, none, none, ":1}"), piece(0, "x", "read", kA)}) ==
        one);
  CHECK(calls_of({piece(0, "x", "read", kA), piece(1, "x", "read", R"({ "a": 1 })")}) == one);
  CHECK(calls_of({piece(0, none, "read", kA), piece(0, none, "read", kA)}) == one);
}

TEST_CASE("two calls stay two whatever their indexes and ids") {
  const Texts two{R"(read{"a":1})", R"(read{"b":2})"};
  CHECK(calls_of({piece(0, "x", "read", kA), piece(0, "y", "read", kB)}) == two);
  CHECK(calls_of({piece(none, none, "read", kA), piece(none, none, "read", ""),
                  piece(none, none, none, kB)}) == two);
  CHECK(calls_of({piece(0, "x", "read", kA), piece(1, "x", "read", kB)}) == two);
  CHECK(calls_of({piece(0, "x", "read", kA), piece(0, "y", "read", ""), piece(1, none, none, kB)}) == two);
  CHECK(calls_of({piece(0, "x", "read", kA), piece(1, "y", "read", ""), piece(0, none, none, kB)}) == two);
  CHECK(calls_of({piece(0, "x", "read", kA), piece(1, "y", "read", kA)}).size() == 2);
  CHECK(calls_of({piece(0, none, "list", "{}"), piece(0, none, "list", "{}"),
                  piece(0, none, "stat", "{}")}) == Texts{"list{}", "stat{}"});
}

TEST_CASE("arguments are kept as written, and never repaired") {
  CHECK(calls_of({piece(0, "x", "f", kA), piece(0, none, none, kB)}) == Texts{R"(f{"a":1}{"b":2})"});
  CHECK(calls_of({piece(0, "x", "f", R"({"a": 0.10)")}) == Texts{R"(f{"a": 0.10)"});
  CHECK(calls_of({delta(R"({"tool_calls":[{"function":{"name":"f","arguments":{"a":0.10}}}]})")}) ==
        Texts{R"(f{"a":0.10})"});
}

TEST_CASE("no arguments are an empty object, unless the output limit may have cut them off") {
  CHECK(calls_of({piece(0, "x", "f", ""), piece(1, "y", "g", "null")}) == Texts{"f{}", "g{}"});
  const auto cut = assemble({piece(0, "x", "f", ""), delta("{}", R"("length")")});
  CHECK(cut.cut_short);
  CHECK(cut.calls.at(0).arguments.empty());
}

TEST_CASE("a missing, unusable or repeated id is minted anew") {
  const Texts ids{"ok", "ok", "", "functions.f:0", std::string(41, 'x'), "taken"};
  Texts events;
  for (const auto& id : ids)
    events.push_back(piece(events.size(), id.c_str(), "f", json_text({{"n", events.size()}}).c_str()));
  events.emplace_back("[DONE]");
  const auto calls = assemble(events).calls;
  REQUIRE(calls.size() == ids.size());
  CHECK(calls[0].id == "ok");
  for (const auto& call : std::span(calls).subspan(1)) CHECK(call.id.size() == 9);
}

TEST_CASE("usage is counted wherever it stands") {
  const auto usage_after = [](const char* event) {
    return assemble(
               {R"({"choices":[]})", delta(R"({"content":"a"})", R"("stop")"), event, R"({"usage":null})"})
        .usage;
  };
  const Usage expected{9, 4, 2};
  CHECK(
      usage_after(
          R"({"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_cache_hit_tokens":4}})") ==
      expected);
  CHECK(usage_after(R"({"choices":[{"usage":{"prompt_tokens":9,"total_tokens":11,"cached_tokens":4}}]})") ==
        expected);
}

TEST_CASE("words are read in each form that servers give them") {
  const auto reply =
      assemble({delta(R"({"reasoning":"a","reasoning_content":"a"})"), "ping",
                delta(R"({"content":[{"type":"thinking","thinking":[{"text":"b"}]},{"text":"c"}]})"),
                delta(R"({"content":"d\ud83d"})"), delta(R"({"content":"\ude00e"})") + "\n[DONE]"});
  CHECK(reply.reasoning == "ab");
  CHECK(reply.text == "cd😀e");
  CHECK(assemble({R"({"choices":[{"message":{"content":"whole"}}]})"}).text == "whole");
  CHECK(assemble({delta(R"({"content":"a"})"), R"({"choices":[{"message":{"content":"a"}}]})", "[DONE]"})
            .text == "a");
}

TEST_CASE("pieces of signed reasoning are joined") {
  const auto reply = assemble(
      {delta(R"({"reasoning_details":[{"type":"t","text":"a","signature":null}]})"),
       delta(R"({"reasoning_details":[{"type":"t","text":"b","signature":"s"},{"type":"e","data":"x"}]})"),
       delta(R"({"content":"c"})"), "[DONE]"});
  CHECK(reply.opaque ==
        R"({"reasoning_details":[{"type":"t","text":"ab","signature":"s"},{"type":"e","data":"x"}]})");
}

TEST_CASE("a reply that is cut, empty, damaged or an error is no reply") {
  CHECK(failure_of({piece(0, "x", "f", kA)}) == Kind::transient);
  CHECK(failure_of({delta(R"({"reasoning":"hm"})", R"("stop")"), "[DONE]"}) == Kind::transient);
  CHECK(failure_of({delta(R"({"content":"a"})"), R"({"choices":[{"del)", "[DONE]"}) == Kind::transient);
  CHECK(failure_of({delta(R"({"content":"a"})", R"("error")")}) == Kind::transient);
  CHECK(failure_of({delta(R"({"content":"a"})", R"("content_filter")")}) == Kind::refused);
  CHECK(failure_of({R"({"error":{"code":400,"message":"no"}})"}) == Kind::refused);
  CHECK(failure_of({R"({"error":null,"choices":[{"delta":{"content":"a"}}]})", "[DONE]"}) == std::nullopt);
}

TEST_CASE("any calls survive any server's way of cutting and labelling them") {
  CHECK(rc::check([] {
    const auto flip = [] { return *rc::gen::arbitrary<bool>(); };
    const bool has_ids = flip();
    const bool repeats_head = flip();
    const bool resends = has_ids && flip();
    const auto indexing = *rc::gen::element<std::string>("true", "zero", "none");
    Texts expected;
    Texts events;
    for (int at = 0, count = *rc::gen::inRange(1, 5); at < count; ++at) {
      const auto name = *rc::gen::element<std::string>("read", "read_all", "bash");
      const auto value = *rc::gen::element<std::string>("{}", R"({"x":{"y":[{}]}})", R"("}{\"")", "0.10");
      const auto arguments = fmt::format(R"({{"n":{},"v":{}}})", at, value);
      const json::value index = indexing == "none" ? json::value() : json::value(indexing == "true" ? at : 0);
      const auto id = has_ids ? fmt::format("id{}", at) : "";
      events.push_back(piece(index, id.c_str(), name.c_str(), ""));
      for (std::size_t from = 0, size = 0; from < arguments.size(); from += size) {
        size = *rc::gen::inRange(1, 12);
        events.push_back(piece(index, repeats_head ? id.c_str() : "", repeats_head ? name.c_str() : "",
                               arguments.substr(from, size).c_str()));
      }
      if (resends) events.push_back(piece(index, id.c_str(), name.c_str(), arguments.c_str()));
      expected.push_back(name + arguments);
    }
    RC_ASSERT(calls_of(events) == expected);
  }));
}

TEST_CASE("calls that are streamed side by side are kept apart by their indexes") {
  CHECK(rc::check([] {
    Texts left{R"({"a":{"b":1}})", R"({"c":"{}"})", R"({"d":[]})"};
    const Texts expected{"f" + left[0], "f" + left[1], "f" + left[2]};
    Texts events{piece(0, "x", "f", ""), piece(1, "y", "f", ""), piece(2, "z", "f", "")};
    while (left != Texts(3)) {
      auto at = *rc::gen::inRange(0, 3);
      while (left[at].empty()) at = (at + 1) % 3;
      events.push_back(piece(at, none, none, left[at].substr(0, 2).c_str()));
      left[at].erase(0, 2);
    }
    RC_ASSERT(calls_of(events) == expected);
  }));
}

}  // namespace
}  // namespace foregone
