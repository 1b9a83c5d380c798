#include "locate.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <climits>

namespace foregone::sandbox {
namespace {

/// Resolves links and `..` as the kernel would inside the sandbox, where a hidden link does not exist.
fs::path resolve(const Policy& policy, fs::path reached, const fs::path& path, int& links_left) {
  for (const auto& name : path) {
    if (name.empty() || name == ".") continue;
    reached = name == ".." ? reached.parent_path() : reached / name;
    const auto access = policy.access(reached);
    if (access == Access::hidden || access == Access::kernel) continue;
    std::error_code no_link;
    const auto target = fs::read_symlink(policy.host_path(reached), no_link);
    if (no_link) continue;
    if (--links_left < 0) throw Error("the path leads through too many links");
    reached = resolve(policy, reached.parent_path(), target, links_left);
  }
  return reached;
}

/// Why the agent may not have that access; empty if it may.
std::string_view refusal(const Policy& policy, const fs::path& target, bool from_workspace,
                         FileAccess wanted) {
  const auto access = policy.access(target);
  // By way of `..` or a link, the model means the host's /tmp, and would be misled by the private one.
  if (access == Access::hidden || access == Access::kernel ||
      (access == Access::temporary && from_workspace)) {
    return "it is outside the workspace, where the sandbox hides it";
  }
  if (access != Access::read || wanted == FileAccess::read) return "";
  return "the sandbox makes it read-only; the user can list more folders under `writable`, but not git's "
         "hooks or config";
}

bool is_in_proc(int folder) {
  struct statfs system{};
  return ::fstatfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

}  // namespace

Fd open_folder(const fs::path& folder, bool make_missing) {
  constexpr int kFlags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  Fd reached;
  for (const auto& name : folder) {
    int next = ::openat(reached.get(), name.c_str(), kFlags);
    if (next < 0 && errno == ENOENT && make_missing &&
        (::mkdirat(reached.get(), name.c_str(), ACCESSPERMS) == 0 || errno == EEXIST)) {
      next = ::openat(reached.get(), name.c_str(), kFlags);
    }
    if (next < 0) return {};
    reached = Fd(next);
  }
  return reached;
}

FilePlace locate(const Policy& policy, const fs::path& workspace, const fs::path& path, FileAccess access) {
  constexpr int kMostLinks = 40;
  if (path.empty() || path.native().contains('\0') || path.native().size() >= PATH_MAX) {
    throw Error("a path must have 1 to {} bytes, and no NUL", PATH_MAX - 1);
  }
  const auto refuse = [&](std::string_view why) {
    return Error("cannot {} {}: {}", access == FileAccess::read ? "read" : "write", path.string(), why);
  };
  const bool from_home = *path.begin() == "~";
  const auto whole =
      workspace / (from_home ? fs::path(environment("HOME")) / path.lexically_relative("~") : path);
  int links_left = kMostLinks;
  const auto target = resolve(policy, "/", whole, links_left);
  if (const auto why = refusal(policy, target, is_within(whole, workspace), access); !why.empty())
    throw refuse(why);
  if (!path.has_filename() || !target.has_filename()) throw refuse("it is a folder");

  const auto file = policy.host_path(target);
  auto folder = open_folder(file.parent_path(), access == FileAccess::write);
  if (!folder) throw refuse(errno_text());
  // The host's own /proc, wherever it is mounted, holds the provider's key.
  if (is_in_proc(folder.get())) throw refuse("use bash for what is in /proc");
  return {std::move(folder), file.filename()};
}

}  // namespace foregone::sandbox
