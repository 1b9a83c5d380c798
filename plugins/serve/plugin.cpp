// The row `serve`: the HTTP server's settings, and the command that runs it.
#include "host/base/embedded.hpp"
#include "host/plugin/context.hpp"
#include "host/plugin/listen_options.hpp"
#include "host/services/panel.hpp"
#include "host/services/web_front_end.hpp"

namespace foregone {
namespace {

constexpr Option kPanelOption{"--panel", "Print a link to the reuse panel, not the workbench",
                              Option::Kind::flag};

void apply(Context& context) {
  const auto& config = context.config();
  const auto number = [&](std::string_view key) { return integer_at(config, key).value_or(0); };
  context.provide<HttpServer>(context.own<HttpServer>(HttpServer::Settings{
      .bind = std::string(text_at(config, "bind")),
      .port = static_cast<std::uint16_t>(number("port")),
      .allowed_hosts = texts_at(config, "allowedHosts"),
      .max_connections = static_cast<std::size_t>(number("maxConnections")),
      .idle_limit = std::chrono::seconds(number("idleSeconds")),
      .shutdown_limit = std::chrono::seconds(number("shutdownSeconds")),
  }));
}

Task<ExitCode> run_server(Invocation& invocation) {
  auto& host = invocation.host();
  auto options = listen_options(invocation);
  if (invocation.has("--panel")) options.page = Panel::kPath;
  auto& server = host.get<HttpServer>();
  host.mount(Role::server);
  TaskGroup parts;
  if (auto* api = host.find<HttpApi>()) {
    host.find<Workbench>();
    parts.spawn(api->run());
  }
  parts.spawn(server.serve(host.home(), options));
  try {
    co_await parts.join();
  } catch (const std::exception& error) {
    if (!is_cancellation(error)) throw;
  }
  co_return ExitCode::done;
}

}  // namespace

const Plugin& serve_plugin() {
  static const Plugin plugin{.id = "serve",
                             .summary = "The HTTP server, with its token and limits",
                             .config_schema = embedded("schemas/config/serve.json"),
                             .role = Role::on_demand,
                             .provides = {HttpServer::service_name},
                             .apply = apply,
                             .commands = {{.name = "serve",
                                           .summary = "Serve the web pages and the HTTP API",
                                           .options = {kPortOption, kBindOption, kPanelOption},
                                           .runs_turns = true,
                                           .run = run_server}}};
  return plugin;
}

}  // namespace foregone
