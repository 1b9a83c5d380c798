#include "reports.hpp"

#include "host/agent/progress.hpp"
#include "host/base/text.hpp"
#include "host/plugin/host.hpp"
#include "host/services/compactor.hpp"
#include "host/services/reuse_status.hpp"
#include "host/services/sandbox.hpp"

namespace foregone::chat {
namespace {

constexpr std::int64_t kSessionsListed = 15;

std::string reuse_figures(ReuseStatus& reuse, std::string_view session) {
  if (!reuse.enabled()) return "off";
  const auto counts = reuse.counters(session);
  return fmt::format("{}, {}, {}", counted(counts.banks_authored, "bank"),
                     counted(counts.certificates, "certificate"), counted(counts.deferrals, "deferral"));
}

}  // namespace

std::string model_advice(Agent& agent) {
  const auto& models = agent.host().models();
  if (!agent.model().empty()) {
    const auto* endpoint = models.endpoint(agent.model());
    const auto usable = endpoint != nullptr ? endpoint->check_key() : Result<void>();
    return usable ? "" : usable.error();
  }
  std::string text = "No model is chosen yet. Each provider takes its key from a variable:\n\n";
  for (const auto& endpoint : models.endpoints()) {
    const auto state = !endpoint.key().empty() ? endpoint.key_variable + " is set"
                       : endpoint.check_key()  ? "needs no key"
                                               : endpoint.key_variable;
    text += fmt::format("  {:18} {}\n", endpoint.name + "/NAME", state);
  }
  return text +
         "\nFor this chat:   /model deepseek/deepseek-flash\n"
         "For every chat:  export FOREGONE_MODEL=deepseek/deepseek-flash\n"
         "With no key:     foregone demo";
}

std::string context_use(Agent& agent) {
  auto* compactor = agent.host().find<Compactor>();
  if (compactor == nullptr) return "";
  const auto use = compactor->use(agent);
  return fmt::format("{}% of {}k", use.tokens * 100 / use.window, use.window / 1000);
}

std::string session_list(Agent& agent) {
  std::string text;
  for (const auto& session : agent.host().sessions().list(agent.workspace(), kSessionsListed)) {
    text += fmt::format("{} {}  {} {}  {}\n", session.id == agent.id() ? '*' : ' ', session.id,
                        session.updated.substr(0, 10), session.updated.substr(11, 5), session.title);
  }
  return text.empty() ? "This workspace has no sessions yet."
                      : text + "/resume ID goes on with one; the start of an id is enough.";
}

Task<std::string> status_report(Agent& agent) {
  std::string text;
  const auto row = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) text += fmt::format("{}{:11}{}", text.empty() ? "" : "\n", name, value);
  };
  row("session", agent.id());
  row("workspace", agent.workspace().string());
  row("model", agent.model().empty() ? "none" : agent.model());
  row("context", context_use(agent));
  row("so far", cost_summary(cost_of(agent.conversation())));
  if (auto* reuse = agent.host().find<ReuseStatus>()) row("reuse", reuse_figures(*reuse, agent.id()));
  if (auto* sandbox = agent.host().find<Sandbox>()) {
    const auto probed = co_await sandbox->probe();
    row("sandbox", probed ? *probed : probed.error());
  }
  co_return text;
}

}  // namespace foregone::chat
