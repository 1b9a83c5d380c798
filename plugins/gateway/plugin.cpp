// `foregone gateway`: decision reuse for other agents, as an endpoint in OpenAI's form.
#include "gateway.hpp"
#include "host/base/embedded.hpp"
#include "host/plugin/listen_options.hpp"
#include "host/services/panel.hpp"

namespace foregone {
namespace {

using gateway::Gateway;

constexpr std::size_t kMostRequestBytes = std::size_t{32} << 20U;

Task<ExitCode> run_gateway(Invocation& invocation) {
  auto& host = invocation.host();
  Gateway handlers(host);
  auto& server = host.get<HttpServer>();
  const auto chat = server.add({.method = "POST",
                                .path = "/v1/chat/completions",
                                .body_limit = kMostRequestBytes,
                                .handle = std::bind_front(&Gateway::complete, &handlers)});
  const auto models =
      server.add({.path = "/v1/models", .handle = std::bind_front(&Gateway::list_models, &handlers)});
  const auto metrics =
      server.add({.path = "/metrics", .handle = std::bind_front(&Gateway::show_metrics, &handlers)});
  host.find<Panel>();
  auto options = listen_options(invocation);
  options.advice = "Give your agent this address with /v1 as its base URL, and the token as its API key.";
  // No `Role::server` plugin is mounted: every client holds the token, and none may run tools on this
  // machine.
  co_await server.serve(host.home(), std::move(options));
  co_return ExitCode::done;
}

}  // namespace

const Plugin& gateway_plugin() {
  static const Plugin plugin{.id = "gateway",
                             .summary = "Decision reuse for other agents, as a Chat Completions endpoint",
                             .config_schema = embedded("schemas/config/gateway.json"),
                             .role = Role::on_demand,
                             .commands = {{.name = "gateway",
                                           .summary = "Serve a model to other agents, with decision reuse",
                                           .options = {kPortOption, kBindOption},
                                           .runs_turns = true,
                                           .run = run_gateway}}};
  return plugin;
}

}  // namespace foregone
