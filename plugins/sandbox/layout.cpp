#include "layout.hpp"

#include <pwd.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "git_layout.hpp"
#include "host/base/text.hpp"

namespace foregone::sandbox {
namespace {

/// Below a home. None holds credentials: ~/.cargo and ~/.m2, which do, are named by their parts.
constexpr std::array kToolchains{".rustup",
                                 ".cargo/bin",
                                 ".cargo/registry",
                                 ".cargo/git",
                                 ".nvm",
                                 ".volta",
                                 ".bun/bin",
                                 ".deno/bin",
                                 ".pyenv",
                                 ".rbenv",
                                 ".asdf",
                                 ".tool-versions",
                                 ".sdkman/candidates",
                                 ".ghcup",
                                 ".opam",
                                 ".m2/repository",
                                 "go/pkg/mod",
                                 ".local/lib",
                                 ".local/pipx",
                                 ".local/share/pipx",
                                 ".local/share/pypoetry",
                                 ".local/share/uv/python",
                                 ".local/share/uv/tools",
                                 ".local/share/mise/installs",
                                 ".local/share/fnm",
                                 ".cache/ms-playwright"};

/// What the programs in a `bin` folder load from beside it.
constexpr std::array kBesideBin{"lib", "lib64", "libexec", "include", "pyvenv.cfg"};

/// The build tools' folders in `share`, less their versions. The rest of it can be anything, keyrings too.
constexpr std::array kInShare{"aclocal", "autoconf", "automake", "bison", "cmake", "libtool", "pkgconfig"};

/// Go and a JDK read all over their folder, which these show to be theirs.
constexpr std::array kWholeToolchainMarks{"pkg/tool", "lib/jrt-fs.jar"};

/// The variables that move a toolchain's folder, each with the part that is shown.
constexpr auto kToolchainVariables =
    std::to_array<std::pair<const char*, const char*>>({{"RUSTUP_HOME", ""},
                                                        {"CARGO_HOME", "registry"},
                                                        {"CARGO_HOME", "git"},
                                                        {"PYENV_ROOT", ""},
                                                        {"NVM_DIR", ""},
                                                        {"JAVA_HOME", ""},
                                                        {"GOROOT", ""},
                                                        {"GOPATH", "pkg/mod"},
                                                        {"GOMODCACHE", ""}});

/// What a login, a shell or git would run from a home, if it came to be there.
constexpr std::array kStartupFiles{".profile", ".bash_profile", ".bash_login", ".bashrc", ".bash_aliases",
                                   ".zshenv",  ".zprofile",     ".zshrc",      ".ssh",    ".gitconfig",
                                   ".config",  ".local",        ".foregone"};

std::set<fs::path> user_homes() {
  std::set<fs::path> homes{real_path(environment("HOME"))};
  if (const auto* account = ::getpwuid(::getuid()); account != nullptr) {
    // Service accounts have homes such as /usr/sbin, which are not theirs.
    if (::access(account->pw_dir, W_OK) == 0) homes.insert(real_path(account->pw_dir));
  }
  homes.erase("");
  homes.erase("/");
  return homes;
}

/// Gives access to what `path` leads to, and by that name too. A link that a command could have planted, in
/// this session or an earlier one, opens nothing.
void grant(Policy& policy, const fs::path& path, Access access) {
  const auto real = real_path(path);
  if (real.empty() || (real != path && policy.could_be_planted(path))) return;
  for (const auto& name : {real, path}) {
    const bool widens = policy.is_out_of_sight(name) || (access == Access::write && name == real);
    if (widens) policy.set(name, access, real);
  }
}

void hide_sockets_and_homes(Policy& policy, const std::set<fs::path>& homes, const fs::path& scratch) {
  auto folders = homes;
  for (const std::string_view folder : {std::string_view("/run"),
                                        {"/var/run"},
                                        {"/var/tmp"},
                                        environment("XDG_RUNTIME_DIR"),
                                        environment("TMPDIR")}) {
    folders.insert(real_path(folder));
  }
  for (const auto& folder : folders) {
    if (folder.has_relative_path()) policy.set(folder, Access::hidden);
  }
  fs::create_directory(scratch / "tmp");
  policy.set(real_path("/tmp"), Access::temporary, scratch / "tmp");
}

/// A read-only mount does not stop a connection, so each socket that is still in sight is covered.
void hide_live_sockets(Policy& policy) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20U;
  const auto table = read_file("/proc/net/unix", kMostBytes).value_or("");
  std::set<std::string_view> names;
  for (const auto line : lines_of(table)) {
    if (const auto at = line.find(" /"); at != std::string_view::npos) names.insert(line.substr(at + 1));
  }
  for (const auto name : names) {
    const auto socket = real_path(name);
    std::error_code gone;
    if (fs::is_socket(socket, gone) && policy.access(socket) == Access::read)
      policy.set(socket, Access::hidden);
  }
}

/// A workspace that is a home leaves out the home's dot files: keys, and what runs at the next login.
void hide_dot_files(Policy& policy, const fs::path& home) {
  for (const auto& entry : entries_of(home)) {
    if (!entry.filename().native().starts_with('.')) continue;
    if (fs::is_symlink(entry)) {
      policy.protect(entry);
    } else {
      policy.set(entry, Access::hidden);
    }
  }
  for (const auto* name : kStartupFiles) policy.protect(home / name);
}

/// A PATH that names a home, or /tmp, does not lay all of it open.
void show(Policy& policy, const fs::path& path) {
  if (!policy.rules().contains(real_path(path))) grant(policy, path, Access::read);
}

/// Shows what the programs in `folder` load from the installation that they belong to.
void show_installation(Policy& policy, const std::set<fs::path>& homes, const fs::path& folder) {
  const auto prefix = folder.parent_path();
  if (folder.filename() != "bin" || homes.contains(prefix) || !policy.is_out_of_sight(prefix)) return;
  for (const auto* name : kBesideBin) show(policy, prefix / name);
  show(policy, folder);
  for (const auto& data : entries_of(prefix / "share")) {
    const auto name = data.filename().string();
    if (std::ranges::count(kInShare, name.substr(0, name.find('-'))) > 0) show(policy, data);
  }
  for (const auto* mark : kWholeToolchainMarks) {
    if (!real_path(prefix / mark).empty()) show(policy, prefix);
  }
}

/// Installers unpack a toolchain somewhere, and link its programs into a folder such as ~/.local/bin.
void show_linked_programs(Policy& policy, const std::set<fs::path>& homes, const fs::path& folder) {
  if (policy.access(folder) != Access::read || policy.could_be_planted(folder / "program")) return;
  std::error_code unreadable;
  for (fs::directory_iterator entry(folder, unreadable), end; entry != end; entry.increment(unreadable)) {
    std::error_code no_link;
    if (!entry->is_symlink(no_link)) continue;
    const auto program = expand_path(fs::read_symlink(*entry, no_link).native(), folder);
    if (!policy.is_out_of_sight(program) || !fs::is_regular_file(program, no_link)) continue;
    if (::access(program.c_str(), X_OK) != 0) continue;
    show_installation(policy, homes, program.parent_path());
    show(policy, program);
  }
}

void show_toolchains(Policy& policy, const std::set<fs::path>& homes) {
  for (const auto& home : homes) {
    for (const auto* name : kToolchains) show(policy, home / name);
  }
  for (const auto& [variable, part] : kToolchainVariables) {
    if (const auto root = environment(variable); root.starts_with('/')) show(policy, expand_path(part, root));
  }
  for (const auto entry : split(environment("PATH"), ':')) {
    if (!entry.starts_with('/')) continue;
    const auto folder = expand_path(entry, "/");
    show_installation(policy, homes, folder);
    show(policy, folder);
    // The system's own folders are large, and seldom link into a home.
    if (policy.rule_for(folder).path != "/") show_linked_programs(policy, homes, folder);
  }
}

/// An isolated agent's readable folders are other agents' workspaces: they are drawn as such, so that their
/// dot files are hidden and a link that was planted there opens nothing. They are frozen later.
void draw_other_workspaces(Policy& policy, const Terms& terms, const std::set<fs::path>& homes) {
  for (const auto& folder : terms.agent_readable) {
    if (real_path(folder) != folder) continue;
    policy.set(folder, Access::write);
    if (homes.contains(folder)) hide_dot_files(policy, folder);
  }
}

/// The narrowing that an agent's options ask for. Neither home nor a hidden folder hides the workspace.
void apply_agent_options(Policy& policy, const Terms& terms, Access in_workspace) {
  for (const auto& path : terms.agent_readable) grant(policy, path, Access::read);
  for (const auto& path : terms.agent_hidden) {
    if (const auto real = real_path(path); real.has_relative_path()) policy.hide_all(real);
  }
  policy.set(terms.workspace, in_workspace);
}

}  // namespace

