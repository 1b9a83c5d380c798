// Random banks, receipts and histories through the real loop, against an oracle that reads a plan the way a
// person would: top to bottom. It shares no code with the engine, and builds no graph.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "host/base/json_text.hpp"
#include "host/services/reuse_status.hpp"
#include "plugins/harnessmm/record/verify.hpp"
#include "tests/unit/scratch_host.hpp"

namespace foregone {
const Plugin& harnessmm_plugin();
}

namespace foregone::harnessmm {
namespace {

int below(int bound) {
  return *rc::gen::resize(100, rc::gen::inRange(0, bound));
}

bool one_in(int odds) {
  return below(odds) == odds - 1;
}

struct Expectation {
  int code = 0;
  bool wants_ok = false;
  bool wants_quiet = false;

  static Expectation any() { return {one_in(6) ? 1 : 0, one_in(3), one_in(4)}; }

  [[nodiscard]] std::string json() const {
    return fmt::format(R"({{"return_code":{}{}{}}})", code, wants_ok ? R"(,"stdout_contains":"ok")" : "",
                       wants_quiet ? R"(,"stderr_empty":true)" : "");
  }

  /// By trying every world that the receipt leaves possible; nothing if they disagree.
  [[nodiscard]] std::optional<bool> met_by(const Receipt& seen) const {
    if (seen.timed_out) return std::nullopt;
    std::set<bool> answers;
    for (const int hidden_code : {0, 1, 2}) {
      for (const auto* hidden_text : {"", "ok"}) {
        const int real =
            seen.pipeline_failed && seen.return_code == 0 ? hidden_code : seen.return_code.value();
        const auto out = seen.out + (seen.out_truncated ? hidden_text : "");
        answers.insert(real == code && (!wants_ok || out.contains("ok")) &&
                       (!wants_quiet || seen.err.empty()));
      }
    }
    return answers.size() == 1 ? std::optional(*answers.begin()) : std::nullopt;
  }
};

struct Planned {
  int call = 0;
  Expectation expect;
  std::vector<Planned> otherwise;
  int after = 0;  ///< In a tag: the call that `expect` is about.
};

/// What the model writes in one history, and what each call returns. Calls are known by their numbers.
struct Story {
  int add_call() {
    receipts.push_back({.return_code = one_in(6) ? 1 : 0,
                        .timed_out = one_in(20),
                        .pipeline_failed = one_in(12),
                        .out = one_in(4) ? "no" : "ok",
                        .err = one_in(6) ? "warning" : "",
                        .out_truncated = one_in(6)});
    return static_cast<int>(receipts.size()) - 1;
  }

  std::vector<Planned> any_list(int& room) {
    std::vector<Planned> list;
    while (room > 0 && !one_in(5)) {
      --room;
      list.push_back({add_call(), Expectation::any()});
      if (one_in(3)) list.back().otherwise = any_list(room);
    }
    return list;
  }

  static std::string then_json(const std::vector<Planned>& list) {
    std::vector<std::string> entries;
    for (const auto& entry : list) {
      entries.push_back(fmt::format(R"({{"tool":"probe","args":{{"n":{}}},"expect":{},"else":{}}})",
                                    entry.call, entry.expect.json(), then_json(entry.otherwise)));
    }
    return fmt::format("[{}]", fmt::join(entries, ","));
  }

  void follow_then(const std::vector<Planned>& list, int room) {
    for (const auto& entry : list) {
      if (room-- == 0) return;
      due.push_back(entry.call);
      const auto met = entry.expect.met_by(receipts[entry.call]);
      if (met == false) follow_then(entry.otherwise, room);
      if (met != true) return;
    }
  }

  void add_then(int root) {
    int room = 16;
    const auto list = any_list(room);
    ToolCall call{fmt::format("c{}", root), "probe",
                  fmt::format(R"({{"n":{},"then":{}}})", root, then_json(list))};
    replies.push_back({.calls = {call}});
    bool starts = Expectation{}.met_by(receipts[root]) == true;
    if (one_in(4)) {
      const int other = add_call();
      replies.back().calls.push_back(
          {fmt::format("c{}", other), "probe", fmt::format(R"({{"n":{}}})", other)});
      due.push_back(other);
      starts = starts && Expectation{}.met_by(receipts[other]) == true;
    }
    if (starts && enabled) follow_then(list, cap);
  }

