#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "host/agent/approval.hpp"
#include "host/base/async.hpp"
#include "host/base/file.hpp"
#include "host/model/request.hpp"

namespace foregone {

class Host;
class Session;

struct AgentOptions {
  std::string resume;  ///< The id of a session to continue; empty for a new one.
  std::string owner;   ///< For a new session that is part of another, or of a task: the id of that.
  std::string model;   ///< Empty for the configured one, else the resumed session's.
  fs::path workspace;  ///< Where tools work; empty for the host's.
  Observer observer;
  Approver approver;  ///< Empty when there is nobody to ask.

  /// Replaces the opening of the system prompt.
  std::string instructions;
  /// Which tools are on offer; empty for all.
  std::function<bool(const Tool&)> offers;
  // These adjust the configured sandbox for this agent alone.
  std::vector<fs::path> readable;
  std::vector<fs::path> hidden;  ///< Out of sight even inside a readable folder, apart from `workspace`.
  bool read_only = false;
};

struct TurnResult {
  enum class End : std::uint8_t { answered, step_limit, interrupted, failed };
  End end = End::answered;
  std::string text;
  std::string error;  ///< One line, unless `answered`.
  ExitCode exit_code = ExitCode::done;
  int model_requests = 0;
  int substitutions = 0;
  bool zero_model = false;  ///< It was answered, and no model was asked.
  Usage usage;
  bool storage_failed = false;  ///< It failed only because it could not be recorded.
};

/// Who may answer a turn's prompt.
enum class Answerer : std::uint8_t { anyone, model };

/// The last line of `--json`.
std::string result_json(std::string_view session, const TurnResult& result);

/// The loop over one session: ask `llm/stream`, run the calls in the answer, repeat. One turn at a time.
class Agent final : public Dialogue {
 public:
  /// Mounts the host's `Role::agent` plugins, and takes the right to write the session.
  Agent(Host& host, AgentOptions options);
  ~Agent() override;

  /// Runs a turn; with no prompt, takes up the one that was left unfinished. It does not throw: a failure or
  /// a cancellation is in the result, and leaves every call with a result.
  Task<TurnResult> turn(std::optional<std::string> prompt, Answerer answerer = Answerer::anyone);
  /// The user wants this turn's prompt put to a model, even if a fast path could answer it.
  [[nodiscard]] bool wants_model() const { return answerer_ == Answerer::model; }
  /// Ends the running turn, if there is one, as `interrupted`.
  void cancel();

  /// Runs `agent/turn-start`, after which every tool is there. A turn does this by itself.
  Task<> get_ready();
  /// Logs `message` and runs its calls through the pipeline. For calls that the host writes outside a turn.
  Task<> act(AssistantMessage message);
  /// Logs that each call still without a result was interrupted. A turn does this by itself.
  Task<> close_open_calls();
  /// Asks a model outside the conversation, through `llm/stream`. The cost is logged and counted.
  Task<AssistantMessage> ask_aside(std::string purpose, const Conversation& question);
  Task<AssistantMessage> ask_aside(std::string purpose, std::string system, std::string question);

  /// Takes effect, as a new prefix, at the next step. Throws `UsageError` for an unknown provider.
  void set_model(std::string model);
  [[nodiscard]] const std::string& model() const { return options_.model; }
  [[nodiscard]] const fs::path& workspace() const { return options_.workspace; }
  [[nodiscard]] const AgentOptions& options() const { return options_; }
  /// Adds to `options().readable`. The sandbox takes that list before the agent's first call.
  void let_read(fs::path path) { options_.readable.push_back(std::move(path)); }
  Host& host() { return host_; }

  /// A plugin's state for this agent, made from `args` at first use and destroyed with the agent.
  template <class T, class... Args>
  T& state(Args&&... args) {
    auto& slot = state_[typeid(T)];
    if (!slot) slot = std::make_shared<T>(std::forward<Args>(args)...);
    return *static_cast<T*>(slot.get());
  }

  [[nodiscard]] const std::string& id() const override;
  [[nodiscard]] const Conversation& conversation() const override;
  const Entry& append(Entry entry) override;
  [[nodiscard]] std::shared_ptr<const LiveTool> tool(std::string_view name) const override;
  [[nodiscard]] std::shared_ptr<const LiveTool> shell_tool() const override;
  void emit(const Event& event) override;

 private:
  Task<> run_steps(std::optional<std::string> prompt);
  Task<AssistantMessage> ask(const Conversation& conversation);
  void refresh_prefix();

  Host& host_;
  AgentOptions options_;
  std::unique_ptr<Session> session_;
  std::uint64_t tool_revision_ = 0;
  TurnResult turn_;
  Answerer answerer_ = Answerer::anyone;
  TaskGroup running_;
  std::map<std::type_index, std::shared_ptr<void>> state_;
};

/// Before the first step of each turn. The place for set-up that the prefix depends on, such as listing a
/// server's tools.
struct TurnStart {
  static constexpr std::string_view name = "agent/turn-start";
  using Input = Agent;
  using Output = void;
};

/// After an agent has stored an entry.
struct EntryLogged {
  static constexpr std::string_view name = "session/logged";
  struct Input {
    Agent& agent;
    const Entry& entry;
  };
};

}  // namespace foregone
