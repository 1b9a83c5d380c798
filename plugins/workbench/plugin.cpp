// The page at `/`. It holds no data: all that it shows comes from /api.
#include <optional>

#include "host/http/server/page.hpp"
#include "host/http/server/server.hpp"
#include "host/plugin/context.hpp"
#include "host/services/web_front_end.hpp"

namespace foregone {
namespace {

void apply(Context& context) {
  auto& page = context.own<std::optional<Page>>();
  const auto show = [&page](Exchange& exchange) {
    if (!page) page.emplace("Foregone", "panel/workbench/main");
    return exchange.reply(page->reply());
  };
  context.keep(context.host().get<HttpServer>().add({.path = "/", .handle = show, .holds_no_data = true}));
  context.provide<Workbench>(context.own<Workbench>());
}

}  // namespace

const Plugin& workbench_plugin() {
  static const Plugin plugin{.id = "workbench",
                             .summary = "The web page for chat, tasks, detectors and memory",
                             .role = Role::on_demand,
                             .needs = {HttpServer::service_name, HttpApi::service_name},
                             .provides = {Workbench::service_name},
                             .apply = apply};
  return plugin;
}

}  // namespace foregone
