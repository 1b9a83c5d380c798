// Guarded decision reuse: answers a request with a call that the model has already written down.
#include "commands.hpp"
#include "figures.hpp"
#include "host/agent/agent.hpp"
#include "host/base/embedded.hpp"
#include "host/base/json_text.hpp"
#include "host/plugin/context.hpp"
#include "proxy.hpp"
#include "reuse.hpp"
#include "routine_runner.hpp"

namespace foregone {
namespace harnessmm {
namespace {

constexpr std::int64_t kDefaultReceipts = 10;

Task<AssistantMessage> answer(Reuse* reuse, ModelRequest& request, Next<LlmStream> next) {
  auto stored = reuse->answer(request);
  if (!stored) co_return co_await next();
  if (!stored->text.empty()) request.emit(TextDelta{stored->text});
  co_return std::move(*stored);
}

Task<Verdict> take_off_then(ToolRun& run, Next<PreExecute> next) {
  if (then_of(run.arguments, run.tool)) run.arguments = with_json_member(run.arguments, "then", std::nullopt);
  return next();
}

Task<const ToolResult*> certify(Reuse* reuse, FinishedRun& finished, Next<PostExecute> next) {
  const auto* logged = co_await next();
  reuse->observe(finished.run.agent, Witness{finished.run.arguments});
  co_return logged;
}

void observe_message(Reuse* reuse, EntryLogged::Input& logged) {
  if (std::holds_alternative<AssistantMessage>(logged.entry)) reuse->observe(logged.agent);
}

Task<ToolResult> status_tool(Figures* figures, ToolRun& run) {
  co_return ToolResult::success(figures->status_json(run.agent.id()));
}

Task<ToolResult> receipts_tool(Figures* figures, ToolRun& run) {
  const auto limit = integer_at(run.parsed(), "limit").value_or(kDefaultReceipts);
  co_return ToolResult::success(figures->certificates_json(run.agent.id(), limit));
}

void apply(Context& context) {
  auto& figures = context.own<Figures>(context.host());
  context.provide<ReuseStatus>(figures);
  const Policy policy(context.host().config());
  if (context.host().config().row(kPluginId).disabled) return;
  context.provide<RoutineEngine>(context.own<RoutineRunner>(context.host(), policy.audited));
  if (!policy.enabled) return;

  auto* reuse = &context.own<Reuse>(context.host().home(), policy);
  context.provide<ReuseProxy>(context.own<Proxy>(*reuse, policy.limits));
  // Late, so that tools which other listeners add get `then` too.
  constexpr int kAfterOtherDrafters = 100;
  context.on<PrefixDraft>(std::bind_front(&Reuse::teach, reuse), kAfterOtherDrafters);
  context.on<LlmStream>(std::bind_front(answer, reuse), LlmStream::kReuse);
  context.on<PreExecute>(take_off_then, PreExecute::kRewrite);
  context.on<PostExecute>(std::bind_front(certify, reuse));
  context.on<EntryLogged>(std::bind_front(observe_message, reuse));
  context.add_tool({.spec = {"harnessmm_status", "Reuse counters.", R"({"type":"object","properties":{}})"},
                    .effect = Effect::reads,
                    .run = std::bind_front(status_tool, &figures)});
  context.add_tool(
      {.spec = {"harnessmm_receipts", "Reuse certificates.",
                R"({"type":"object","properties":{"limit":{"type":"integer","minimum":1,"maximum":50}}})"},
       .effect = Effect::reads,
       .run = std::bind_front(receipts_tool, &figures),
       .null_is_absent = true});
}

void erase_session(Host& host, std::string_view session) {
  Ledger(host.home(), Policy(host.config()).audited).erase(session);
}

}  // namespace
}  // namespace harnessmm

const Plugin& harnessmm_plugin() {
  static const Plugin plugin{
      .id = harnessmm::kPluginId,
      .alias = "harnessmm-dsh",
      .summary = "Guarded decision reuse: runs the calls that the model has already decided on",
      .config_schema = embedded("schemas/config/harnessmm-guarded-reuse.json"),
      .provides = {ReuseProxy::service_name, ReuseStatus::service_name, RoutineEngine::service_name},
      .apply = harnessmm::apply,
      .commands = harnessmm::commands(),
      .erase_session = harnessmm::erase_session,
      .reports_when_disabled = true,
  };
  return plugin;
}

}  // namespace foregone
