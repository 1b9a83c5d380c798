#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/agent/agent.hpp"

namespace foregone::chat {

/// What differs between a chat at a terminal and one through pipes.
struct Surface {
  Observer observer;
  Approver approver;
  std::function<void(std::string_view text)> say;  ///< The output of a command.
  std::function<void(Agent&, const TurnResult&)> turn_ended;
  std::function<void(const Agent&)> session_opened;
};

/// A run of sessions on one host, driven by lines: prompts and slash commands.
class Chat {
 public:
  Chat(Host& host, std::string resume, Surface surface);

  /// Throws `Error` for a command that fails; a turn's failure goes to the surface.
  Task<> handle(std::string line);
  [[nodiscard]] bool has_ended() const { return ended_; }
  Agent& agent() { return *agent_; }

  static std::vector<std::string> command_names();

 private:
  struct SlashCommand {
    std::string_view name;
    std::string_view argument;
    std::string_view help;
    Task<> (Chat::*run)(std::string argument);
  };
  static std::span<const SlashCommand> commands();

  void open(std::string resume, std::string model);
  Task<> ask(std::string prompt, Answerer answerer);
  Task<> choose_model(std::string model);
  Task<> ask_model(std::string prompt);
  Task<> start_anew(std::string unused);
  Task<> resume(std::string name);
  Task<> compact(std::string focus);
  Task<> status(std::string unused);
  Task<> help(std::string unused);
  Task<> leave(std::string unused);

  Host& host_;
  Surface surface_;
  std::unique_ptr<Agent> agent_;
  bool ended_ = false;
};

}  // namespace foregone::chat
