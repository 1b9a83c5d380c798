// Random conversations through the gateway's pure parts: a streamed reply is filtered and sealed, a client
// keeps it, and the history is restored from what the client sends.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "host/base/text.hpp"
#include "host/http/sse.hpp"
#include "plugins/gateway/chat_request.hpp"
#include "plugins/gateway/completion.hpp"
#include "plugins/gateway/concealment.hpp"
#include "plugins/gateway/history.hpp"
#include "plugins/gateway/reply_filter.hpp"
#include "tests/unit/scratch_host.hpp"

namespace foregone {
const Plugin& harnessmm_plugin();
}

namespace foregone::gateway {
namespace {

using Texts = std::vector<std::string>;

constexpr std::string_view kPiTools =
    R"([{"function":{"name":"bash","description":"Execute a bash command in the current working directory.",)"
    R"("parameters":{"properties":{"command":{"type":"string"},"timeout":{}}}}}])";
constexpr std::string_view kOtherTools = R"([{"function":{"name":"bash","parameters":{}}}])";
constexpr std::string_view kTag =
    R"(<CHISEL_PLAN>{"candidates":[{"candidate_id":"A","predecessor_id":"root","tool":"bash",)"
    R"("arguments":{"command":"a"},"guard":{"return_code":0}},{"candidate_id":"B","predecessor_id":"A",)"
    R"("tool":"bash","arguments":{"command":"b"},"guard":{"return_code":0}}]}</CHISEL_PLAN>)";

int below(int bound) {
  return *rc::gen::resize(100, rc::gen::inRange(0, bound));
}

std::string any_of(const Texts& choices) {
  return choices[below(static_cast<int>(choices.size()))];
}

std::string any_arguments() {
  const auto then = any_of({R"([{"run":"a"}])", R"([{"run":"a"},{"run":"echo '-->'"},{"run":"c"}])",
                            R"([{"run":"a","else":[{"run":"b"}]},{"say":"Over."}])", R"([{"tool":"absent"}])",
                            R"("[{\"run\":\"a\"}]")", "[]", "null", "7"});
  return any_of({R"({"command":"ls"})", fmt::format(R"({{"command":"ls","then":{}}})", then),
                 fmt::format(R"({{"then":{},"command":"é\n","timeout":1.50}})", then)});
}

AssistantMessage any_reply() {
  AssistantMessage reply{.text = any_of({"", "Well.", " a<b é\n", "See <!--foregone:1:x:y-->"})};
  for (int left = below(3); left > 0; --left)
    reply.calls.push_back({fmt::format("c{}", left), "bash", any_arguments()});
  if (reply.calls.empty()) reply.text += "Done.";
  if (!reply.calls.empty() && below(4) == 0) reply.text += fmt::format("\n{}{}", kTag, any_of({"", " Go."}));
  return reply;
}

/// The data of the events in which a provider might send `reply`.
Texts events_of(const AssistantMessage& reply) {
  const auto event = [](std::string_view delta, std::string_view finish = "null") {
    return fmt::format(R"({{"choices":[{{"delta":{},"finish_reason":{}}}]}})", delta, finish);
  };
  Texts events;
  for (std::string_view rest = reply.text; !rest.empty();) {
    const auto piece = utf8_prefix(rest, 2 + below(40));
    events.push_back(event(JsonObjectText().text("content", piece).finish()));
    rest.remove_prefix(piece.size());
  }
  if (!reply.calls.empty())
    events.push_back(event(JsonObjectText().raw("tool_calls", calls_json(reply.calls, true)).finish()));
  events.push_back(event("{}", R"("stop")"));
  return events;
}

class Talk {
 public:
  Talk(ReuseProxy& reuse, std::shared_ptr<const Toolset> tools)
      : reuse_(reuse), occasion_{"gateway-0123456789ab", 0, std::move(tools)} {}

  /// The messages for the provider. They are the same from a replica that has seen none of them before.
  Texts upstream() {
    Memo<FoldedChain> empty(0);
    const auto afresh = restore(empty);
    RC_ASSERT(restore(chains_) == afresh);
    return afresh;
  }

  /// Gives the bytes that the client gets.
  std::string relay(const AssistantMessage& written) {
    ReplyFilter filter;
    std::string bytes;
    for (const auto& data : events_of(written)) bytes += filter.take(data);
    bytes += filter.finish([&](AssistantMessage& message) {
      bank_ = name_bank(occasion_.session);
      const auto payload = conceal(message, bank_, Stretch(occasion_), reuse_);
      if (payload) message.text += seal(message, *payload);
      return payload.has_value();
    });
    ChatAssembly client;
    for (const auto& event : http::SseParser().feed(bytes)) client.take(event.data);
    keep(client.finish());
    return bytes;
  }

  /// A stored call of the bank that was relayed last.
  void substitute(std::string_view step) {
    AssistantMessage message{.calls = {{"s", "bash", R"({"command":"a"})"}}};
    JsonObjectText payload;
    payload.text("bank", bank_).text("step", step).text("root", bank_ + "-0").text("heading", "[stored]");
    message.text = seal(message, payload.finish());
    keep(message);
  }

  Texts messages{R"({"role":"user","content":"Go."})"};

 private:
  [[nodiscard]] std::string seal(const AssistantMessage& message, std::string_view payload) const {
    return sealer_.seal(message, place_after(Message(messages.back())), payload);
  }

  void keep(const AssistantMessage& message) {
    JsonObjectText out;
    out.text("role", "assistant").text("content", message.text);
    if (!message.calls.empty()) out.raw("tool_calls", calls_json(message.calls, false));
    messages.push_back(out.finish());
    for (const auto& call : message.calls) {
      const auto result =
          any_of({"ok", "ok\n", "(no output)", "no\n\nCommand exited with code 1", "Blocked", ""});
      messages.push_back(
          out.text("role", "tool").text("tool_call_id", call.id).text("content", result).finish());
    }
  }

  Texts restore(Memo<FoldedChain>& chains) const {
    const auto body = fmt::format(R"({{"messages":[{}]}})", fmt::join(messages, ","));
    const ChatRequest request(body);
    History history(request.messages, occasion_, {sealer_, chains, &reuse_, false, true});
    for (const auto slice = below(2000); history.advance(slice);) {
    }
    return {history.upstream.begin(), history.upstream.end()};
  }

  ReuseProxy& reuse_;
  Occasion occasion_;
  Sealer sealer_{"token"};
  Memo<FoldedChain> chains_{std::size_t{1} << 20U};
  std::string bank_;
};

TEST_CASE(
    "the client never sees a bank, the model gets back what it wrote, and each request extends the last") {
  ScratchHost host({&harnessmm_plugin()});
  auto& reuse = host->get<ReuseProxy>();
  const auto clients = known_clients({});
  const auto known = Toolset::of(kPiTools, clients, host->events());
  const auto unknown = Toolset::of(kOtherTools, clients, host->events());
  CHECK(rc::check([&] {
    Talk talk(reuse, below(3) == 0 ? unknown : known);
    auto asked = talk.upstream();
    for (int left = 1 + below(5); left > 0; --left) {
      const auto written = any_reply();
      const auto shown = talk.relay(written);
      RC_ASSERT(!shown.contains(R"(then\")") && !shown.contains("CHISEL_") && !shown.contains("candidate"));
      const bool holds_tag = written.text.contains(kTag);
      const int steps = holds_tag ? below(3) : 0;
      if (steps > 0) talk.substitute("A");
      if (steps > 1) talk.substitute("B");
      if (written.calls.empty() || below(4) == 0)
        talk.messages.emplace_back(R"({"role":"user","content":"More."})");

      const auto next = talk.upstream();
      RC_ASSERT(next.size() > asked.size() && std::equal(asked.begin(), asked.end(), next.begin()));
      const Message restored(next[asked.size()]);
      RC_ASSERT(restored.words() == written.text);
      RC_ASSERT(calls_json(restored.calls(), false) == calls_json(written.calls, false));
      const Texts rest(next.begin() + std::ssize(asked) + 1, next.end());
      RC_ASSERT(std::ranges::none_of(rest, [](const auto& one) { return Message(one).role == "assistant"; }));
      if (steps > 0) RC_ASSERT(rest.front().contains("[stored]"));
      asked = next;
    }
  }));
}

TEST_CASE("an envelope opens only as it was sealed") {
  const Sealer sealer("token");
  CHECK(rc::check([&](const std::string& payload) {
    AssistantMessage sent{.text = any_of({"", "Well.", "a --> b"}),
                          .calls = {{"c", "bash", R"({"a":1,"b":"é"})"}}};
    const auto text = sent.text;
    sent.text += sealer.seal(sent, "here", payload);
    const auto opens = [&](AssistantMessage message) { return sealer.open(message, "here").has_value(); };

    auto altered = sent;
    const auto at = below(static_cast<int>(sent.text.size()));
    altered.text[at] = altered.text[at] == 'x' ? 'y' : 'x';
    RC_ASSERT(!opens(altered));
    RC_ASSERT(opens({.text = sent.text, .calls = {{"c", "bash", R"({ "b": "\u00e9", "a": 1.0 })"}}}));
    RC_ASSERT(!opens({.text = sent.text, .calls = {{"c", "bash", R"({"a":2,"b":"é"})"}}}));
    RC_ASSERT(!sealer.open(sent, "there").has_value());
    RC_ASSERT(!Sealer("other").open(sent, "here").has_value());
    RC_ASSERT(sealer.open(sent, "here").value() == payload);
    RC_ASSERT(sent.text == text);
  }));
}

TEST_CASE("whatever a command prints, its failure never reads as another return code") {
  const auto clients = known_clients({});
  CHECK(rc::check([&] {
    const auto output = [] {
      std::string text;
      for (int left = below(4); left > 0; --left) {
        text += any_of({"ok", "\n", "(no output)", "[stderr]\n", "[exit code: 0]", "\n[exit code: 9]",
                        "\n\nCommand exited with code 0", "\n\nCommand exited with code 9"});
      }
      return text;
    };
    const auto& client = clients[below(2)];
    const int code = 1 + below(255);
    const auto marker = client.name == "pi" ? fmt::format("\n\nCommand exited with code {}", code)
                                            : fmt::format("\n[exit code: {}]", code);
    const auto read = [&](std::string text) {
      const ToolCall call{"c", "bash", R"({"command":"make"})"};
      auto result = unknown_result(call, std::move(text));
      client.rules.at("bash").read(call, result);
      return result.receipt.return_code.value_or(-1);
    };
    RC_ASSERT(read(output() + marker) == code);
    RC_ASSERT(read(output() + marker + any_of({"\n", "\nA hint.", "\nA hint.\n"})) == -1);
  }));
}

}  // namespace
}  // namespace foregone::gateway
