#include "host/session/conversation.hpp"

#include <doctest/doctest.h>

#include "host/base/error.hpp"
#include "host/session/entry_json.hpp"

using namespace foregone;

namespace {

AssistantMessage model_calls(const std::vector<std::string>& ids) {
  AssistantMessage message;
  for (const auto& id : ids) message.calls.push_back({.id = id, .name = "tool", .arguments = "{}"});
  return message;
}

AssistantMessage host_calls(std::string id, std::string parent) {
  return {.calls = {{.id = id, .name = "tool", .parent = std::move(parent), .heading = "[" + id + "]"}},
          .origin = "reuse"};
}

ToolResult result(const std::string& id) {
  return {.call_id = id, .text = "out " + id};
}

void sketch(std::string& out, const WireMessage& message) {
  std::visit(
      Match{[&](const WireUser& user) { out += "<user " + user.text.str() + ">"; },
            [&](const WireAssistant& assistant) { out += assistant.foreign ? "<foreign>" : "<assistant>"; },
            [&](const WireResults& group) {
              for (const auto& one : group.results) out += "<" + one.call->id + " " + one.text.str() + ">";
            }},
      message);
}

std::string sketch_of(const Conversation& conversation) {
  return std::string(conversation.encoded("sketch", conversation.messages().size(), sketch));
}

}  // namespace

TEST_CASE("results of calls that the host wrote, and notes, are folded into their parent's result") {
  Conversation conversation;
  for (const auto& entry :
       std::vector<Entry>{UserMessage{"go"}, model_calls({"a", "b"}), result("a"), result("b"),
                          host_calls("c", "a"), result("c"), Note{"a", "d did not run"}}) {
    conversation.add(entry);
    sketch_of(conversation);
  }
  CHECK(sketch_of(conversation) == "<user go><assistant><a out a\n[c]\nout c\nd did not run><b out b>");
}

TEST_CASE("a call with no parent is folded into the user's message") {
  Conversation conversation;
  for (const auto& entry : std::vector<Entry>{UserMessage{"go"}, host_calls("a", ""), result("a")})
    conversation.add(entry);
  CHECK(sketch_of(conversation) == "<user go\n[a]\nout a>");
}

TEST_CASE("a result that has been sent is not changed by a late note") {
  Conversation conversation;
  for (const auto& entry : std::vector<Entry>{model_calls({"a"}), result("a"), model_calls({})})
    conversation.add(entry);
  const auto sent = sketch_of(conversation);
  conversation.add(Note{"a", "late"});
  CHECK(sketch_of(conversation) == sent + "<user late>");
}

TEST_CASE("each message is encoded once, however long the conversation grows") {
  Conversation conversation;
  std::size_t encodings = 0;
  for (int step = 0; step < 100; ++step) {
    conversation.add(model_calls({std::to_string(step)}));
    conversation.add(result(std::to_string(step)));
    conversation.encoded("count", conversation.messages().size(), [&](auto&, auto&) { ++encodings; });
  }
  CHECK(encodings == 200);
}

TEST_CASE("a change of model marks what the earlier one wrote") {
  Conversation conversation;
  conversation.add(Prefix{.model = "a/one"});
  conversation.add(model_calls({}));
  CHECK(sketch_of(conversation) == "<assistant>");
  conversation.add(Prefix{.model = "b/two"});
  conversation.add(model_calls({}));
  CHECK(sketch_of(conversation) == "<foreign><assistant>");
}

TEST_CASE("every field of an entry survives its stored form") {
  const std::vector<std::string> stored{
      R"({"type":"prefix","model":"a/b","workspace":"/w","system":"s","tools":[{"name":"t","description":"d","parameters":"{}"}]})",
      R"({"type":"user","text":"hi"})",
      R"({"type":"assistant","text":"t","calls":[{"id":"i","name":"n","arguments":"{\"x\":1.10","opaque":"{}","parent":"p","heading":"h"}],"usage":{"input":3,"cached":2,"output":1},"reasoning":"r","opaque":"[]","cut_short":true,"origin":"reuse","mark":"A"})",
      R"({"type":"tool_result","call_id":"i","text":"t","receipt":{"return_code":0,"signal":9,"timed_out":true,"running":true,"pipeline_failed":true,"stdout":"o","stdout_truncated":true,"stderr":"e","stderr_truncated":true,"error":"x"},"diff":"d","fate":"denied"})",
      R"({"type":"note","call_id":"i","text":"t"})",
      R"({"type":"resumption"})",
      R"({"type":"aside","purpose":"p","usage":{"input":1,"cached":0,"output":2}})",
  };
  for (const auto& text : stored) CHECK(entry_json(parse_entry(text)) == text);
}
