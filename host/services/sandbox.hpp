// The one way to run a command, or to touch a file, on an agent's behalf.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/file.hpp"
#include "host/base/registration.hpp"
#include "host/session/entry.hpp"

namespace foregone {

class Agent;

enum class SandboxMode : std::uint8_t { read_only, workspace_write, full_access };

struct SandboxCommand {
  /// Run with no shell. The program is looked for on the sandbox's PATH.
  std::vector<std::string> argv;
  /// If there is no `argv`: a script for bash. Only a script's receipt can have `pipeline_failed`.
  std::string script;
  /// `NAME=value`, on top of the allow-listed variables.
  std::vector<std::string> environment;
  /// Leaves out the variables that the user's configuration adds to that list.
  bool clean_environment = false;
  bool read_only = false;   ///< The workspace cannot be written, whatever the mode.
  bool unconfined = false;  ///< Outside the sandbox. The caller must have the user's word for it.
  Duration timeout = std::chrono::minutes(2);  ///< For `Sandbox::run`.
};

/// A started command. Destroying it kills all that it started, unless the command itself has ended.
class SandboxJob {
 public:
  virtual ~SandboxJob() = default;
  /// Waits for the command's end, but no longer than `patience`. The result has the output that is new since
  /// the last report, and `receipt.running` if the command goes on.
  virtual Task<ToolResult> report(Duration patience) = 0;
  /// Kills the command and all that it started, and reports.
  virtual Task<ToolResult> stop() = 0;
};

enum class FileAccess : std::uint8_t {
  read,
  change,  ///< Of a file that exists.
  write,   ///< Missing folders are made.
};

/// Where a path leads once every link is resolved. `name` is no link; open it with `O_NOFOLLOW`.
struct FilePlace {
  Fd folder;
  std::string name;
  Registration in_use;  ///< While it lasts, what changes may be the agent's doing.
};

/// The agent must outlive each task and job. What cannot be done throws an `Error` that gives the remedy.
class Sandbox {
 public:
  static constexpr std::string_view service_name = "sandbox";
  virtual ~Sandbox() = default;

  /// As configured; an agent's options may narrow it.
  [[nodiscard]] virtual SandboxMode mode() const = 0;
  [[nodiscard]] virtual bool has_network() const = 0;

  /// Runs a command in the agent's workspace, with stdin empty. A time-out or a cancellation kills all that
  /// it started. The result's `text` is what the model is shown of a shell command.
  virtual Task<ToolResult> run(Agent& agent, SandboxCommand command) = 0;
  virtual Task<std::unique_ptr<SandboxJob>> start(Agent& agent, SandboxCommand command) = 0;
  /// The end of what the command in this agent's `run` has printed so far, as plain text; else empty.
  virtual std::string latest_output(Agent& /*agent*/) { return {}; }

  /// Finds the file that a command of this agent would reach by `path`, if it has that access.
  virtual FilePlace locate(Agent& agent, const fs::path& path, FileAccess access) = 0;

  /// Tries a command in the host's workspace. Says what confines commands, or why none can run and what to
  /// do.
  virtual Task<Result<std::string>> probe() = 0;
};

}  // namespace foregone
