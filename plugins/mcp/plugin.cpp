#include <algorithm>
#include <deque>

#include "host/agent/agent.hpp"
#include "host/base/embedded.hpp"
#include "host/plugin/context.hpp"
#include "server.hpp"

namespace foregone {
namespace mcp {
namespace {

class Servers {
 public:
  Servers(std::vector<ServerConfig> configs, ToolRegistry& catalogue) {
    for (auto& config : configs) servers_.emplace_back(std::move(config), catalogue);
  }
  ~Servers() {
    for (auto& server : servers_) server.hang_up();
  }

  /// Updates, side by side, those for which `due` holds. One that fails costs a notice, not the turn.
  Task<> update(Dialogue& dialogue, bool (*due)(const Server&)) {
    if (std::ranges::none_of(servers_, due)) co_return;
    TaskGroup updates;
    for (auto& server : servers_) {
      if (due(server)) updates.spawn(update_one(server, dialogue));
    }
    co_await updates.join();
  }

 private:
  static Task<> explain_delay(std::string name, Dialogue* dialogue) {
    co_await sleep_for(std::chrono::seconds(5));
    dialogue->emit(Notice{fmt::format("waiting for the MCP server {} to list its tools", name)});
  }

  static Task<> update_one(Server& server, Dialogue& dialogue) {
    TaskGroup if_slow;
    if_slow.spawn(explain_delay(server.name(), &dialogue));
    try {
      co_await server.update();
    } catch (const Error& error) {
      dialogue.emit(Notice{error.what()});
    }
  }

  std::deque<Server> servers_;
};

bool is_stale(const Server& server) {
  return server.is_stale();
}

Task<> before_turn(Servers* servers, Agent& agent, Next<TurnStart> next) {
  co_await servers->update(agent,
                           [](const Server& server) { return server.should_start() || server.is_stale(); });
  co_await next();
}

/// So that the next request offers the new tools.
Task<const ToolResult*> after_call(Servers* servers, FinishedRun& finished, Next<PostExecute> next) {
  const auto* logged = co_await next();
  if (logged != nullptr && logged->fate == ToolResult::Fate::ran)
    co_await servers->update(finished.run.agent, is_stale);
  co_return logged;
}

/// So that no stored action is substituted under a schema that is known to be out of date.
Task<AssistantMessage> before_decision(Servers* servers, ModelRequest& request, Next<LlmStream> next) {
  co_await servers->update(request.dialogue, is_stale);
  co_return co_await next();
}

void apply(Context& context) {
  auto& host = context.host();
  auto configs = configured_servers(host.config().row(context.plugin().id), host.workspace());
  if (configs.empty()) return;
  auto* servers = &context.own<Servers>(std::move(configs), host.tools());
  constexpr int kOutermost = -1000;
  context.on<TurnStart>(std::bind_front(before_turn, servers));
  context.on<PostExecute>(std::bind_front(after_call, servers), kOutermost);
  context.on<LlmStream>(std::bind_front(before_decision, servers), LlmStream::kReuse - 1);
}

}  // namespace
}  // namespace mcp

const Plugin& mcp_plugin() {
  static const Plugin plugin{.id = "mcp",
                             .summary = "Tools from MCP servers, over stdio and Streamable HTTP",
                             .config_schema = embedded("schemas/config/mcp.json"),
                             .apply = mcp::apply,
                             .flags = {{.name = "--mcp-config",
                                        .key = "files",
                                        .value_name = "FILE",
                                        .help = "Use the MCP servers in this file"}}};
  return plugin;
}

}  // namespace foregone
