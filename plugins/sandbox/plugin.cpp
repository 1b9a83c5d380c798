// The row `sandbox`: confines each agent's commands with bubblewrap, and its file tools by the same policy.
#include "enclosure.hpp"
#include "host/agent/agent.hpp"
#include "host/base/embedded.hpp"
#include "host/base/log.hpp"
#include "host/plugin/context.hpp"
#include "locate.hpp"

namespace foregone::sandbox {
namespace {

SandboxMode mode_named(std::string_view name) {
  if (name == "read-only") return SandboxMode::read_only;
  return name == "danger-full-access" ? SandboxMode::full_access : SandboxMode::workspace_write;
}

Task<ToolResult> run_in(std::shared_ptr<Enclosure> enclosure, SandboxCommand command,
                        std::weak_ptr<Job>* watched = nullptr) {
  const auto limit = command.timeout;
  const std::shared_ptr<Job> job = co_await enclosure->start(std::move(command));
  if (watched != nullptr) *watched = job;
  co_return co_await job->finish(limit);
}

struct AgentState {
  std::shared_ptr<Enclosure> enclosure;
  std::weak_ptr<Job> running;
  bool warming = false;
  bool advised = false;
  TaskGroup warm_up;
};

class Bubblewrap final : public Sandbox {
 public:
  explicit Bubblewrap(Context& context)
      : host_(context.host()), config_(context.config()), mode_(mode_named(text_at(config_, "mode"))) {}

  [[nodiscard]] SandboxMode mode() const override { return mode_; }
  [[nodiscard]] bool has_network() const override {
    return mode_ == SandboxMode::full_access || flag_at(config_, "network");
  }

  Task<ToolResult> run(Agent& agent, SandboxCommand command) override {
    const auto& enclosure = enclosure_of(agent);
    auto& state = agent.state<AgentState>();
    if (!std::exchange(state.advised, true)) {
      if (const auto advice = enclosure->git_advice(); !advice.empty()) agent.emit(Notice{advice});
    }
    return run_in(enclosure, std::move(command), &state.running);
  }

  std::string latest_output(Agent& agent) override {
    const auto job = agent.state<AgentState>().running.lock();
    return job ? job->latest_output() : "";
  }

  Task<std::unique_ptr<SandboxJob>> start(Agent& agent, SandboxCommand command) override {
    co_return co_await enclosure_of(agent)->start(std::move(command));
  }

  FilePlace locate(Agent& agent, const fs::path& path, FileAccess access) override {
    auto& enclosure = *enclosure_of(agent);
    auto in_use = access == FileAccess::read ? Registration() : enclosure.begin_work();
    auto place = sandbox::locate(enclosure.policy(), agent.workspace(), path, access);
    place.in_use = std::move(in_use);
    return place;
  }

  Task<Result<std::string>> probe() override {
    try {
      const AgentOptions options{.workspace = host_.workspace()};
      const SandboxCommand command{.script = "true"};
      const auto result = co_await run_in(std::make_shared<Enclosure>(terms_for(options)), command);
      if (result.receipt.return_code != 0)
        co_return failure("bash does not run in the sandbox: {}", result.text);
    } catch (const Error& error) {
      co_return std::unexpected(error.what());
    }
    if (mode_ == SandboxMode::full_access) co_return "danger-full-access: commands run unconfined";
    co_return fmt::format("bubblewrap, {}, network {}", text_at(config_, "mode"),
                          has_network() ? "on" : "off");
  }

  /// Starts an agent's sandbox while its first request is with the model.
  Task<AssistantMessage> warm_up_beside(ModelRequest& request, Next<LlmStream> next) {
    if (auto* agent = request.agent; agent != nullptr) {
      auto& state = agent->state<AgentState>();
      if (!std::exchange(state.warming, true) && agent->shell_tool())
        state.warm_up.spawn(warm_up_soon(agent));
    }
    return next();
  }

 private:
  Task<> warm_up_soon(Agent* agent) {
    constexpr auto kRequestSent = std::chrono::milliseconds(25);
    co_await sleep_for(kRequestSent);
    try {
      enclosure_of(*agent)->warm_up();
    } catch (const Error& error) {
      log::debug("the first command will meet this again: {}", error.what());
    }
  }

  [[nodiscard]] Terms terms_for(const AgentOptions& options) const {
    const auto workspace = resolve_workspace(options.workspace);
    const auto paths = [&](std::string_view key) {
      std::vector<fs::path> found;
      for (const auto& path : texts_at(config_, key)) found.push_back(expand_path(path, workspace));
      return found;
    };
    return {.mode = mode_,
            .network = has_network(),
            .read_only = options.read_only || mode_ == SandboxMode::read_only,
            .workspace = workspace,
            // Only a folder that exists can be covered.
            .home = host_.home().prepare("").parent_path(),
            .writable = paths("writable"),
            .readable = paths("readable"),
            .variables = texts_at(config_, "environment"),
            .agent_readable = options.readable,
            .agent_hidden = options.hidden};
  }

  const std::shared_ptr<Enclosure>& enclosure_of(Agent& agent) const {
    auto& enclosure = agent.state<AgentState>().enclosure;
    if (!enclosure) enclosure = std::make_shared<Enclosure>(terms_for(agent.options()));
    return enclosure;
  }

  Host& host_;
  json::object config_;
  SandboxMode mode_;
};

void apply(Context& context) {
  constexpr int kNextToTheProvider = 1000;
  auto& sandbox = context.own<Bubblewrap>(context);
  context.provide<Sandbox>(sandbox);
  context.on<LlmStream>(std::bind_front(&Bubblewrap::warm_up_beside, &sandbox), kNextToTheProvider);
}

}  // namespace
}  // namespace foregone::sandbox

namespace foregone {

const Plugin& sandbox_plugin() {
  static const Plugin plugin{
      .id = "sandbox",
      .summary = "What commands and file tools can reach",
      .config_schema = embedded("schemas/config/sandbox.json"),
      .role = Role::on_demand,
      .provides = {Sandbox::service_name},
      .apply = sandbox::apply,
      .flags = {{"--sandbox", "mode", "MODE", "read-only, workspace-write (default) or danger-full-access"}},
  };
  return plugin;
}

}  // namespace foregone
