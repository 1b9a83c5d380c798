#include "run.hpp"

#include <algorithm>

#include "host/agent/front_end.hpp"
#include "host/agent/progress.hpp"
#include "host/base/console.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "shelf.hpp"

namespace foregone::routines {
namespace {

constexpr std::string_view kToolName = "run_routine";
constexpr std::size_t kStepsBytes = std::size_t{32} << 10U;
constexpr std::size_t kOutputBytes = std::size_t{8} << 10U;
constexpr std::size_t kDescriptionBytes = 120;

/// Runs a routine in the agent's session, under a message that shows a model what the results are of.
Task<RoutineRun> perform(Agent& agent, const Routine& routine) {
  auto& engine = agent.host().get<RoutineEngine>();
  co_await agent.get_ready();
  if (const auto fault = engine.check(agent, routine.steps)) throw UsageError("{}", routine.explain(*fault));
  agent.append(UserMessage{
      fmt::format("Routine {}{}{}\nIts steps: {}\nThe host ran them, with these results:", routine.name,
                  routine.description.empty() ? "" : ": ", trim(routine.description),
                  excerpt(routine.steps, kStepsBytes))});
  co_return co_await engine.run(agent, routine.steps);
}

std::string failure_of(const Routine& routine, const RoutineRun& run) {
  return fmt::format("routine {} failed at {}", routine.name, routine.explain(run.fault.value()));
}

/// A routine's runs for the user, and the model's turn between them.
class Attempt {
 public:
  Attempt(Agent& agent, Routine routine) : agent_(agent), routine_(std::move(routine)) {}

  Task<> make(bool retry) {
    co_await run_once();
    if (last_.passed() || last_.interrupted || agent_.model().empty()) co_return;
    const auto failure = failure_of(routine_, last_);
    const auto notice = failure + "; the model takes over";
    agent_.emit(Notice{notice});
    agent_.append(
        Note{.text = fmt::format(
                 "[The {}. The steps after it did not run, apart from its else. Find the cause and repair "
                 "it. Leave the routine's file as it is. {}]",
                 failure,
                 retry ? "The host then runs the whole routine again." : "Then do what it left undone.")});
    turn_ = co_await agent_.turn(std::nullopt, Answerer::model);
    // The steps are those that were read at the start, whatever has become of the file.
    if (retry && turn_.end == TurnResult::End::answered) co_await run_once();
  }

  [[nodiscard]] ExitCode report(const Invocation& invocation) const {
    const auto result = outcome();
    if (invocation.json()) {
      console::json_line(with_json_member(result_json(agent_.id(), result), "routine", counts_json()));
      if (!result.error.empty()) console::complain(result.error);
      return result.exit_code;
    }
    const bool is_latest = runs_ > 1 || turn_.model_requests == 0;
    if (is_latest && !trim(last_.output).empty())
      console::err_line(trim(excerpt(last_.output, kOutputBytes)));
    if (!result.error.empty()) return report_turn(invocation, agent_.id(), result);
    if (!result.text.empty()) console::out_line(result.text);
    console::err("routine {} passed: {}, {} (session {})", routine_.name, counted(last_.steps, "step"),
                 turn_summary(result), agent_.id());
    return result.exit_code;
  }

 private:
  Task<> run_once() {
    last_ = co_await perform(agent_, routine_);
    ++runs_;
    total_.steps += last_.steps;
    total_.certificates += last_.certificates;
    total_.uncertified += last_.uncertified;
  }

  [[nodiscard]] TurnResult outcome() const {
    auto result = turn_;
    if (!last_.said.empty() && (runs_ > 1 || result.text.empty())) result.text = last_.said;
    result.zero_model = last_.passed() && result.model_requests == 0;
    if (last_.passed() || turn_.end == TurnResult::End::interrupted) return result;
    result.end = last_.interrupted ? TurnResult::End::interrupted : TurnResult::End::failed;
    result.exit_code = last_.interrupted ? ExitCode::interrupted : ExitCode::failed;
    result.error = last_.interrupted
                       ? "interrupted"
                       : fmt::format("{} (session {})", failure_of(routine_, last_), agent_.id());
    if (!turn_.error.empty()) result.error += "; the model's turn failed too: " + turn_.error;
    return result;
  }

