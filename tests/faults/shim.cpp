// Preloaded into foregone, it numbers the calls by which the host changes a file or tells another process
// something, and makes one of them go wrong. Programs that the host starts are left alone.
//
//   FAULT_TRACE   a file that gets a line for each call: its name and its target
//   FAULT_AT      the number of the call, from 1
//   FAULT         kill: SIGKILL before it      tear: SIGKILL when half its bytes are written
//                 fail: it alone gets EIO      full: it, and all later ones that need space, get ENOSPC
//   FAULT_DISK    a folder that gets what each sync has made durable, by inode: see power_cut.js
#include <dirent.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

struct Plan {
  Plan() { ::unsetenv("LD_PRELOAD"); }
  static const char* setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  }

  std::string_view fault = setting("FAULT");
  long at = std::strtol(setting("FAULT_AT"), nullptr, 10);
  int trace = ::open(setting("FAULT_TRACE"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  int disk = ::open(setting("FAULT_DISK"), O_PATH | O_CLOEXEC);
  pid_t host = ::getpid();
  std::atomic<long> calls = 0;
} plan;

/// `perform(false)` makes the call, and `perform(true)` half of it.
long meet(std::string_view call, const char* target, bool on_disk, const auto& perform) {
  if (::getpid() != plan.host) return perform(false);
  const long number = ++plan.calls;
  if (plan.trace >= 0) ::dprintf(plan.trace, "%.*s %s\n", static_cast<int>(call.size()), call.data(), target);
  if (number == plan.at && plan.fault == "tear") perform(true);
  if (number == plan.at && (plan.fault == "kill" || plan.fault == "tear")) ::kill(plan.host, SIGKILL);
  const bool full = plan.fault == "full" && number >= plan.at && call != "unlink" && call != "truncate";
  if (!on_disk || !(full || (plan.fault == "fail" && number == plan.at))) return perform(false);
  errno = full ? ENOSPC : EIO;
  return -1;
}

std::string link_to(int fd) {
  return "/proc/self/fd/" + std::to_string(fd);
}

/// The event loop's own pipes and counters, and files in memory, are no points.
long on_descriptor(std::string_view call, int fd, const auto& perform) {
  struct stat found{};
  ::fstat(fd, &found);
  if (S_ISSOCK(found.st_mode)) return meet(call, fd <= STDERR_FILENO ? "output" : "socket", false, perform);
  if (!S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode)) return perform(false);
  std::array<char, PATH_MAX> path{};
  (void)!::readlink(link_to(fd).c_str(), path.data(), path.size() - 1);
  if (std::string_view(path.data()).starts_with("/memfd:")) return perform(false);
  return meet(call, path.data(), true, perform);
}

/// Writes a line with the inode and the name of each file.
void list_files(int folder, int to) {
  DIR* listing = ::fdopendir(folder);
  if (listing == nullptr) std::abort();
  while (const auto* entry = ::readdir(listing)) {
    struct stat found{};
    if (::fstatat(folder, entry->d_name, &found, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(found.st_mode))
      continue;
    ::dprintf(to, "%lu %s\n", found.st_ino, entry->d_name);
    // Held open, so that no later file gets the same inode.
    (void)::openat(folder, entry->d_name, O_PATH | O_CLOEXEC);
  }
  ::closedir(listing);
}

/// Copies a file's bytes, or a folder's names, to FAULT_DISK.
void keep_synced(int fd) {
  // A file's is never closed, which would drop SQLite's locks on it and free its inode.
  const int source = ::open(link_to(fd).c_str(), O_RDONLY | O_CLOEXEC);
  struct stat found{};
  if (::fstat(source, &found) != 0) std::abort();
  const auto name = std::to_string(found.st_ino);
  const auto draft = name + ".draft";
  const int copy = ::openat(plan.disk, draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (S_ISDIR(found.st_mode)) {
    list_files(source, copy);
  } else {
    while (::sendfile(copy, source, nullptr, INT_MAX) > 0) {
    }
  }
  ::close(copy);
  ::syscall(SYS_renameat2, plan.disk, draft.c_str(), plan.disk, name.c_str(), 0);
}

auto whole(long number, auto... arguments) {
  return [=](bool half) { return half ? 0 : ::syscall(number, arguments...); };
}

auto divisible(long number, int fd, const void* bytes, size_t size, auto... rest) {
  return [=](bool half) { return ::syscall(number, fd, bytes, half ? size / 2 : size, rest...); };
}

int synced(long number, int fd) {
  const auto result = on_descriptor("sync", fd, whole(number, fd));
  if (result == 0 && plan.disk >= 0) keep_synced(fd);
  return static_cast<int>(result);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int fd, const void* bytes, size_t size) {
  return on_descriptor("write", fd, divisible(SYS_write, fd, bytes, size));
}

ssize_t pwrite64(int fd, const void* bytes, size_t size, off64_t at) {
  return on_descriptor("write", fd, divisible(SYS_pwrite64, fd, bytes, size, at));
}

ssize_t sendmsg(int fd, const msghdr* message, int flags) {
  return on_descriptor("send", fd, whole(SYS_sendmsg, fd, message, flags));
}

int fsync(int fd) {
  return synced(SYS_fsync, fd);
}

int fdatasync(int fd) {
  return synced(SYS_fdatasync, fd);
}

int ftruncate64(int fd, off64_t size) noexcept {
  return static_cast<int>(on_descriptor("truncate", fd, whole(SYS_ftruncate, fd, size)));
}

int renameat2(int from, const char* old_name, int to, const char* name, unsigned flags) noexcept {
  return static_cast<int>(meet("rename", name, true, whole(SYS_renameat2, from, old_name, to, name, flags)));
}

int renameat(int from, const char* old_name, int to, const char* name) noexcept {
  return renameat2(from, old_name, to, name, 0);
}

int rename(const char* old_name, const char* name) noexcept {
  return renameat(AT_FDCWD, old_name, AT_FDCWD, name);
}

int unlink(const char* name) noexcept {
  return static_cast<int>(meet("unlink", name, true, whole(SYS_unlinkat, AT_FDCWD, name, 0)));
}

int mkdir(const char* name, mode_t mode) noexcept {
  return static_cast<int>(meet("mkdir", name, true, whole(SYS_mkdirat, AT_FDCWD, name, mode)));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
