#include "plugins/compaction/plan.hpp"

#include <doctest/doctest.h>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "plugins/compaction/summary.hpp"

using namespace foregone;
using namespace foregone::compaction;

namespace {

constexpr Budget kBudget{32'000, 0.1};

/// A request, then steps that each have a call of the model's and a reused one folded into it.
void add_steps(Conversation& conversation, int steps) {
  conversation.add(UserMessage{"the request"});
  for (int step = 0; step < steps; ++step) {
    const auto id = std::to_string(step);
    conversation.add(
        AssistantMessage{.calls = {{.id = id, .name = "read", .arguments = "{}"}}, .opaque = "{}"});
    conversation.add(ToolResult{.call_id = id, .text = std::string(1000, '7')});
    conversation.add(
        AssistantMessage{.calls = {{.id = "r" + id, .parent = id, .heading = "then"}}, .origin = "reuse"});
    conversation.add(ToolResult{.call_id = "r" + id, .text = "结果 " + id});
  }
}

std::string output_at(const Conversation& conversation, std::size_t message) {
  return std::get<WireResults>(conversation.messages()[message]).results.front().text.str();
}

}  // namespace

TEST_CASE("a summary keeps the request and whole steps, and makes their reasoning stale") {
  for (Tokens recent = 0; recent < 4000; recent += 350) {
    Conversation conversation;
    add_steps(conversation, 10);
    conversation.add(
        Compaction{.dropped = plan_summary(conversation, kBudget, recent, 0), .summary = "so far"});
    const auto messages = conversation.messages();
    const auto opening = std::get<WireUser>(messages.front()).text.str();
    CHECK((opening.contains("so far") && opening.ends_with("\nthe request")));
    CHECK(std::get<WireAssistant>(messages[1]).stale);
    CHECK(output_at(conversation, messages.size() - 1) == std::string(1000, '7') + "\nthen\n结果 9");
    CHECK(std::get<ToolResult>(conversation.entries()[2]).text.empty());
  }
}

TEST_CASE("a compaction that would part a call from its result is refused") {
  Conversation conversation;
  add_steps(conversation, 2);
  CHECK_THROWS_AS(conversation.add(Compaction{.dropped = 2}), Error);
}

TEST_CASE("clearing shortens old output and spares the newest") {
  Conversation conversation;
  add_steps(conversation, 20);
  const auto clearing = plan_clearing(conversation, kBudget);
  conversation.add(clearing.entry);
  CHECK(output_at(conversation, 2).size() <= 200);
  CHECK(output_at(conversation, 2).ends_with("结果 0"));
  CHECK(output_at(conversation, 40).size() > 1000);
  CHECK(estimate(conversation) <= clearing.after + 40);
}

TEST_CASE("clearing pays only for a large batch in a session that is likely to go on") {
  const Clearing half{.before = 200, .after = 100};
  CHECK(pays(half, 100'000, 20, kBudget));
  CHECK_FALSE(pays(half, 100'000, 5, kBudget));
  CHECK_FALSE(pays(half, 100'000, 20, {32'000, 0.02}));
  CHECK_FALSE(pays(half, 40'000, 1000, kBudget));
}

TEST_CASE("clearing waits longer where filling the cache costs extra") {
  const Clearing half{.before = 200, .after = 100};
  CHECK(pays(half, 100'000, 10, budget_of("openai/gpt-5")));
  CHECK_FALSE(pays(half, 100'000, 10, budget_of("anthropic/claude-opus-4-7")));
}

TEST_CASE("a window goes by the model, under any provider, and is modest for an unknown one") {
  CHECK(budget_of("openrouter/anthropic/claude-sonnet-4.6").window == 1'000'000);
  CHECK(budget_of("anthropic/claude-opus-4-5").window == 200'000);
  CHECK(budget_of("openai/gpt-6.2-sol").window == 272'000);
  CHECK(budget_of("openai/gpt-5.2-chat-latest").window == 128'000);
  CHECK(budget_of("ollama/deepseek-v4").window == 32'000);
  CHECK(budget_of("office/x").window == 128'000);
}

TEST_CASE("a transcript fits any room, as valid text") {
  Conversation conversation;
  add_steps(conversation, 30);
  for (const Tokens room : {0, 10, 500, 5000}) {
    const auto text = transcript(conversation.messages(), room);
    CHECK(estimate(text) <= room);
    CHECK(valid_utf8(text) == text);
    CHECK((room < 500 || text.contains("the request")));
  }
}
