#include "sweep.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cstdio>

#include "git_files.hpp"
#include "host/base/hash.hpp"
#include "host/base/text.hpp"
#include "locate.hpp"

namespace foregone::sandbox {
namespace {

constexpr int kDeepestNesting = 4;

/// What `git init`, `clone` and their like write. None of it names a program.
constexpr auto kHarmlessKeys = std::to_array<std::string_view>({"core.repositoryformatversion",
                                                                "core.filemode",
                                                                "core.bare",
                                                                "core.logallrefupdates",
                                                                "core.ignorecase",
                                                                "core.symlinks",
                                                                "core.autocrlf",
                                                                "core.eol",
                                                                "core.worktree",
                                                                "core.sparsecheckout",
                                                                "core.sparsecheckoutcone",
                                                                "extensions.objectformat",
                                                                "extensions.refstorage",
                                                                "extensions.worktreeconfig",
                                                                "index.sparse",
                                                                "user.name",
                                                                "user.email",
                                                                "commit.gpgsign",
                                                                "init.defaultbranch",
                                                                "pull.rebase",
                                                                "remote.url",
                                                                "remote.fetch",
                                                                "remote.tagopt",
                                                                "branch.remote",
                                                                "branch.merge",
                                                                "submodule.url",
                                                                "submodule.active",
                                                                "gc.auto"});

auto ordered(const timespec& time) {
  return std::pair(time.tv_sec, time.tv_nsec);
}

/// When the entry itself last changed, which no command can forge; zero if there is none.
timespec change_time(const fs::path& path) {
  struct stat found{};
  return ::lstat(path.c_str(), &found) == 0 ? found.st_ctim : timespec{};
}

bool is_link(const fs::path& path) {
  std::error_code absent;
  return fs::is_symlink(path, absent);
}

}  // namespace

Sweep::Sweep(const Policy& policy, const Shifts& shifts, fs::path workspace)
    : policy_(policy), shifts_(shifts), workspace_(std::move(workspace)) {
  ::clock_gettime(CLOCK_REALTIME_COARSE, &since_);  // The clock that files are stamped by.
}

Sweep::Findings Sweep::run() {
  for (const auto& [path, target] : policy_.watched()) {
    std::error_code no_link;
    const bool kept =
        target.empty() ? change_time(path).tv_sec == 0 : fs::read_symlink(path, no_link) == target;
    if (kept) continue;
    if (shifts_.at_work() == 0) return {.users_work = true};
    set_aside(path);
    if (target.empty()) continue;
    std::ignore = ::symlinkat(target.c_str(), open_folder(path.parent_path()).get(), path.filename().c_str());
  }
  // With `.git` broken, git would take the workspace itself for a repository.
  if (is_suspect(workspace_ / "HEAD") && !real_path(workspace_ / "refs").empty()) vet_git_folder(workspace_);
  vet_checkout(workspace_, 0);
  return std::exchange(findings_, {});
}

/// `git status` runs in each nested repository that the index names, under that repository's config.
void Sweep::vet_checkout(const fs::path& top, int depth) {
  const auto folder = git_folder_of(top);
  if (folder.empty() || depth > kDeepestNesting || policy_.access(folder) != Access::write) return;
  vet_git_folder(folder);
  for (const auto& path : std::vector(gitlinks_in(folder / "index"))) vet_checkout(top / path, depth + 1);
}

void Sweep::vet_git_folder(const fs::path& folder) {
  if (const auto pointer = folder / "commondir"; is_suspect(pointer)) {
    const bool usual =
        folder.parent_path().filename() == "worktrees" && trim(read_git_file(pointer)) == "../..";
    if (usual) {
      vet_git_folder(folder.parent_path().parent_path());
    } else {
      set_aside(pointer);
    }
  }
  vet_config(folder / "config");
  vet_config(folder / "config.worktree");

  const auto hooks = folder / "hooks";
  if (policy_.access(hooks) != Access::write) return;
  if (is_suspect(hooks) && (is_link(hooks) || ::access(hooks.c_str(), R_OK) != 0)) set_aside(hooks);
  for (const auto& hook : entries_of(hooks)) {
    // No hook has a dot in its name; the samples do.
    if (!hook.has_extension() && is_suspect(hook)) set_aside(hook);
  }
}

void Sweep::vet_config(const fs::path& file) {
  if (!is_suspect(file)) return;
  if (is_link(file)) {
    set_aside(file);
    return;
  }
  const auto text = read_git_file(file);
  auto settings = git_settings(text);
  for (auto& setting : settings) {
    // With its files said to lie elsewhere, the user's next checkout would write there.
    if (setting.key == "core.worktree" &&
        !is_within(real_path(file.parent_path() / setting.value), workspace_)) {
      setting.key.clear();
    }
  }
  const auto harmless = [](const GitSetting& setting) {
    return std::ranges::count(kHarmlessKeys, setting.key) > 0;
  };
  if ((!text.empty() && std::ranges::all_of(settings, harmless)) || !set_aside(file)) return;
  std::ignore = replace_file_at(open_folder(file.parent_path()).get(), file.filename(),
                                git_config_with(settings, kHarmlessKeys) + '\n', S_IRUSR | S_IWUSR);
}

const std::vector<std::string>& Sweep::gitlinks_in(const fs::path& index_file) {
  auto& index = indexes_[index_file];
  const auto changed = change_time(index_file);
  if (ordered(changed) != ordered(index.changed))
    index = {changed, nested_checkouts(index_file.parent_path())};
  return index.gitlinks;
}

bool Sweep::is_suspect(const fs::path& path) {
  if (policy_.access(path) != Access::write) return false;
  const auto changed = change_time(path);
  if (ordered(changed) < ordered(since_)) return false;
  const bool in_shift = shifts_.cover(changed);
  findings_.users_work = findings_.users_work || !in_shift;
  // The user's changes to the workspace's own repository were all found before this shift, so there a file
  // system whose clock is off can hide nothing.
  return shifts_.at_work() > 0 && (in_shift || is_within(path, workspace_ / ".git"));
}

bool Sweep::set_aside(const fs::path& path) {
  const auto folder = open_folder(path.parent_path());
  // A link has taken the place of a folder on the way.
  if (!folder) return errno == ENOTDIR && is_suspect(path.parent_path()) && set_aside(path.parent_path());
  const auto name = path.filename().string();
  // A command may have made the folder read-only to keep its file there.
  if (struct stat found{}; ::fstat(folder.get(), &found) == 0 && (found.st_mode & S_IWUSR) == 0) {
    ::fchmodat(folder.get(), ".", found.st_mode | S_IWUSR, 0);
  }
  for (const auto& ending : {std::string(".blocked"), ".blocked-" + random_id(6)}) {
    if (::renameat2(folder.get(), name.c_str(), folder.get(), (name + ending).c_str(), RENAME_NOREPLACE) ==
        0) {
      findings_.set_aside.push_back(path);
      return true;
    }
  }
  return false;
}

}  // namespace foregone::sandbox
