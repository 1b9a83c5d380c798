// Draws up an agent's policy from the configuration and from what is on this machine.
#pragma once

#include <string>
#include <vector>

#include "host/services/sandbox.hpp"
#include "policy.hpp"

namespace foregone::sandbox {

/// What one agent is allowed: the row `sandbox`, and its `AgentOptions`.
struct Terms {
  SandboxMode mode = SandboxMode::workspace_write;
  bool network = false;
  bool read_only = false;
  fs::path workspace;
  fs::path home;  ///< Foregone's.
  std::vector<fs::path> writable;
  std::vector<fs::path> readable;
  std::vector<std::string> variables;
  std::vector<fs::path> agent_readable;
  std::vector<fs::path> agent_hidden;

  /// It is kept apart from other agents: it writes only its own workspace, and never leaves the sandbox.
  [[nodiscard]] bool is_isolated() const { return !agent_hidden.empty(); }
};

/// `scratch` is the agent's private folder. What the policy needs is made there.
Policy draw_policy(const Terms& terms, const fs::path& scratch);

/// Where commands find their private temp folder: at /tmp, unless they are to work in the real one.
fs::path temp_folder(const Terms& terms, const fs::path& scratch);

/// `path` from `base`, or from $HOME if it starts with `~`. Normal, with no final slash.
fs::path expand_path(std::string_view path, const fs::path& base);

}  // namespace foregone::sandbox
