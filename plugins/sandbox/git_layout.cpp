#include "git_layout.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <array>

#include "git_files.hpp"
#include "host/base/hash.hpp"
#include "host/base/text.hpp"
#include "layout.hpp"

namespace foregone::sandbox {
namespace {

constexpr int kDeepestNesting = 4;
constexpr auto kIdentityKeys = std::to_array<std::string_view>(
    {"user.name", "user.email", "init.defaultbranch", "core.autocrlf", "core.eol", "core.excludesfile",
     "pull.rebase", "safe.directory", "include.path", "includeif.path"});

bool is_include(const GitSetting& setting) {
  return setting.key == "include.path" || setting.key == "includeif.path";
}

std::array<fs::path, 2> user_configs() {
  return {expand_path("~/.gitconfig", "/"), expand_path("~/.config/git/config", "/")};
}

void show_file(Policy& policy, const fs::path& path, std::string_view bytes, const fs::path& scratch) {
  const auto home = fs::path(environment("HOME"));
  const auto seen = is_within(path, home) ? real_path(home) / path.lexically_relative(home) : path;
  if (bytes.empty() || !policy.is_out_of_sight(seen)) return;
  const auto copy = scratch / ("git-" + sha256(bytes).substr(0, 16));
  const Fd file(::open(copy.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (file) or_throw(write_all(file.get(), bytes));
  policy.set(seen, Access::read, copy);
}

void show_config(Policy& policy, const fs::path& file, const fs::path& scratch, int depth) {
  const auto text = read_git_file(file);
  const auto settings = git_settings(text);
  show_file(policy, file, git_config_with(settings, kIdentityKeys), scratch);
  for (const auto& setting : settings) {
    if (is_include(setting) && depth < kDeepestNesting) {
      show_config(policy, expand_path(setting.value, file.parent_path()), scratch, depth + 1);
    } else if (setting.key == "core.excludesfile") {
      const auto list = expand_path(setting.value, file.parent_path());
      if (!policy.could_be_planted(list)) show_file(policy, list, read_git_file(list), scratch);
    }
  }
}

/// Protects a config file, those that it includes and the hooks that they name.
void protect_config(Policy& policy, const fs::path& file, const fs::path& top, int depth = 0) {
  policy.protect(file);
  const auto text = read_git_file(file);
  for (const auto& setting : git_settings(text)) {
    if (is_include(setting) && depth < kDeepestNesting) {
      protect_config(policy, expand_path(setting.value, file.parent_path()), top, depth + 1);
    } else if (setting.key == "core.hookspath") {
      auto hooks = expand_path(setting.value, top);
      // Husky's hooks, in `.husky/_`, only hand over to scripts one folder up.
      if (hooks.filename() == "_") hooks = hooks.parent_path();
      if (hooks != top) policy.protect(hooks);
    }
  }
}

bool is_git_folder(const fs::path& folder) {
  std::error_code absent;
  return fs::exists(folder / "HEAD", absent) && fs::is_directory(folder / "objects", absent);
}

/// The checkout that a linked worktree's or a submodule's git folder says it belongs to.
fs::path checkout_of(const fs::path& git_folder) {
  if (const auto link = read_git_file(git_folder / "gitdir"); !link.empty()) {
    return real_path((git_folder / trim(link)).parent_path());
  }
  const auto config = read_git_file(git_folder / "config");
  for (const auto& setting : git_settings(config)) {
    if (setting.key == "core.worktree") return real_path(git_folder / setting.value);
  }
  return {};
}

void protect_submodules(Policy& policy, const fs::path& folder, int depth);

void protect_git_folder(Policy& policy, const fs::path& folder, const fs::path& top, int depth) {
  if (policy.access(folder) != Access::write) return;
  // Only what exists can be mounted read-only. Git makes this folder too, and an empty one changes nothing.
  ::mkdir((folder / "hooks").c_str(), ACCESSPERMS);
  policy.pin(folder);
  policy.protect(folder / "hooks");
  policy.protect(folder / "commondir");
  protect_config(policy, folder / "config", top);
  if (fs::exists(folder / "config.worktree")) protect_config(policy, folder / "config.worktree", top);
  protect_submodules(policy, folder / "modules", depth + 1);
}

void protect_submodules(Policy& policy, const fs::path& folder, int depth) {
  if (depth > 2 * kDeepestNesting) return;
  for (const auto& entry : entries_of(folder)) {
    if (fs::is_symlink(entry)) continue;
    if (!is_git_folder(entry)) {
      protect_submodules(policy, entry, depth + 1);
    } else if (const auto top = checkout_of(entry); !top.empty()) {
      if (fs::is_regular_file(top / ".git")) policy.protect(top / ".git");
      protect_git_folder(policy, entry, top, depth);
    }
  }
}

/// The worktrees that the agent cannot write stay whole; the others keep their ties to the repository.
void protect_worktrees(Policy& policy, const fs::path& common) {
  for (const auto& folder : entries_of(common / "worktrees")) {
    const auto top = checkout_of(folder);
    if (top.empty()) continue;
    if (policy.access(top) != Access::write) {
      policy.protect(folder);
      continue;
    }
    for (const auto& tie : {top / ".git", folder / "commondir", folder / "gitdir"}) policy.protect(tie);
    if (fs::exists(folder / "config.worktree")) protect_config(policy, folder / "config.worktree", top);
  }
}

/// A repository that was cloned into the checkout and added, and so keeps its own git folder.
void protect_nested(Policy& policy, const fs::path& folder, const fs::path& top, int depth) {
  if (depth >= kDeepestNesting || policy.access(folder) != Access::write) return;
  for (const auto& name : nested_checkouts(folder)) {
    const auto nested = top / name / ".git";
    if (real_path(nested) != nested || !is_git_folder(nested)) continue;
    protect_git_folder(policy, nested, top / name, depth + 1);
    protect_nested(policy, nested, top / name, depth + 1);
  }
}

}  // namespace

fs::path repository_out_of_reach(const Policy& policy, const fs::path& workspace) {
  for (auto top = workspace; top.has_relative_path(); top = top.parent_path()) {
    if (git_folder_of(top).empty()) continue;
    // A home that is a repository holds dot files, and is no place to send the user to.
    const bool worth_naming = top != workspace && top != real_path(environment("HOME"));
    return worth_naming && policy.access(top) != policy.access(workspace) ? top : fs::path();
  }
  return {};
}

void show_git_identity(Policy& policy, const fs::path& scratch) {
  for (const auto& file : user_configs()) show_config(policy, file, scratch, 0);
  const auto ignored = expand_path("~/.config/git/ignore", "/");
  show_file(policy, ignored, read_git_file(ignored), scratch);
}

void admit_repository(Policy& policy, const fs::path& top) {
  const auto own = top.empty() ? top : git_folder_of(top);
  if (own.empty()) return;
  const bool linked = own != top / ".git" && own.parent_path().filename() == "worktrees";
  const auto common = linked ? own.parent_path().parent_path() : own;
  if (!is_git_folder(common)) return;
  // A `.git` file can point anywhere, and a command may have written it: the other end must point back.
  if (!is_within(common, top) && checkout_of(own) == top) policy.set(common, policy.access(top));
  if (own != top / ".git") policy.protect(top / ".git");
  protect_git_folder(policy, common, top, 0);
  protect_worktrees(policy, common);
  protect_nested(policy, own, top, 0);
  for (const auto& file : user_configs()) protect_config(policy, file, top);
}

}  // namespace foregone::sandbox
