#include "host/agent/pipeline.hpp"

#include "host/agent/agent.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/plugin/host.hpp"

namespace foregone {
namespace {

/// An agent's call that has not got past `tools/pre-execute`, where it may be waiting for an approval.
struct Unadmitted {
  const ToolCall* call = nullptr;
};

Task<Verdict> allow(ToolRun& /*run*/) {
  co_return Verdict{};
}

Task<ToolResult> admit_and_execute(ToolRun& run, const LiveTool* tool) {
  if (tool == nullptr)
    co_return ToolResult::error(fmt::format("there is no tool named \"{}\"", run.call.name));
  if (!is_json_object(run.arguments)) {
    co_return ToolResult::error(fmt::format("the arguments are not a complete JSON object{}, so nothing ran",
                                            run.message.cut_short ? " (the output limit cut them off)" : ""));
  }
  auto& events = run.agent.host().events();
  auto& unadmitted = run.agent.state<Unadmitted>();
  unadmitted.call = &run.call;
  const auto verdict = co_await events.run<PreExecute>(run, allow);
  unadmitted.call = nullptr;
  if (!verdict.allowed) co_return ToolResult::error(verdict.reason, ToolResult::Fate::denied);
  if (const auto checked = tool->check(run.arguments); checked.invalid()) {
    co_return ToolResult::error("invalid arguments: " + checked.reason, ToolResult::Fate::denied);
  }
  co_return co_await events.run<Execute>(run, tool->run);
}

const ToolResult* commit(ToolRun& run, ToolResult result) {
  result.call_id = run.call.id;
  for (auto* text :
       {&result.text, &result.diff, &result.receipt.out, &result.receipt.err, &result.receipt.error}) {
    *text = valid_utf8(*text);
  }
  return &std::get<ToolResult>(run.agent.append(std::move(result)));
}

Task<> finish(ToolRun& run, ToolResult result) {
  FinishedRun finished{run, std::move(result)};
  const ToolResult* logged = nullptr;
  bool reached_log = false;
  const Terminal<PostExecute> log_once = [&](FinishedRun& last) -> Task<const ToolResult*> {
    if (!std::exchange(reached_log, true)) logged = commit(run, std::move(last.result));
    co_return logged;
  };
  std::string fault = "a plugin dropped it";
  try {
    co_await run.agent.host().events().run<PostExecute>(finished, log_once);
  } catch (const Error& error) {
    if (reached_log) throw;
    fault = error.what();
  }
  // The listener may have been there to take something out of the result, so the result is not used as it is.
  if (!reached_log)
    commit(run, ToolResult::error("the call may have had effects, but its result is lost: " + fault));
}

}  // namespace

Task<> run_call(Agent& agent, const AssistantMessage& message, const ToolCall& call) {
  const auto tool = agent.tool(call.name);
  ToolRun run{agent, message, call, tool.get(), call.arguments};
  agent.emit(CallStarted{&message, &call, describe_call(call, tool.get())});
  ToolResult result;
  try {
    result = co_await admit_and_execute(run, tool.get());
  } catch (const std::exception& error) {
    if (is_cancellation(error)) throw;
    result = ToolResult::error(error.what());
  } catch (...) {
    result = ToolResult::error(fmt::format("the tool {} failed", call.name));
  }
  co_await finish(run, std::move(result));
}

Task<> abandon_call(Agent& agent, const AssistantMessage& message, const ToolCall& call) {
  const auto tool = agent.tool(call.name);
  ToolRun run{agent, message, call, tool.get(), call.arguments};
  const auto* why = agent.state<Unadmitted>().call == &call
                        ? "this call was interrupted before it started, so nothing ran"
                        : "this call was interrupted and may have had effects; it was not run again";
  co_await finish(run, ToolResult::error(why, ToolResult::Fate::interrupted));
}

}  // namespace foregone
