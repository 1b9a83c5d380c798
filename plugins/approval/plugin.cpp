// Decides, by a call's effect, whether it runs, is put to the user, or is denied.
#include <algorithm>
#include <set>

#include "host/agent/agent.hpp"
#include "host/base/embedded.hpp"
#include "host/base/text.hpp"
#include "host/plugin/context.hpp"
#include "host/services/sandbox.hpp"

namespace foregone::approval {
namespace {

/// What `allow` calls a shell command outside the sandbox. Neither the tool's name nor a `*` covers it.
constexpr std::string_view kEscalate = "escalate";

struct Question {
  std::string why;
  std::string grant;
  std::string key;  ///< What is remembered of the answer "for the session".
};

/// What the user has allowed one agent for its session.
struct Grants {
  std::set<std::string> keys;
};

Question question_about(const Tool& tool, Effect effect, const json::object& arguments) {
  constexpr std::size_t kReasonBytes = 300;
  if (effect == Effect::changes_workspace)
    return {"it may change the workspace", "changes to the workspace", ""};
  if (!tool.is_shell) return {"it leaves the sandbox", "every call of " + tool.spec.name, tool.spec.name};
  return {"it leaves the sandbox: " + one_line(text_at(arguments, "escalate"), kReasonBytes),
          "this exact command outside the sandbox",
          fmt::format("{} {}", tool.spec.name, text_at(arguments, tool.headline))};
}

Verdict denied(std::string reason) {
  return {.allowed = false, .reason = std::move(reason)};
}

class Approvals {
 public:
  explicit Approvals(Context& context) : host_(context.host()), allow_(texts_at(context.config(), "allow")) {}

  Task<Verdict> judge(ToolRun& run, Next<PreExecute> next) {
    const auto arguments = run.parsed();
    const auto effect = run.effect();
    auto verdict = co_await decide(run, effect, arguments);
    if (!verdict.allowed) co_return verdict;
    run.may_leave_sandbox = effect == Effect::leaves_sandbox;
    co_return co_await next();
  }

 private:
  Task<Verdict> decide(ToolRun& run, Effect effect, const json::object& arguments) {
    const auto& tool = *run.tool;
    const bool leaves = effect == Effect::leaves_sandbox;
    const auto name = leaves && tool.is_shell ? kEscalate : tool.spec.name;
    if (effect == Effect::reads || is_listed(name)) co_return Verdict{};
    if (!leaves && tool.is_shell && is_read_only(run.agent)) co_return Verdict{};

    const auto& approver = run.agent.options().approver;
    if (!approver) {
      if (!leaves || (tool.allowed_unattended && !is_read_only(run.agent))) co_return Verdict{};
      co_return denied(
          fmt::format("denied: this call leaves the sandbox, and there is nobody to approve it. "
                      "Do without it, or tell the user, who can add {} to "
                      "`allow` in the config row `approval`",
                      name));
    }
    auto question = question_about(tool, effect, arguments);
    auto& granted = run.agent.state<Grants>().keys;
    if (granted.contains(question.key)) co_return Verdict{};
    const ApprovalRequest request{&run, question.why, question.grant};
    const auto answer = co_await approver(request);
    if (answer.choice == Approval::Choice::session) granted.insert(std::move(question.key));
    if (answer.choice != Approval::Choice::deny) co_return Verdict{};
    co_return denied(answer.reason.empty() ? "the user denied this call"
                                           : "the user denied this call: " + answer.reason);
  }

  [[nodiscard]] bool is_listed(std::string_view name) const {
    return std::ranges::any_of(allow_, [&](std::string_view entry) {
      return entry == name || (name != kEscalate && matches_name(entry, name));
    });
  }

  [[nodiscard]] bool is_read_only(const Agent& agent) const {
    const auto* sandbox = host_.find<Sandbox>();
    if (sandbox == nullptr || sandbox->mode() == SandboxMode::full_access) return false;
    return agent.options().read_only || sandbox->mode() == SandboxMode::read_only;
  }

  Host& host_;
  std::vector<std::string> allow_;
};

void apply(Context& context) {
  context.on<PreExecute>(std::bind_front(&Approvals::judge, &context.own<Approvals>(context)),
                         PreExecute::kApproval);
}

}  // namespace
}  // namespace foregone::approval

namespace foregone {

const Plugin& approval_plugin() {
  static const Plugin plugin{.id = "approval",
                             .summary = "Asks before a call changes the workspace or leaves the sandbox",
                             .config_schema = embedded("schemas/config/approval.json"),
                             .apply = approval::apply};
  return plugin;
}

}  // namespace foregone
