#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/models.hpp"
#include "host/plugin/config.hpp"
#include "host/plugin/plugin.hpp"
#include "host/plugin/waterfall.hpp"
#include "host/session/session_log.hpp"
#include "host/storage/home.hpp"
#include "host/tools/tool_registry.hpp"

namespace foregone {

struct HostOptions {
  std::vector<const Plugin*> plugins;  ///< `agent_plugin()` among them.
  std::shared_ptr<Home> home;
  fs::path workspace;
  std::vector<fs::path> patches;
  std::vector<Setting> settings;  ///< The last layer of configuration: flags.
  /// `--base-url`. It is no config key: one left in a file would receive the key of a later `-m`'s provider.
  std::string base_url;
};

/// The folder that `path` names (the current one if it is empty), with links resolved. Throws `UsageError`.
fs::path resolve_workspace(const fs::path& path);

/// What plugins stand on, for one workspace. It must outlive every agent and task that uses it.
class Host {
 public:
  /// Reads the configuration; throws `UsageError` if that is bad. Mounts nothing.
  explicit Host(const HostOptions& options);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// Mounts each plugin of that role whose row is not disabled, after the services that it needs.
  void mount(Role role);
  /// Of those with the role `agent`, mounts only the ones from shared libraries.
  void mount_libraries();
  /// Unwinds a plugin's registrations, after those of the plugins that need it. No turn may be running.
  void unmount(std::string_view id);
  [[nodiscard]] const std::vector<const Plugin*>& plugins() const { return plugins_; }
  [[nodiscard]] bool is_mounted(std::string_view id) const;

  /// A service is an interface with a `static constexpr std::string_view service_name`. Asking for one
  /// mounts its provider. Null if that is disabled.
  template <class Service>
  Service* find() {
    return static_cast<Service*>(find_service(Service::service_name));
  }
  /// Like `find`, but throws `UsageError` if there is none.
  template <class Service>
  Service& get() {
    return *static_cast<Service*>(require_service(Service::service_name, "this command"));
  }

  /// Erases a session from the log and from every plugin's store.
  void delete_session(std::string_view id);

  /// Absolute, with links resolved.
  [[nodiscard]] const fs::path& workspace() const { return workspace_; }
  [[nodiscard]] const Config& config() const { return config_; }
  Home& home() { return *home_; }
  SessionLog& sessions() { return sessions_; }
  Events& events() { return events_; }
  ToolRegistry& tools() { return tools_; }
  Models& models() { return models_; }

 private:
  friend Context;
  void mount(const Plugin& plugin);
  void* find_service(std::string_view name);
  void* require_service(std::string_view name, std::string_view user);
  Registration add_service(std::string_view name, void* service);

  std::shared_ptr<Home> home_;
  fs::path workspace_;
  std::vector<const Plugin*> plugins_;
  Config config_;
  SessionLog sessions_;
  Events events_;
  ToolRegistry tools_;
  Models models_;
  std::map<std::string, void*, std::less<>> services_;
  std::vector<const Plugin*> mounting_;
  std::vector<std::unique_ptr<Context>> mounted_;
};

}  // namespace foregone
