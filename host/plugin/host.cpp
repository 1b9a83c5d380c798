#include "host/plugin/host.hpp"

#include <algorithm>

#include "host/base/log.hpp"
#include "host/plugin/context.hpp"

namespace foregone {
namespace {

Models::Settings model_settings(const json::object& agent, std::string base_url) {
  return {.model = std::string(text_at(agent, "model")),
          .base_url = std::move(base_url),
          .retries = static_cast<int>(integer_at(agent, "retries").value_or(0)),
          .endpoints = known_endpoints(agent)};
}

bool names(const std::vector<std::string_view>& list, std::string_view name) {
  return std::ranges::find(list, name) != list.end();
}

}  // namespace

fs::path resolve_workspace(const fs::path& path) {
  std::error_code error;
  auto folder = fs::canonical(path.empty() ? "." : path, error);
  if (error || !fs::is_directory(folder)) {
    throw UsageError("the workspace {} is not a folder: name one with -C", path.string());
  }
  return folder;
}

Host::Host(const HostOptions& options)
    : home_(options.home),
      workspace_(resolve_workspace(options.workspace)),
      config_(options.plugins, *home_, workspace_, options.patches, options.settings),
      sessions_(*home_),
      models_(model_settings(config_.row("agent").values, options.base_url)) {
  for (const auto& row : config_.rows()) plugins_.push_back(row.plugin);
}

Host::~Host() {
  while (!mounted_.empty()) mounted_.pop_back();
}

bool Host::is_mounted(std::string_view id) const {
  return std::ranges::any_of(mounted_, [&](const auto& context) { return context->plugin().id == id; });
}

void Host::mount(Role role) {
  for (const auto& row : config_.rows()) {
    if (row.plugin->role == role && !row.disabled) mount(*row.plugin);
  }
}

void Host::mount_libraries() {
  for (const auto& row : config_.rows()) {
    if (row.from_library && row.plugin->role == Role::agent) mount(*row.plugin);
  }
}

void Host::mount(const Plugin& plugin) {
  if (plugin.apply == nullptr || is_mounted(plugin.id)) return;
  if (std::ranges::find(mounting_, &plugin) != mounting_.end()) {
    throw Error("the plugin {} needs, through other plugins, a service of its own", plugin.id);
  }
  mounting_.push_back(&plugin);
  const Registration finished([&] { mounting_.pop_back(); });
  for (const auto service : plugin.needs) require_service(service, plugin.id);
  auto context = std::make_unique<Context>(*this, plugin);
  try {
    plugin.apply(*context);
  } catch (...) {
    detail::rethrow_blaming(plugin.id, "apply");
  }
  mounted_.push_back(std::move(context));
  log::debug("mounted {}", plugin.id);
}

void Host::unmount(std::string_view id) {
  if (!is_mounted(id)) return;
  const auto& offered = config_.row(id).plugin->provides;
  for (const auto& row : config_.rows()) {
    if (std::ranges::any_of(row.plugin->needs, [&](auto service) { return names(offered, service); })) {
      unmount(row.plugin->id);
    }
  }
  std::erase_if(mounted_, [&](const auto& context) { return context->plugin().id == id; });
}

void* Host::find_service(std::string_view name) {
  for (const auto& row : config_.rows()) {
    if (services_.contains(name)) break;
    const bool available = !row.disabled || row.plugin->reports_when_disabled;
    if (available && names(row.plugin->provides, name)) mount(*row.plugin);
  }
  const auto found = services_.find(name);
  return found != services_.end() ? found->second : nullptr;
}

void* Host::require_service(std::string_view name, std::string_view user) {
  if (void* service = find_service(name)) return service;
  for (const auto& row : config_.rows()) {
    if (row.disabled && names(row.plugin->provides, name)) {
      throw UsageError("{}: the row {} is disabled, but {} needs it", row.disabled_origin, row.plugin->id,
                       user);
    }
  }
  throw UsageError("{} needs the service {}, which no plugin provides", user, name);
}

Registration Host::add_service(std::string_view name, void* service) {
  const auto [place, added] = services_.emplace(name, service);
  if (!added) throw Error("two plugins provide the service {}: disable one", name);
  return Registration([this, place] { services_.erase(place); });
}

void Host::delete_session(std::string_view id) {
  // The log goes last: if this is cut short, the session is still listed and can be deleted again.
  sessions_.erase(id, [&] {
    for (const auto& part : sessions_.parts_of(id)) delete_session(part.id);
    for (const auto* plugin : plugins_) {
      if (plugin->erase_session != nullptr) plugin->erase_session(*this, id);
    }
  });
}

}  // namespace foregone
