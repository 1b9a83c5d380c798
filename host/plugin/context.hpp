#pragma once

#include <memory>
#include <vector>

#include "host/plugin/host.hpp"

namespace foregone {

/// One plugin's hold on the host. All that is registered through it unwinds, last first, at unload.
class Context {
 public:
  Context(Host& host, const Plugin& plugin) : host_(host), plugin_(plugin) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  Host& host() { return host_; }
  [[nodiscard]] const Plugin& plugin() const { return plugin_; }
  /// The plugin's effective configuration: valid under its schema, with defaults filled in.
  [[nodiscard]] const json::object& config() const;

  void keep(Registration registration);

  /// Makes state that lives until unload, and so outlives whatever is registered after it.
  template <class T, class... Args>
  T& own(Args&&... args) {
    auto state = std::make_shared<T>(std::forward<Args>(args)...);
    keep(Registration([state] {}));
    return *state;
  }

  /// Listens to an event. Lower orders come first.
  template <class E>
  void on(Listener<E> listener, int order = 0) {
    keep(host_.events().listen<E>(plugin_.id, order, std::move(listener)));
  }

  /// Provides a service named in the plugin's `provides`: `provide<Sandbox>(own<Bubblewrap>())`.
  template <class Service>
  void provide(std::type_identity_t<Service>& service) {
    keep(host_.add_service(Service::service_name, &service));
  }

  void add_tool(Tool tool);
  void add_provider(std::string name, Provider provider);
  /// Adds a paragraph to the system prompt. Its tokens are paid on every request.
  void add_prompt_section(std::string text, int order = 0);

 private:
  Host& host_;
  const Plugin& plugin_;
  std::vector<Registration> registrations_;
};

}  // namespace foregone
