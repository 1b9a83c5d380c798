#pragma once

#include <string_view>

#include "host/agent/agent.hpp"
#include "host/plugin/host.hpp"

namespace foregone::demo {

/// The demo's own folder, with its own home: nothing of the user's is read or changed.
class Scratch {
 public:
  explicit Scratch(const Invocation& invocation);

  [[nodiscard]] const fs::path& path() const { return folder_.path(); }
  void keep() { folder_.keep(); }

  /// For a host whose workspace `name` starts as a copy of the sample project. It has no model.
  HostOptions project(std::string_view name);
  [[nodiscard]] HostOptions with_script(HostOptions options, std::string_view script) const;

 private:
  ScratchFolder folder_{"foregone-demo"};
  HostOptions base_;
};

/// Runs a turn in a new session, and shows it. Throws unless it ends in an answer.
Task<TurnResult> show_turn(Host& host, std::string prompt);

/// Runs another of the program's commands, as a user would. Throws if it fails.
Task<> run_command(HostOptions options, std::string_view name, Invocation::Arguments arguments = {});

}  // namespace foregone::demo
