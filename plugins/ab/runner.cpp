#include "runner.hpp"

#include "folders.hpp"
#include "host/agent/agent.hpp"
#include "host/base/console.hpp"
#include "host/base/hash.hpp"
#include "host/base/text.hpp"
#include "host/base/version.hpp"
#include "host/services/reuse_status.hpp"
#include "host/services/sandbox.hpp"

namespace foregone::ab {
namespace {

constexpr std::string_view kReuseRow = "harnessmm-guarded-reuse";
constexpr std::size_t kNoteBytes = 300;
constexpr std::size_t kAnswerBytes = 32'768;

/// Notes whether the latest request failed through no fault of the model's.
Task<AssistantMessage> watch_provider(bool* is_down, ModelRequest& /*request*/, Next<LlmStream> next) {
  *is_down = false;
  try {
    co_return co_await next();
  } catch (const ProviderError& error) {
    *is_down = error.kind != ProviderError::Kind::overflow;
    throw;
  }
}

std::string why_failed(const Receipt& receipt) {
  if (receipt.timed_out) return "the check timed out";
  if (!receipt.return_code) return "the check was killed";
  const auto words = trim(receipt.err);
  return fmt::format("the check exited with {}{}{}", *receipt.return_code, words.empty() ? "" : ": ", words);
}

/// One copy of a task's folder, with a host and a home of its own.
class Trial {
 public:
  Trial(const SuiteTask& task, HostOptions options, bool reuse, const std::vector<fs::path>& hidden)
      : task_(task), host_(prepared(std::move(options), reuse)) {
    if (host_.get<Sandbox>().mode() != SandboxMode::full_access) agent_options_.hidden = hidden;
  }

  Task<> take_turn(Run& run) {
    const auto watching = host_.events().listen<LlmStream>("ab", LlmStream::kBeforeProvider,
                                                           std::bind_front(watch_provider, &provider_down_));
    Agent agent(host_, agent_options_);
    const auto start = std::chrono::steady_clock::now();
    turn_ = co_await agent.turn(task_.prompt, Answerer::model);
    run.milliseconds = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
    run.requests = turn_.model_requests;
    run.usage = turn_.usage;
    run.substitutions = turn_.substitutions;

    const auto reuse = host_.get<ReuseStatus>().counters(agent.id());
    run.valid_banks = reuse.banks_authored;
    run.refused_banks = reuse.invalid_banks + reuse.banks_rejected;
  }

  [[nodiscard]] const TurnResult& turn() const { return turn_; }
  [[nodiscard]] bool provider_down() const { return provider_down_; }

  /// Runs the check on a new copy that has only the task's `changes` from the agent. Fails with the reason.
  Task<Result<void>> check() {
    try {
      const auto worked = scratch_.path() / "worked";
      fs::rename(host_.workspace(), worked);
      lay_over(task_.folder, host_.workspace());
      for (const auto& path : task_.changes) carry_over(worked, host_.workspace(), path);
      if (!task_.check_folder.empty()) lay_over(task_.check_folder, host_.workspace());
    } catch (const fs::filesystem_error& error) {
      if (error.code() != std::errc::permission_denied) throw;
      co_return failure("the agent locked {}", error.path1().filename().string());
    }
    const auto receipt = co_await command(task_.check);
    if (receipt.return_code == 0) co_return Result<void>();
    co_return std::unexpected(why_failed(receipt));
  }

  /// Runs a script in a new sandbox, which has nothing that the agent left in its own.
  Task<Receipt> command(std::string script) {
    Agent agent(host_, agent_options_);
    const SandboxCommand command{
        .script = std::move(script),
        .environment = {"ANSWER=" + printable(utf8_prefix(turn_.text, kAnswerBytes))},
        .timeout = task_.check_timeout};
    auto result = co_await host_.get<Sandbox>().run(agent, command);
    co_return std::move(result.receipt);
  }

 private:
  [[nodiscard]] HostOptions prepared(HostOptions options, bool reuse) const {
    options.home = std::make_shared<Home>(scratch_.path() / "home");
    options.workspace = scratch_.path() / "project";
    options.settings.push_back({std::string(kReuseRow), "enabled", reuse, "foregone ab"});
    lay_over(task_.folder, options.workspace);
    return options;
  }

  const SuiteTask& task_;
  ScratchFolder scratch_{"foregone-ab"};
  Host host_;
  AgentOptions agent_options_;
  TurnResult turn_;
  bool provider_down_ = false;
};

/// Why a turn that has no answer ended.
std::string why_unanswered(const TurnResult& turn, const SuiteTask& task) {
  if (turn.end == TurnResult::End::step_limit) return "stopped at the step limit";
  if (turn.end != TurnResult::End::interrupted) return turn.error;
  return fmt::format("stopped at the time limit of {} s", task.timeout.count());
}

}  // namespace

Runner::Runner(Invocation& invocation, std::vector<fs::path> hidden)
    : base_{.base_url = invocation.host_options().base_url},
      model_(invocation.host().models().default_model()),
      hidden_(std::move(hidden)) {
  auto& host = invocation.host();
  if (model_.empty()) (void)host.models().resolve(model_);
  hidden_.push_back(host.home().folder());
  for (const auto& row : host.config().rows()) {
    if (row.disabled && row.plugin->id != kReuseRow) continue;
    base_.plugins.push_back(row.plugin);
    for (const auto& [key, origin] : row.origins) {
      if (origin != "default")
        base_.settings.push_back({std::string(row.plugin->id), key, row.values.at(key), origin});
    }
  }
}

std::string Runner::settings_digest() const {
  auto text = fmt::format("{}\n{}\n", version(), base_.base_url);
  for (const auto* plugin : base_.plugins) text += fmt::format("{}\n", plugin->id);
  for (const auto& [row, key, value, origin] : base_.settings) {
    // These are what a user would raise to get past a provider's bad day.
    if (row == "agent" && (key == "retries" || key == "stallSeconds")) continue;
    text += fmt::format("{} {} {}\n", row, key, json_text(value));
  }
  return sha256(text);
}

Task<> Runner::rehearse(const Suite& suite) const {
  for (const auto& program : suite.needs) {
    Trial trial(suite.tasks.front(), base_, false, hidden_);
    const auto receipt = co_await trial.command(fmt::format("command -v -- '{}'", program));
    if (receipt.return_code != 0)
      throw UsageError("the suite needs {}, which the sandbox does not find: install it, or add it to PATH",
                       program);
  }
  for (const auto& task : suite.tasks) {
    Trial trial(task, base_, false, hidden_);
    if (co_await trial.check())
      console::err("foregone: the check of {} passes with no work done, so its success says little",
                   task.name);
  }
}

Task<> Runner::run(const SuiteTask& task, Run& run) const {
  Trial trial(task, base_, run.slot.reuse, hidden_);
  co_await within(task.timeout, trial.take_turn(run));
  // A turn does not throw when it is cancelled. This does, unless the time limit was the cause.
  co_await yield_now();
  const auto& turn = trial.turn();
  if (turn.exit_code == ExitCode::usage) throw UsageError("{}", turn.error);
  auto note = why_unanswered(turn, task);
  if (trial.provider_down()) {
    run.outcome = Outcome::error;
  } else {
    const auto checked = co_await trial.check();
    co_await yield_now();
    run.outcome = checked ? Outcome::passed : Outcome::failed;
    if (!checked) note += (note.empty() ? "" : "; ") + checked.error();
  }
  run.note = one_line(note, kNoteBytes);
}

}  // namespace foregone::ab