  void add_tag(int root) {
    const auto id = [&](int call) { return call == root ? "root" : std::string(1, 'A' + call - root - 1); };
    std::vector<Planned> plan;
    std::vector<std::string> candidates;
    for (int count = below(7); count > 0; --count) {
      const int call = add_call();
      plan.push_back({call, Expectation::any(), {}, one_in(3) ? root + below(call - root) : call - 1});
      candidates.push_back(fmt::format(
          R"({{"candidate_id":"{}","predecessor_id":"{}","tool":"probe","arguments":{{"n":{}}},"guard":{}}})",
          id(call), id(plan.back().after), call, plan.back().expect.json()));
    }
    replies.push_back({.text = fmt::format(R"(<CHISEL_PLAN>{{"candidates":[{}]}}</CHISEL_PLAN>)",
                                           fmt::join(candidates, ",")),
                       .calls = {{fmt::format("c{}", root), "probe", fmt::format(R"({{"n":{}}})", root)}}});
    if (!enabled || std::ranges::all_of(plan, [&](const auto& one) { return one.after == root; })) return;
    for (int step = 0; step < cap; ++step) {
      const int last = due.back();
      auto possible = plan;
      std::erase_if(possible, [&](const auto& one) {
        return one.after != last || one.expect.met_by(receipts[last]) == false;
      });
      if (possible.size() != 1 || possible[0].expect.met_by(receipts[last]) != true) return;
      due.push_back(possible[0].call);
    }
  }

  void add_turn() {
    for (int count = below(3) + 1; count > 0; --count) {
      const int root = add_call();
      due.push_back(root);
      one_in(3) ? add_tag(root) : add_then(root);
    }
    replies.push_back({.text = "Done."});
  }

  bool enabled = true;
  int cap = 8;
  std::vector<Receipt> receipts;
  std::deque<AssistantMessage> replies;
  std::vector<int> due;  ///< The calls that must run, in order.
};

std::string wire_text(const Conversation& conversation) {
  auto text = conversation.prefix().system;
  for (const auto& tool : conversation.prefix().tools) text += tool.name + tool.parameters;
  for (const auto& message : conversation.messages()) {
    std::visit(Match{[&](const WireUser& user) { text += user.text.str(); },
                     [&](const WireAssistant& assistant) {
                       text += assistant.message->text;
                       for (const auto& call : assistant.message->calls) text += call.id + call.arguments;
                     },
                     [&](const WireResults& group) {
                       for (const auto& result : group.results) text += result.text.str() + '|';
                     }},
               message);
    text += '\0';
  }
  return text;
}

/// A story, played on a real host.
struct Play {
  Play(Story told, std::vector<const Plugin*> plugins, std::vector<Setting> settings)
      : story(std::move(told)), host(std::move(plugins), std::move(settings)) {}

  Task<ToolResult> probe(ToolRun& run) {
    ran.push_back(static_cast<int>(integer_at(run.parsed(), "n").value()));
    co_return ToolResult{.text = "result", .receipt = story.receipts.at(ran.back())};
  }

  Task<AssistantMessage> reply(const ModelName& /*model*/, ModelRequest& request) {
    auto text = wire_text(request.conversation);
    requests.push_back(text.erase(text.find(host->workspace()), host->workspace().string().size()));
    auto message = story.replies.at(requests.size() - 1);
    co_return message;
  }

  /// Runs turns until the model has no reply left. One that meets the step limit is resumed, or left.
  void run(bool resume = false) {
    const auto tool = host->tools().add(
        {.spec = {"probe", "", R"({"type":"object"})"}, .run = std::bind_front(&Play::probe, this)});
    const auto provider = host->models().add("story", std::bind_front(&Play::reply, this));
    Agent agent(*host, {.model = "story/x"});
    for (bool stopped = false; requests.size() < story.replies.size();) {
      const auto result = block_on(agent.turn(stopped && resume ? std::nullopt : std::optional("Go on.")));
      stopped = result.end == TurnResult::End::step_limit;
      RC_ASSERT(stopped || result.error.empty());
      substitutions += result.substitutions;
    }
  }

