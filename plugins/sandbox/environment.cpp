#include "environment.hpp"

#include <array>
#include <map>

#include "host/process/process.hpp"

namespace foregone::sandbox {
namespace {

constexpr auto kPassedOn = std::to_array<std::string_view>(
    {// The user and the locale
     "PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "LC_*", "TZ", "CI",
     // Toolchains
     "CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH", "CARGO_HOME",
     "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "GOPATH", "GOROOT", "GOMODCACHE", "GOFLAGS", "JAVA_HOME", "NVM_DIR",
     "NODE_PATH", "PYENV_ROOT", "PYENV_VERSION", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX",
     // Who commits
     "GIT_AUTHOR_*", "GIT_COMMITTER_*"});

}  // namespace

std::vector<std::string> command_environment(const Terms& terms, const fs::path& scratch,
                                             const SandboxCommand& command) {
  const bool confined = !command.unconfined && terms.mode != SandboxMode::full_access;
  std::vector<std::string> names(kPassedOn.begin(), kPassedOn.end());
  if (terms.network || !confined) {
    names.insert(names.end(), kNetworkVariables.begin(), kNetworkVariables.end());
  }
  if (!confined) names.insert(names.end(), {"SSH_AUTH_SOCK", "TMPDIR", "XDG_*"});
  if (!command.clean_environment) names.insert(names.end(), terms.variables.begin(), terms.variables.end());

  std::map<std::string, std::string> by_name;
  const auto put = [&](const std::vector<std::string>& variables) {
    for (const auto& variable : variables) by_name[variable.substr(0, variable.find('='))] = variable;
  };
  put({"PATH=/usr/local/bin:/usr/bin:/bin", "TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat",
       "GIT_EDITOR=true", "GIT_TERMINAL_PROMPT=0"});
  if (confined) {
    const auto temp = temp_folder(terms, scratch).string();
    put({"TMPDIR=" + temp, "XDG_CACHE_HOME=" + temp + "/.cache", "npm_config_cache=" + temp + "/.cache/npm",
         "CCACHE_DIR=" + temp + "/.cache/ccache"});
  }
  // Else these spend up to a minute on trying again, and cargo would not use the crates that it has.
  if (confined && !terms.network)
    put({"CARGO_NET_OFFLINE=true", "npm_config_fetch_retries=0", "PIP_RETRIES=0"});
  put(inherited_environment(names));
  put(command.environment);

  std::vector<std::string> variables;
  for (auto& [name, variable] : by_name) variables.push_back(std::move(variable));
  return variables;
}

}  // namespace foregone::sandbox
