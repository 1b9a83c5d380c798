#include "bubblewrap.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/base/text.hpp"

namespace foregone::sandbox {
namespace {

/// A PATH often names folders in the workspace, where a command could leave a `bwrap` of its own.
fs::path find_bubblewrap(const fs::path& workspace, const Policy& policy) {
  for (const auto folder : split(environment("PATH"), ':')) {
    auto program = fs::path(folder) / "bwrap";
    if (::access(program.c_str(), X_OK) != 0) continue;
    if (policy.access("/") == Access::write) return program;
    if (!is_within(program, workspace) && !policy.could_be_planted(program)) return program;
  }
  return {};
}

}  // namespace

Result<std::vector<std::string>> bubblewrap_command(const fs::path& workspace, const Policy& policy,
                                                    bool network) {
  const auto program = find_bubblewrap(workspace, policy);
  if (program.empty()) return failure("there is no bwrap on PATH");
  // In a user namespace of its own, a command could leave the mounts behind and move what they pin.
  std::vector<std::string> words{program,      "--unshare-all", "--unshare-user", "--disable-userns",
                                 "--cap-drop", "ALL",           "--as-pid-1",     "--die-with-parent"};
  const auto add = [&](std::initializer_list<std::string> more) { words.insert(words.end(), more); };
  if (network) add({"--share-net"});
  std::vector<fs::path> emptied;
  for (const auto& [path, rule] : policy.rules()) {
    std::error_code absent;
    const auto status = fs::status(rule.source, absent);
    if (!fs::exists(status) || policy.watched().contains(path)) continue;
    if (rule.access == Access::kernel) {
      add({path == "/proc" ? "--proc" : "--dev", path});
    } else if (rule.access == Access::read) {
      add({"--ro-bind", rule.source, path});
    } else if (rule.access != Access::hidden) {
      add({path == "/" ? "--dev-bind" : "--bind", rule.source, path});
    } else if (!fs::is_directory(status)) {
      add({"--ro-bind", "/dev/null", path});
    } else {
      add({"--tmpfs", path});
      emptied.push_back(path);
    }
  }
  if (!policy.rules().contains("/proc")) add({"--proc", "/proc"});
  // Last, since the mounts inside them need their mount points made.
  for (const auto& folder : emptied) add({"--remount-ro", folder});
  return words;
}

std::vector<fs::path> fragile_mounts(const Policy& policy) {
  std::vector<fs::path> mounts;
  for (const auto& [path, rule] : policy.rules()) {
    if (rule.access != Access::write && policy.access(path.parent_path()) != Access::write) continue;
    if (!policy.watched().contains(path)) mounts.push_back(path);
  }
  return mounts;
}

std::string identity_of(const std::vector<fs::path>& mounts) {
  std::string identity;
  for (const auto& path : mounts) {
    struct statx found{};
    ::statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_INO | STATX_BTIME, &found);
    // Inode numbers are soon used again; the time of birth tells those files apart.
    identity += fmt::format("{} {}.{}\n", found.stx_ino, found.stx_btime.tv_sec, found.stx_btime.tv_nsec);
  }
  return identity;
}

}  // namespace foregone::sandbox
