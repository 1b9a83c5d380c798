// The read-only routes of decision reuse: its figures, the page that shows them, and a health check.
#include <chrono>
#include <optional>

#include "host/base/json_text.hpp"
#include "host/http/server/page.hpp"
#include "host/http/server/server.hpp"
#include "host/plugin/context.hpp"
#include "host/services/panel.hpp"
#include "host/services/reuse_status.hpp"

namespace foregone {
namespace {

class PanelRoutes {
 public:
  explicit PanelRoutes(ReuseStatus& figures) : figures_(figures) {}

  Task<> status(Exchange& exchange) {
    return exchange.reply({.body = figures_.panel_json(exchange.request().query.get("session"))});
  }

  Task<> page(Exchange& exchange) {
    if (!page_) page_.emplace("Foregone", "panel/reuse/main");
    return exchange.reply(page_->reply());
  }

  Task<> health(Exchange& exchange) const {
    const auto uptime = (std::chrono::steady_clock::now() - started_) / std::chrono::seconds(1);
    JsonObjectText body;
    body.flag("ok", true).text("schema", ReuseStatus::kSchema).integer("uptimeSeconds", uptime);
    return exchange.reply({.body = body.finish()});
  }

 private:
  ReuseStatus& figures_;
  std::optional<Page> page_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

Task<> lead_to_panel(Exchange& exchange) {
  return exchange.reply(redirect_reply(Panel::kPath));
}

void apply(Context& context) {
  auto& server = context.host().get<HttpServer>();
  auto* routes = &context.own<PanelRoutes>(context.host().get<ReuseStatus>());
  const auto get = [&](std::string path, auto handler, bool holds_no_data) {
    context.keep(server.add({.path = std::move(path),
                             .handle = std::bind_front(handler, routes),
                             .holds_no_data = holds_no_data}));
  };
  get("/plugins/harnessmm/status", &PanelRoutes::status, /*holds_no_data=*/false);
  get("/plugins/harnessmm/health", &PanelRoutes::health, /*holds_no_data=*/true);
  get(Panel::kPath, &PanelRoutes::page, /*holds_no_data=*/true);
  context.keep(server.add({.path = "/", .fallback = true, .handle = lead_to_panel, .holds_no_data = true}));
  context.provide<Panel>(context.own<Panel>());
}

}  // namespace

const Plugin& panel_plugin() {
  static const Plugin plugin{.id = "panel",
                             .summary = "The read-only web page of decision reuse",
                             .role = Role::server,
                             .needs = {HttpServer::service_name, ReuseStatus::service_name},
                             .provides = {Panel::service_name},
                             .apply = apply};
  return plugin;
}

}  // namespace foregone
