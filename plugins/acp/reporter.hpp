#pragma once

#include <string>
#include <string_view>

#include "connection.hpp"
#include "host/agent/agent.hpp"

namespace foregone::acp {

/// Tells the editor what happens in one session, as `session/update` notifications.
class Reporter {
 public:
  /// `takes_notices`: the editor can show a notice apart from the conversation.
  Reporter(Connection& connection, const Agent& agent, bool takes_notices)
      : connection_(connection), agent_(agent), takes_notices_(takes_notices) {}

  void report(const Event& event);
  /// Reports the whole conversation so far, the user's messages included.
  Task<> replay();
  Task<Approval> ask(ApprovalRequest request);

 private:
  void report(const Entry& entry);
  void report_message(const AssistantMessage& message);
  void report_result(const ToolResult& result);
  void chunk(std::string_view kind, std::string_view text);
  void warn(std::string_view text);
  void report_running(const ToolCall& call);
  void send(std::string_view update);

  Connection& connection_;
  const Agent& agent_;
  bool takes_notices_;
  const AssistantMessage* calling_ = nullptr;  ///< Whose calls the next results answer.
  // Of the message that is coming in.
  bool streamed_text_ = false;
  bool streamed_thought_ = false;
};

}  // namespace foregone::acp
