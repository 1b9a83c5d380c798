#pragma once

#include "host/agent/agent.hpp"
#include "host/plugin/context.hpp"

namespace foregone {

/// A real host on a scratch home and workspace, with the given plugins.
class ScratchHost {
 public:
  explicit ScratchHost(std::vector<const Plugin*> plugins = {}, std::vector<Setting> settings = {}) {
    fs::create_directory(folder.path() / "workspace");
    plugins.insert(plugins.begin(), &agent_plugin());
    host = std::make_unique<Host>(HostOptions{.plugins = std::move(plugins),
                                              .home = std::make_shared<Home>(folder.path() / "home"),
                                              .workspace = folder.path() / "workspace",
                                              .settings = std::move(settings)});
  }

  Host& operator*() const { return *host; }
  Host* operator->() const { return host.get(); }

  ScratchFolder folder;
  std::unique_ptr<Host> host;
};

}  // namespace foregone
