// The `bash` tool.
#include <charconv>
#include <map>

#include "host/agent/agent.hpp"
#include "host/base/embedded.hpp"
#include "host/base/text.hpp"
#include "host/plugin/context.hpp"
#include "host/services/sandbox.hpp"

namespace foregone::shell {
namespace {

constexpr std::size_t kMostJobs = 16;
constexpr double kLongestSeconds = 86400;
constexpr double kGlanceSeconds = 1;

constexpr std::string_view kParameters = R"({"type":"object","properties":{
  "command":{"type":"string"},
  "timeout":{"type":"number","description":"seconds"},
  "background":{"type":"boolean"},
  "escalate":{"type":"string","description":"why it must run outside the sandbox; asks the user"}
},"required":["command"]})";

/// `job 2` or `job 2 stop`. The result that starts a job teaches these, so the schema need not.
struct JobOrder {
  int number = 0;
  bool stop = false;
};

std::optional<JobOrder> job_order(std::string_view command) {
  constexpr std::string_view kWord = "job ";
  command = trim(command);
  if (!command.starts_with(kWord)) return std::nullopt;
  int number = 0;
  const auto* const end = command.data() + command.size();
  const auto [after, fault] = std::from_chars(command.data() + kWord.size(), end, number);
  const auto rest = trim({after, end});
  if (fault != std::errc() || (!rest.empty() && rest != "stop")) return std::nullopt;
  return JobOrder{number, rest == "stop"};
}

Duration timeout_of(const json::object& arguments, double otherwise) {
  const auto asked = number_at(arguments, "timeout").value_or(0);
  const std::chrono::duration<double> seconds(asked > 0 ? std::min(asked, kLongestSeconds) : otherwise);
  return std::chrono::duration_cast<Duration>(seconds);
}

/// An agent's background commands. They end with it.
class Jobs {
 public:
  Task<ToolResult> start(Sandbox& sandbox, Agent& agent, SandboxCommand command) {
    if (jobs_.size() >= kMostJobs) {
      throw Error("there are {} jobs already: end one, such as with `job {} stop`", kMostJobs,
                  jobs_.begin()->first);
    }
    auto job = co_await sandbox.start(agent, std::move(command));
    jobs_.emplace(++last_, std::move(job));
    co_return ToolResult{
        .text =
            fmt::format("Started job {0}. As a whole command, `job {0}` shows its new output (with timeout, "
                        "waits for its end) and `job {0} stop` kills it.",
                        last_),
        .receipt = {.running = true}};
  }

  Task<ToolResult> obey(JobOrder order, Duration patience) {
    const auto found = jobs_.find(order.number);
    if (found == jobs_.end())
      throw Error("there is no job {}: it has ended, or was never started", order.number);
    ToolResult result;
    if (order.stop) {
      const auto last_words = co_await found->second->stop();
      result = ToolResult::success(fmt::format("Stopped job {}.\n{}", order.number, last_words.text));
    } else {
      result = co_await found->second->report(patience);
    }
    if (!result.receipt.running) jobs_.erase(found);
    co_return result;
  }

 private:
  std::map<int, std::unique_ptr<SandboxJob>> jobs_;
  int last_ = 0;
};

class Shell {
 public:
  explicit Shell(Context& context)
      : sandbox_(context.host().get<Sandbox>()),
        timeout_(number_at(context.config(), "timeout").value_or(0)) {}

  [[nodiscard]] Effect effect_of(const json::object& arguments) const {
    if (job_order(text_at(arguments, "command"))) return Effect::reads;
    const bool escalates = !trim(text_at(arguments, "escalate")).empty();
    return escalates && sandbox_.mode() != SandboxMode::full_access ? Effect::leaves_sandbox
                                                                    : Effect::changes_workspace;
  }

  Task<ToolResult> run(ToolRun& call) {
    const auto arguments = call.parsed();
    SandboxCommand command{.script = std::string(text_at(arguments, "command")),
                           .unconfined = effect_of(arguments) == Effect::leaves_sandbox,
                           .timeout = timeout_of(arguments, timeout_)};
    if (trim(command.script).empty()) throw Error("the command is empty");
    if (command.unconfined && !call.may_leave_sandbox) {
      co_return ToolResult::error("nobody has approved leaving the sandbox: do without escalate",
                                  ToolResult::Fate::denied);
    }
    auto& jobs = call.agent.state<Jobs>();
    if (const auto order = job_order(command.script)) {
      co_return co_await jobs.obey(*order, timeout_of(arguments, kGlanceSeconds));
    }
    if (flag_at(arguments, "background"))
      co_return co_await jobs.start(sandbox_, call.agent, std::move(command));
    co_return co_await sandbox_.run(call.agent, std::move(command));
  }

  [[nodiscard]] std::string description() const {
    std::string opening = "Run a command in a new shell in the workspace.";
    if (sandbox_.mode() == SandboxMode::full_access) return opening;
    return fmt::format("{} Sandboxed: {}writes only {}/tmp.", opening,
                       sandbox_.has_network() ? "" : "no network, ",
                       sandbox_.mode() == SandboxMode::read_only ? "" : "there and ");
  }

 private:
  Sandbox& sandbox_;
  double timeout_;
};

void apply(Context& context) {
  auto* shell = &context.own<Shell>(context);
  context.add_tool({.spec = {"bash", shell->description(), std::string(kParameters)},
                    .headline = "command",
                    .is_shell = true,
                    .run = std::bind_front(&Shell::run, shell),
                    .effect_of = std::bind_front(&Shell::effect_of, shell),
                    .null_is_absent = true});
}

}  // namespace
}  // namespace foregone::shell

namespace foregone {

const Plugin& shell_plugin() {
  static const Plugin plugin{.id = "shell",
                             .summary = "The bash tool, and its background jobs",
                             .config_schema = embedded("schemas/config/shell.json"),
                             .needs = {Sandbox::service_name},
                             .apply = shell::apply};
  return plugin;
}

}  // namespace foregone
