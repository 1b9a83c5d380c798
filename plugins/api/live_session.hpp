#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "event_stream.hpp"
#include "host/agent/agent.hpp"

namespace foregone::api {

/// The reply that is streaming in. It has a new id whenever it starts afresh.
struct Draft {
  std::string id;
  std::string text;
  std::string reasoning;
};

/// What the log does not say of a session. Readers take from it at their own pace: nothing is queued for
/// them.
class LiveSession {
 public:
  /// `id` is empty for a new session, which gets its id from `hold`.
  explicit LiveSession(std::string id) : id_(std::move(id)) {}

  /// Makes the agent, which takes the session's lock. `model` is as in `AgentOptions`.
  void hold(Host& host, std::string model);
  /// Lets go of the agent, with its sandbox, its grants and the lock. No turn may be running.
  void release();
  /// Marks the session as running at once, and gives the work of the turn, which only a cancellation leaves.
  Task<> begin_turn(std::optional<std::string> prompt, Answerer answerer);
  /// False if no approval with that id is waiting.
  bool answer(std::string_view approval, Approval choice);

  [[nodiscard]] const std::string& id() const { return id_; }
  /// Null unless it is held.
  [[nodiscard]] Agent* agent() const { return agent_.get(); }
  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] bool idle() const { return agent_ && !running_; }
  [[nodiscard]] std::chrono::steady_clock::time_point last_used() const { return last_used_; }
  [[nodiscard]] const std::string& turn() const { return turn_; }
  [[nodiscard]] const Draft& draft() const { return draft_; }
  /// `State` in schemas/openapi.json.
  [[nodiscard]] const std::string& state_json() const { return state_; }
  /// `idle`, `running` or `waiting`.
  [[nodiscard]] std::string_view activity() const;
  /// Gives the result of the running turn, in the form of the last line of `--json`.
  Task<std::string> result();
  Changes& changes() { return changes_; }

 private:
  struct Question {
    std::string id;
    std::string json;
    std::optional<Approval> answer;
  };

  Task<> run_turn(std::optional<std::string> prompt, Answerer answerer);
  Task<Approval> ask(ApprovalRequest request);
  void observe(const Event& event);
  void note(std::string_view text);
  void publish();

  std::string id_;
  bool running_ = false;
  std::chrono::steady_clock::time_point last_used_;
  std::string turn_;
  std::shared_ptr<std::string> result_;  ///< Of `turn_`; empty while it runs.
  std::string context_;
  std::optional<Question> question_;
  std::deque<std::string> notices_;
  Draft draft_;
  std::string state_ = R"({"type":"state","activity":"idle","notices":[]})";
  Changes changes_;
  std::unique_ptr<Agent> agent_;
};

}  // namespace foregone::api
