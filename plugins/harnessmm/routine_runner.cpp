#include "routine_runner.hpp"

#include <deque>

#include "engine/routine.hpp"
#include "engine/wording.hpp"
#include "host/agent/agent.hpp"
#include "host/base/text.hpp"
#include "host/model/call_id.hpp"
#include "host/session/entry_json.hpp"
#include "reuse.hpp"

namespace foregone::harnessmm {
namespace {

/// What the tool of an agent's latest routine step was given.
struct Given {
  std::string arguments;
};

Task<const ToolResult*> witness(FinishedRun& finished, Next<PostExecute> next) {
  auto& run = finished.run;
  if (run.message.origin == RoutineEngine::kOrigin) run.agent.state<Given>().arguments = run.arguments;
  return next();
}

AssistantMessage message_for(const Action& action, const Catalogue& tools) {
  AssistantMessage message{
      .text = action.say.value_or(""), .origin = std::string(RoutineEngine::kOrigin), .mark = action.id};
  if (action.say) return message;
  message.calls.push_back(
      {.id = new_call_id(),
       .name = action.tool,
       .arguments = action.arguments,
       .heading = fmt::format("[{}: {}]", action.is_else() ? "else" : "step", describe(action, tools))});
  return message;
}

/// One run of a routine.
class Walk {
 public:
  Walk(Agent& agent, Ledger& ledger, std::string steps)
      : agent_(agent), ledger_(ledger), tools_(tools_of(agent)) {
    auto routine = read_routine(steps, tools_);
    root_ = std::move(routine.root);
    standing_.written = {.text = std::move(steps), .bank = std::move(routine.bank)};
  }

  Task<> to_the_end() {
    auto first = message_for(root_, tools_);
    standing_.episode.root = {&first, entries().size()};
    unrecorded_.push_back(routine_start(standing_, tools_));
    co_await take(root_, first);
    while (true) {
      const auto decision = choose(standing_, tools_, kRoutineLimits);
      if (decision.kind == Decision::Kind::exhausted || decision.eligible.empty()) co_return;
      const auto& action = standing_.bank().actions[decision.eligible.front()];
      if (decision.kind == Decision::Kind::defer) co_return fail(action, decision.obstacle.detail, "");
      co_await yield_now();
      standing_.path.push_back(decision.eligible.front());
      auto message = message_for(action, tools_);
      unrecorded_.push_back(routine_step_start(standing_, tools_, message));
      co_await take(action, std::move(message));
    }
  }

  /// Once the step that was started last has its result: certifies it, and holds it against its expectation.
  void settle() {
    const auto* action = std::exchange(started_, nullptr);
    if (action == nullptr || position_ == entries().size()) return;  // Its message could not be logged.
    auto& episode = standing_.episode;
    auto& step = action == &root_ ? episode.root : episode.substituted.emplace_back();
    step = {&std::get<AssistantMessage>(entries().at(position_)), position_};
    for (auto at = position_; at < entries().size(); ++at) {
      if (const auto* result = std::get_if<ToolResult>(&entries()[at])) step.outcomes.push_back({result, at});
    }
    if (action != &root_) {
      unrecorded_.push_back(routine_step_end(standing_, tools_, Witness{agent_.state<Given>().arguments}));
    }
    if (action->say) {
      run.said = *action->say;
    } else if (const auto& result = *step.outcomes.at(0).result;
               auto why = unmet(action->expectation, result.receipt)) {
      fail(*action, std::move(*why), result.text);
    }
  }

  /// The end of one step and the start of the next share a commit.
  void record() {
    const auto events = std::exchange(unrecorded_, {});
    if (events.empty()) return;
    ledger_.record_routine(agent_.id(), standing_, events);
    for (const auto& event : events) {
      if (event.kind == kind::kCertificate) ++run.certificates;
      if (event.kind == kind::kUncertified) ++run.uncertified;
    }
    ledger_.flush();
  }

  /// For a cancellation, or a record that cannot be written.
  void cut_short(const std::exception& error) {
    run.interrupted = run.interrupted || is_cancellation(error);
    if (run.interrupted) return;
    fail(standing_.path.empty() ? root_ : standing_.bank().actions[standing_.last()],
         fmt::format("the step cannot be recorded: {}", valid_utf8(error.what())), "");
  }

  RoutineRun run;

 private:
  [[nodiscard]] const std::deque<Entry>& entries() const { return agent_.conversation().entries(); }

  Task<> take(const Action& action, AssistantMessage message) {
    record();
    position_ = entries().size();
    started_ = &action;
    ++run.steps;
    co_await agent_.act(std::move(message));
    settle();
  }

  void fail(const Action& action, std::string why, std::string_view output) {
    if (run.fault) return;
    run.fault = StepFault{action.pointer, std::move(why)};
    run.output = output;
  }

  Agent& agent_;
  Ledger& ledger_;
  Catalogue tools_;
  Action root_;
  Standing standing_{};
  std::vector<ReuseEvent> unrecorded_;
  const Action* started_ = nullptr;
  std::size_t position_ = 0;  ///< Of the message of `started_`.
};

}  // namespace

std::optional<StepFault> RoutineRunner::check(const Agent& agent, std::string_view steps) const {
  try {
    read_routine(steps, tools_of(agent));
    return std::nullopt;
  } catch (const EntryError& error) {
    return StepFault{error.pointer, error.what()};
  }
}

Task<RoutineRun> RoutineRunner::run(Agent& agent, std::string steps) {
  const auto witnessing = host_.events().listen<PostExecute>(kPluginId, 0, witness);
  Walk walk(agent, ledger_, std::move(steps));
  try {
    co_await walk.to_the_end();
  } catch (const std::exception& error) {
    walk.cut_short(error);
  }
  // A cancelled caller finds out at its next wait; the log and the record are put in order first.
  const bool threw = co_await asio::this_coro::throw_if_cancelled();
  co_await asio::this_coro::throw_if_cancelled(false);
  try {
    co_await agent.close_open_calls();
    walk.settle();
    walk.record();
  } catch (const Error& error) {
    walk.cut_short(error);
  }
  co_await asio::this_coro::throw_if_cancelled(threw);
  co_return walk.run;
}

std::vector<CertifiedChain> RoutineRunner::certified_chains(std::string_view session) {
  host_.mount(Role::agent);
  Catalogue tools{[this](std::string_view name) { return host_.tools().find(name); }};
  for (const auto& [name, tool] : host_.tools().all()) {
    if (tool->is_shell) tools.shell = tool;
  }
  const auto certified = ledger_.certified_positions(session);
  std::vector<CertifiedChain> chains;
  std::deque<Entry> episode;
  std::size_t start = 0;
  const auto end_episode = [&] {
    const auto is_certified = [&](const Step& step) { return certified.contains(start + step.position); };
    const auto standing = decide(episode, tools, kRoutineLimits);
    if (auto chain = standing ? certified_chain(*standing, tools, is_certified) : std::nullopt) {
      chains.push_back(std::move(*chain));
    }
    start += std::exchange(episode, {}).size();
  };
  host_.sessions().read(session, 0, [&](std::string_view json) {
    auto entry = parse_entry(json);
    const auto* message = std::get_if<AssistantMessage>(&entry);
    if (message != nullptr && message->origin != AssistantMessage::kReuse) end_episode();
    episode.push_back(std::move(entry));
  });
  end_episode();
  return chains;
}

}  // namespace foregone::harnessmm
