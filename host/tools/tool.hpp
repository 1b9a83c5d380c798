#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "host/base/async.hpp"
#include "host/base/json.hpp"
#include "host/session/entry.hpp"

namespace foregone {

class Agent;
struct ToolRun;

/// What a call can do, for policy and approval.
enum class Effect : std::uint8_t { reads, changes_workspace, leaves_sandbox };

struct Tool {
  ToolSpec spec;
  Effect effect = Effect::changes_workspace;
  /// The argument that says most about a call, such as `path`: shown beside the tool's name.
  std::string headline;
  /// This is the shell tool, and `headline` names its command.
  bool is_shell = false;
  /// What it throws becomes an error result.
  std::function<Task<ToolResult>(ToolRun&)> run;
  /// The user's own configuration has allowed it: it runs when there is nobody to ask.
  bool allowed_unattended = false;
  /// For a tool whose calls differ in their effect: that of one call, from its arguments.
  std::function<Effect(const json::object&)> effect_of;
  /// An argument that is `null` counts as left out, for the schema and in `ToolRun::parsed`.
  bool null_is_absent = false;
};

/// One call on its way through the pipeline.
struct ToolRun {
  Agent& agent;
  const AssistantMessage& message;
  const ToolCall& call;  ///< As logged.
  const Tool* tool;      ///< Null if there is none of that name; such a call meets only `tools/post-execute`.
  /// What the tool gets: a JSON object, as text. A `tools/pre-execute` listener may rewrite it.
  std::string arguments;
  /// Set by a `tools/pre-execute` listener once the user, or their configuration, lets it leave the sandbox.
  bool may_leave_sandbox = false;

  [[nodiscard]] json::object parsed() const;
  /// What this very call can do. There must be a `tool`.
  [[nodiscard]] Effect effect() const { return tool->effect_of ? tool->effect_of(parsed()) : tool->effect; }
};

struct Verdict {
  bool allowed = true;
  std::string reason;  ///< Why not, for the model.
};

/// Policy and approval. The arguments are checked against the tool's schema after the last listener.
struct PreExecute {
  static constexpr std::string_view name = "tools/pre-execute";
  using Input = ToolRun;
  using Output = Verdict;
  /// Listeners that rewrite arguments come before those that judge them.
  static constexpr int kRewrite = -100, kPolicy = 0, kApproval = 100;
};

/// Around the tool itself.
struct Execute {
  static constexpr std::string_view name = "tools/execute";
  using Input = ToolRun;
  using Output = ToolResult;
};

struct FinishedRun {
  ToolRun& run;
  ToolResult result;
};

/// Every call ends here: denied and interrupted ones too, after a crash as well. A listener may change
/// the result before `next()`, which logs it and returns the logged one.
struct PostExecute {
  static constexpr std::string_view name = "tools/post-execute";
  using Input = FinishedRun;
  using Output = const ToolResult*;
};

/// `arguments`, a JSON object, as `tool` understands them. What is logged and hashed stays as written.
std::string understood_arguments(std::string_view arguments, const Tool* tool);

/// A call on one line, such as `$ pytest -q`. `tool` may be null.
std::string describe_call(const ToolCall& call, const Tool* tool);

}  // namespace foregone
