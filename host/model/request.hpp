#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "host/session/conversation.hpp"
#include "host/session/event.hpp"
#include "host/tools/tool_registry.hpp"

namespace foregone {

/// Whoever holds a conversation: an agent over its session, or a proxy over a client's messages.
class Dialogue {
 public:
  virtual ~Dialogue() = default;
  [[nodiscard]] virtual const std::string& id() const = 0;
  [[nodiscard]] virtual const Conversation& conversation() const = 0;
  virtual const Entry& append(Entry entry) = 0;
  /// The tool as it is now, without what plugins add for the model's eyes. Null if it is not on offer.
  [[nodiscard]] virtual std::shared_ptr<const LiveTool> tool(std::string_view name) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const LiveTool> shell_tool() const = 0;
  virtual void emit(const Event& event) = 0;
};

struct ModelRequest {
  Dialogue& dialogue;
  /// What is asked, and of which model (its prefix names it).
  const Conversation& conversation;
  Agent* agent = nullptr;  ///< The dialogue, if it is an agent.

  /// A request outside the conversation, such as for a summary. Its deltas are not shown.
  [[nodiscard]] bool is_aside() const { return &conversation != &dialogue.conversation(); }
  void emit(const Event& event) const {
    if (!is_aside()) dialogue.emit(event);
  }
};

/// Every request passes down this waterfall. A listener that is certain answers, with `origin` set; any
/// other calls `next()`. At the end stands the provider.
struct LlmStream {
  static constexpr std::string_view name = "llm/stream";
  using Input = ModelRequest;
  using Output = AssistantMessage;
  static constexpr int kReuse = -200, kFastPath = -100, kBeforeProvider = 100;
};

}  // namespace foregone
