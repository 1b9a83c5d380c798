// `foregone acp`: the agent for editors that speak the Agent Client Protocol.
#include <unistd.h>

#include "host/base/console.hpp"
#include "server.hpp"

namespace foregone {
namespace {

Task<ExitCode> serve_editor(Invocation& invocation) {
  if (::isatty(STDIN_FILENO) != 0)
    console::err("Waiting for an editor's JSON-RPC on stdin. To talk yourself, run `foregone chat`.");
  acp::Connection connection;
  acp::Server server(connection, invocation.host_options());
  co_await connection.serve(std::bind_front(&acp::Server::handle, &server));
  co_return ExitCode::done;
}

}  // namespace

const Plugin& acp_plugin() {
  static const Plugin plugin{
      .id = "acp",
      .summary = "The Agent Client Protocol, for editors",
      .role = Role::on_demand,
      .commands = {{.name = "acp",
                    .summary = "Be an editor's agent: the Agent Client Protocol on stdin and stdout",
                    .runs_turns = true,
                    .run = serve_editor}}};
  return plugin;
}

}  // namespace foregone
