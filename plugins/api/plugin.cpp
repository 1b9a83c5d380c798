// The HTTP API under /api.
#include "host/base/embedded.hpp"
#include "host/http/server/server.hpp"
#include "host/plugin/context.hpp"
#include "host/services/tasks.hpp"
#include "host/services/web_front_end.hpp"
#include "routes.hpp"

namespace foregone {
namespace {

class BackgroundWork final : public HttpApi {
 public:
  explicit BackgroundWork(api::SessionPool& pool) : pool_(pool) {}

  Task<> run() override {
    try {
      co_await pool_.run();
    } catch (const std::exception& error) {
      if (!is_cancellation(error)) throw;
    }
    co_await asio::this_coro::reset_cancellation_state();
    if (auto* tasks = pool_.host().find<Tasks>()) co_await tasks->stop();
  }

 private:
  api::SessionPool& pool_;
};

void apply(Context& context) {
  auto& host = context.host();
  host.mount(Role::agent);
  // Having no model is no fault, but a misspelt one is.
  if (const auto& model = host.models().default_model(); !model.empty()) (void)host.models().resolve(model);
  const auto number = [&](std::string_view key) { return integer_at(context.config(), key).value_or(0); };
  auto& pool = context.own<api::SessionPool>(
      host, api::SessionPool::Limits{.agents = static_cast<std::size_t>(number("maxAgents")),
                                     .idle = std::chrono::seconds(number("agentIdleSeconds"))});
  auto operations = api::session_operations(pool);
  operations.merge(api::task_operations(pool));
  operations.merge(api::knowledge_operations(host));
  operations.merge(api::host_operations(host));
  api::mount_operations(context, std::move(operations));
  context.provide<HttpApi>(context.own<BackgroundWork>(pool));
}

}  // namespace

const Plugin& api_plugin() {
  static const Plugin plugin{.id = "api",
                             .summary = "The HTTP API for sessions, tasks, detectors and memory",
                             .config_schema = embedded("schemas/config/api.json"),
                             .role = Role::on_demand,
                             .needs = {HttpServer::service_name},
                             .provides = {HttpApi::service_name},
                             .apply = apply};
  return plugin;
}

}  // namespace foregone