  void check_requests_and_record() {
    for (std::size_t at = 1; at < requests.size(); ++at)
      RC_ASSERT(requests[at].starts_with(requests[at - 1]));
    RC_ASSERT(std::set(ran.begin(), ran.end()).size() == ran.size());
    const auto status =
        object_at(parse_json_object(host->get<ReuseStatus>().panel_json("")).value(), "status");
    const auto& counters = object_at(status, "counters");
    RC_ASSERT(integer_at(counters, "substitutions") == substitutions);
    RC_ASSERT(integer_at(counters, "requests") == substitutions + std::ssize(requests));
    RC_ASSERT(integer_at(status, "pendingActions") == 0);
    Tables tables(host->home());
    AuditLog log(host->home(), tables);
    const auto verified = block_on(verify_all(log, host->sessions()));
    RC_ASSERT(verified.problem.empty());
    RC_ASSERT(verified.certificates == substitutions);
  }

  Story story;
  ScratchHost host;
  std::vector<int> ran;
  std::vector<std::string> requests;
  int substitutions = 0;
};

Story any_story(bool enabled) {
  Story story{.enabled = enabled, .cap = one_in(3) ? 2 : 8};
  for (int turns = below(2) + 1; turns > 0; --turns) story.add_turn();
  return story;
}

Setting set(const char* key, json::value value) {
  return {"harnessmm-guarded-reuse", key, std::move(value), "test"};
}

TEST_CASE("a call is substituted exactly when it is the one stored successor whose guard is true") {
  int substitutions = 0;
  CHECK(rc::check([&] {
    const auto story = any_story(true);
    Play play(story, {&harnessmm_plugin()}, {set("maximumFastSteps", story.cap)});
    play.run();
    RC_ASSERT(play.ran == story.due);
    play.check_requests_and_record();
    substitutions += play.substitutions;
  }));
  CHECK(substitutions > 100);
}

TEST_CASE("a resume or a new message ends a bank, and nothing runs twice or out of turn") {
  CHECK(rc::check([] {
    const auto story = any_story(true);
    const int steps = below(3) + 1;
    Play play(story, {&harnessmm_plugin()},
              {set("maximumFastSteps", story.cap), {"agent", "maxSteps", steps, "test"}});
    play.run(one_in(2));
    auto due = story.due;
    std::erase_if(due, [&](int call) { return std::ranges::find(play.ran, call) == play.ran.end(); });
    RC_ASSERT(play.ran == due);
    RC_ASSERT(steps > 1 || play.substitutions == 0);
    play.check_requests_and_record();
  }));
}

TEST_CASE("with enabled: false, requests are those of a host without the plugin") {
  CHECK(rc::check([] {
    const auto story = any_story(false);
    Play off(story, {&harnessmm_plugin()}, {set("enabled", false)});
    Play absent(story, {}, {});
    off.run();
    absent.run();
    RC_ASSERT(off.requests == absent.requests);
    RC_ASSERT(off.ran == story.due);
  }));
}

TEST_CASE("a call that another plugin denies or alters is uncertified") {
  for (const bool deny : {true, false}) {
    Story story{.receipts = {{.return_code = 0}, {.return_code = 0}}};
    story.replies = {{.calls = {{"c", "probe", R"({"n":0,"then":[{"tool":"probe","args":{"n":1}}]})"}}},
                     {.text = "Done."}};
    Play play(story, {&harnessmm_plugin()}, {});
    const auto meddler =
        play.host->events().listen<PreExecute>("meddler", 0, [&](ToolRun& run, auto) -> Task<Verdict> {
          run.arguments = with_json_member(run.arguments, "more", "1");
          co_return Verdict{run.message.from_model() || !deny, "no"};
        });
    play.run();
    const auto panel = play.host->get<ReuseStatus>().panel_json("");
    CHECK(panel.contains(R"("substitutions":1,"certificates":0,"uncertified":1)"));
    CHECK(panel.contains(deny ? R"("reason":"denied")" : R"("reason":"altered")"));
  }
}

}  // namespace
}  // namespace foregone::harnessmm
