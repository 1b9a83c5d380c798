#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "host/plugin/command.hpp"

namespace foregone {

class Context;
class Host;

/// When a plugin is mounted. Any plugin is also mounted when a service that it provides is asked for.
enum class Role : std::uint8_t {
  agent,      ///< By commands that run turns.
  server,     ///< By commands that serve HTTP.
  on_demand,  ///< Only for its services.
};

/// A command-line option that sets a key in the plugin's row, on every command that runs turns.
struct ConfigFlag {
  std::string_view name;  ///< Such as `-m,--model`.
  std::string_view key;
  std::string_view value_name;  ///< Such as `FILE`. Empty for a switch, which sets the key to `switched`.
  std::string_view help;
  const char* variable = nullptr;  ///< An environment variable that stands in for it.
  bool switched = false;
};

/// Describes a plugin. The description, and all that it points to, lives as long as the process.
struct Plugin {
  std::string_view id;
  std::string_view alias;  ///< Another `name` that its row may carry.
  std::string_view summary;
  /// The JSON Schema of its row's `config`, whose `default`s are the first layer. Empty if it has no keys.
  std::string_view config_schema;
  Role role = Role::agent;
  std::vector<std::string_view> needs;     ///< Services that must be there before `apply`.
  std::vector<std::string_view> provides;  ///< Services that `apply` provides.
  /// Registers what the plugin offers. It runs at every start, so costly set-up waits for first use.
  void (*apply)(Context&) = nullptr;

  // These work whether or not the plugin is mounted.
  std::vector<Command> commands;
  std::vector<ConfigFlag> flags;
  /// Erases what the plugin has stored about a session that is being deleted.
  void (*erase_session)(Host&, std::string_view session) = nullptr;
  /// Its services only report, and are wanted even when its row is disabled. `apply` then adds nothing else.
  bool reports_when_disabled = false;
};

/// The row `agent`: the host's own settings, such as the model.
const Plugin& agent_plugin();

}  // namespace foregone