Policy draw_policy(const Terms& terms, const fs::path& scratch) {
  const auto in_workspace = terms.read_only ? Access::read : Access::write;
  if (terms.mode == SandboxMode::full_access) {
    Policy policy(Access::write);
    if (terms.is_isolated()) {
      for (const auto& path : terms.agent_readable) {
        if (const auto real = real_path(path); real.has_relative_path()) policy.set(real, Access::read);
      }
    }
    if (terms.read_only || terms.is_isolated()) apply_agent_options(policy, terms, in_workspace);
    return policy;
  }
  // Libraries in plugins/ load unconfined, on the strength of lying there.
  if (terms.workspace == terms.home || terms.workspace == terms.home / "plugins") {
    throw Error("the workspace is foregone's own home, which tools must not see: name another with -C");
  }

  Policy policy(Access::read);
  const auto homes = user_homes();
  hide_sockets_and_homes(policy, homes, scratch);
  policy.set(terms.workspace, in_workspace);
  if (homes.contains(terms.workspace)) hide_dot_files(policy, terms.workspace);
  if (terms.is_isolated()) draw_other_workspaces(policy, terms, homes);
  for (const auto& path : terms.writable) grant(policy, path, in_workspace);
  for (const auto& path : terms.readable) grant(policy, path, Access::read);
  show_toolchains(policy, homes);
  show_git_identity(policy, scratch);
  if (terms.network) grant(policy, "/etc/resolv.conf", Access::read);

  policy.hide_all(terms.home);
  apply_agent_options(policy, terms, in_workspace);
  if (terms.is_isolated()) policy.freeze_all_but(terms.workspace);
  admit_repository(policy, terms.workspace);
  for (const auto& path : terms.writable) admit_repository(policy, real_path(path));

  policy.set(scratch.parent_path(), Access::hidden);
  policy.set(scratch, Access::read);
  if (const auto temp = temp_folder(terms, scratch); temp != "/tmp") policy.set(temp, Access::temporary);
  policy.set("/proc", Access::kernel);
  policy.set("/dev", Access::kernel);
  hide_live_sockets(policy);
  policy.seal();
  return policy;
}

fs::path temp_folder(const Terms& terms, const fs::path& scratch) {
  const bool taken = terms.workspace == "/tmp" || std::ranges::count(terms.agent_readable, "/tmp") > 0;
  return taken ? scratch / "tmp" : "/tmp";
}

fs::path expand_path(std::string_view path, const fs::path& base) {
  const bool from_home = path == "~" || path.starts_with("~/");
  const auto whole =
      from_home ? fs::path(std::string(environment("HOME")).append(path.substr(1))) : base / path;
  return (whole / "").lexically_normal().parent_path();
}

}  // namespace foregone::sandbox