  [[nodiscard]] std::string counts_json() const {
    JsonObjectText out;
    out.text("name", routine_.name)
        .flag("passed", last_.passed())
        .integer("runs", runs_)
        .integer("steps", total_.steps);
    return out.integer("certificates", total_.certificates)
        .integer("uncertified", total_.uncertified)
        .finish();
  }

  Agent& agent_;
  Routine routine_;
  RoutineRun last_;
  RoutineRun total_;
  int runs_ = 0;
  TurnResult turn_;
};

Task<ExitCode> run_for_user(Invocation& invocation) {
  auto& host = invocation.host();
  const Shelf shelf(host);
  auto routine = shelf.load(shelf.find(invocation.value("ROUTINE")));
  Agent agent(host, {.observer = observer_for(invocation)});
  announce_session(invocation, agent.id());
  if (invocation.has("--retry") && agent.model().empty())
    agent.emit(Notice{"--retry follows a model's repair, and no model is configured: name one with -m"});
  Attempt attempt(agent, std::move(routine));
  co_await attempt.make(invocation.has("--retry"));
  co_return attempt.report(invocation);
}

/// The caller's session has a call open, so the steps get a session of their own, with the caller's rights.
AgentOptions options_under(const Agent& caller) {
  auto options = caller.options();
  options.resume.clear();
  options.owner = caller.id();
  options.observer = nullptr;
  options.offers = [offers = options.offers](const Tool& tool) {
    return tool.spec.name != kToolName && (!offers || offers(tool));
  };
  return options;
}

Task<ToolResult> run_for_model(ToolRun& call) {
  auto& host = call.agent.host();
  const Shelf shelf(host);
  const auto routine = shelf.load(shelf.file_of(text_at(call.parsed(), "name")));
  Agent agent(host, options_under(call.agent));
  const auto run = co_await perform(agent, routine);
  if (run.interrupted) throw_cancellation();

  const auto verdict =
      run.passed() ? fmt::format("routine {} passed", routine.name) : failure_of(routine, run);
  const auto results = std::get<WireUser>(agent.conversation().messages().front()).text.str();
  const auto opening = agent.conversation().last_user()->text.size();
  auto result = ToolResult::success(
      fmt::format("{} (session {}){}\n{}", verdict, agent.id(),
                  excerpt(std::string_view(results).substr(opening), kOutputBytes), run.said));
  result.receipt.return_code = run.passed() ? 0 : 1;
  co_return result;
}

}  // namespace

Command run_command() {
  return {.name = "routines run",
          .summary = "Run a routine; a model is asked only if a step fails",
          .options = {{"ROUTINE", "A name in .foregone/routines/, or a YAML file", Option::Kind::value, true},
                      {"--retry", "Run it once more after the model's repair", Option::Kind::flag}},
          .runs_turns = true,
          .run = run_for_user};
}

Tool routine_tool() {
  // It changes nothing by itself: each step meets policy and approval.
  return {.spec = {std::string(kToolName), "Run a stored routine.",
                   R"({"type":"object","properties":{"name":{"type":"string"}},"required":["name"]})"},
          .effect = Effect::reads,
          .headline = "name",
          .run = run_for_model};
}

void advertise_routines(Host* host, PrefixDraft& draft) {
  const auto tool = std::ranges::find(draft.tools, kToolName, &ToolSpec::name);
  if (tool == draft.tools.end()) return;
  const Shelf shelf(*host);
  std::string listed;
  for (const auto& file : shelf.files()) {
    try {
      const auto routine = shelf.load(file);
      listed += fmt::format("\n{}: {}", routine.name, one_line(routine.description, kDescriptionBytes));
    } catch (const UsageError&) {
      // Nothing of a file that cannot run reaches the model; `routines list` tells the user why.
      continue;
    }
  }
  if (listed.empty()) {
    draft.tools.erase(tool);
  } else {
    tool->description += listed;
  }
}

}  // namespace foregone::routines
