#include "specialist.hpp"

#include <algorithm>
#include <array>

#include "briefs.hpp"
#include "host/agent/prefix_draft.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/services/sandbox.hpp"

namespace foregone::tasks {
namespace {

constexpr std::string_view kRunScript = "run_script", kFetch = "fetch";
/// By name, since any other tool, such as an MCP server's, may see past the sandbox.
constexpr auto kTools =
    std::to_array<std::string_view>({"bash", "read", "write", "edit", "recall", kRunScript});
constexpr std::size_t kLongestError = 500;

/// The state of an agent that tells a Specialist from any other.
struct Badge {
  bool is_specialist = false;
};

Task<ToolResult> run_script(std::vector<std::string> scripts, ToolRun& run) {
  const auto arguments = run.parsed();
  const auto name = text_at(arguments, "script");
  if (!run.agent.state<Badge>().is_specialist || std::ranges::count(scripts, name) == 0)
    throw Error("only a task's Specialists can run scripts, and only those in the config row `tasks`");
  auto& host = run.agent.host();
  SandboxCommand command{.argv = texts_at(arguments, "args"), .clean_environment = true};
  command.argv.insert(command.argv.begin(), host.workspace() / name);
  co_return co_await host.get<Sandbox>().run(run.agent, std::move(command));
}

Tool script_tool(const std::vector<std::string>& scripts) {
  const auto names = json_text(json::array(scripts.begin(), scripts.end()));
  return {.spec = {std::string(kRunScript), "Run one of the user's scripts in the workspace.",
                   R"({"type":"object","properties":{"script":{"enum":)" + names +
                       R"(},"args":{"type":"array","items":{"type":"string"}}},"required":["script"]})"},
          .headline = "script",
          .run = std::bind_front(run_script, scripts),
          .null_is_absent = true};
}

void fit_tools(PrefixDraft& draft) {
  if (draft.agent == nullptr) return;
  if (!draft.agent->state<Badge>().is_specialist) {
    std::erase_if(draft.tools, [](const ToolSpec& tool) { return tool.name == kRunScript; });
    return;
  }
  for (auto& tool : draft.tools) {
    const auto properties = json_member(tool.parameters, "properties").value_or("{}");
    if (!json_member(properties, "escalate")) continue;
    tool.parameters = with_json_member(tool.parameters, "properties",
                                       with_json_member(properties, "escalate", std::nullopt));
  }
}

/// Nobody is asked. `--allow-fetch` is the user's word for `fetch`, which is on offer only with it.
Task<Approval> approve(ApprovalRequest request) {
  if (request.run->effect() != Effect::leaves_sandbox || request.run->tool->spec.name == kFetch)
    co_return Approval{Approval::Choice::once};
  co_return Approval{Approval::Choice::deny, "a Specialist cannot leave the sandbox"};
}

AgentOptions confined_to(const fs::path& folder, const Crew& crew, const Subtask& subtask,
                         std::span<const Delivery> inputs) {
  auto options = crew.options_for(kSpecialist, subtask.index);
  const auto& project = crew.host.workspace();
  if (crew.host.sessions().find(subtask.session)) options.resume = subtask.session;
  options.workspace = folder;
  options.instructions = specialist_instructions(crew.state(), subtask, inputs, project);
  options.approver = approve;
  options.offers = [may_fetch = crew.state().allow_fetch](const Tool& tool) {
    return std::ranges::count(kTools, tool.spec.name) > 0 || (may_fetch && tool.spec.name == kFetch);
  };
  options.readable.push_back(project);
  for (const auto& script : texts_at(crew.config, "scripts")) {
    const auto path = (crew.host.workspace() / script).lexically_normal();
    if (!is_within(path, project)) options.readable.push_back(path);
  }
  options.hidden = {crew.journal.folder().parent_path()};
  return options;
}

/// The agent, and with it every process of its own, is gone when this returns.
Task<Outcome> work(Crew crew, const Subtask& subtask, AgentOptions options) {
  Agent agent(crew.host, std::move(options));
  agent.state<Badge>().is_specialist = true;
  crew.journal.log(SubtaskStarted{subtask.index, agent.id()});
  // The task may have been killed between the answer and its record.
  if (const auto* last = agent.conversation().last_assistant(); last != nullptr && last->calls.empty()) {
    if (last->cut_short) co_return Outcome{Progress::failed, last->text, "its answer was cut off"};
    co_return Outcome{Progress::done, last->text, "", last->origin == AssistantMessage::kZeroModel};
  }
  std::optional<std::string> prompt;
  if (agent.conversation().messages().empty()) prompt = subtask.instruction;
  // The fast path can answer, but it cannot make a file.
  const auto answerer = subtask.artifacts.empty() ? Answerer::anyone : Answerer::model;
  const auto turn = co_await agent.turn(std::move(prompt), answerer);
  throw_if_fatal(turn);
  if (turn.end == TurnResult::End::answered)
    co_return Outcome{Progress::done, turn.text, "", turn.zero_model};
  const bool ran_out = turn.end == TurnResult::End::step_limit;
  co_return Outcome{Progress::failed, turn.text,
                    ran_out ? "it reached the step limit" : one_line(turn.error, kLongestError)};
}

void collect(Outcome& outcome, const Subtask& subtask, const fs::path& folder, const Shelf& shelf) {
  for (const auto& name : subtask.artifacts) {
    if (auto artifact = shelf.take(folder, name)) {
      outcome.files.push_back(std::move(*artifact));
    } else {
      outcome.progress = Progress::failed;
      outcome.error += (outcome.error.empty() ? "" : "; ") + artifact.error();
    }
  }
}

}  // namespace

void equip_specialists(Context& context) {
  if (const auto scripts = texts_at(context.config(), "scripts"); !scripts.empty())
    context.add_tool(script_tool(scripts));
  context.on<PrefixDraft>(fit_tools);
}

Task<Outcome> run_specialist(Crew crew, const Subtask& subtask) {
  const auto& rounds = crew.state().rounds;
  const auto folder = crew.journal.folder() / "work" / fmt::format("{}-{}", rounds.size(), subtask.index);
  fs::create_directories(folder);
  std::vector<Delivery> inputs;
  if (!subtask.depends_on.empty()) {
    auto sources = rounds.back().latest_first();
    std::erase_if(
        sources, [&](const Subtask* one) { return std::ranges::count(subtask.depends_on, one->index) == 0; });
    co_await offload([&] { inputs = crew.shelf().hand_out(sources, folder); });
  }
  auto outcome = co_await work(crew, subtask, confined_to(fs::canonical(folder), crew, subtask, inputs));
  if (outcome.progress == Progress::done && !subtask.artifacts.empty())
    co_await offload([&] { collect(outcome, subtask, folder, crew.shelf()); });
  co_return outcome;
}

}  // namespace foregone::tasks
