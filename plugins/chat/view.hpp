#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "host/base/async.hpp"
#include "host/session/conversation.hpp"
#include "host/session/event.hpp"
#include "host/tools/tool_registry.hpp"
#include "prose.hpp"
#include "wrapper.hpp"

namespace foregone::chat {

/// Draws a turn on the terminal. It only ever adds lines, apart from the one that shows it is alive.
class View {
 public:
  explicit View(const ToolRegistry& tools);

  void show(const Event& event);
  /// Shows the end of an earlier conversation.
  void replay(const Conversation& conversation);

  /// Keeps the line of life moving, between `wake` and `rest`, until it is cancelled. The line ends with
  /// what has been `typed` meanwhile; or else with the last line that a command has `printed`, or the model's
  /// latest reasoning.
  Task<> animate(std::function<std::string()> typed, std::function<std::string()> printed);
  void wake(std::string_view activity);
  /// Leaves the cursor at the start of an empty line, for others to write.
  void rest();

 private:
  using Clock = std::chrono::steady_clock;

  void show_text(std::string_view piece);
  void show_message(const AssistantMessage& message, const Event& event);
  void show_result(const ToolResult& result, const Event& event);
  void put(const std::vector<Span>& spans);
  void draw_status(std::string_view frame, std::string_view typed, std::string_view news);
  void erase_status();
  void end_line();

  const ToolRegistry& tools_;
  Observer progress_;
  Prose prose_;
  Wrapper wrapper_;
  std::string activity_;  ///< Empty while at rest.
  Clock::time_point since_;
  Clock::time_point last_text_;
  std::string reasoning_;  ///< Its end.
  bool status_shown_ = false;
  bool in_line_ = false;
  bool streamed_ = false;
  bool running_shell_ = false;
};

}  // namespace foregone::chat
