#pragma once

#include <sys/types.h>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "host/base/error.hpp"

namespace foregone {

namespace fs = std::filesystem;

/// Owns a file descriptor; a negative one is none.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(other.release()) {}
  Fd& operator=(Fd other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Fd();

  [[nodiscard]] int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

/// What `errno` says now.
std::string errno_text();

/// Reads to the end; fails past `limit` bytes. The reason does not name the file.
Result<std::string> read_all(int fd, std::size_t limit);
Result<void> write_all(int fd, std::string_view bytes);
/// While this is on, `write_all` fails where it would wait for a reader, unless that is a terminal. A signal
/// handler may call it.
void refuse_stalled_writes(bool on);

/// The bytes of a file; fails past `limit`. The reason names the file.
Result<std::string> read_file(const fs::path& path, std::size_t limit);

/// Writes a new, synced file with the usual mode. It never overwrites one, and a failure leaves none. The
/// reason names the file.
Result<void> create_file(const fs::path& path, std::string_view bytes);

/// Replaces `name` in the open folder by a synced file: a reader, or a crash, finds the old bytes or the new.
Result<void> replace_file_at(int folder, const std::string& name, std::string_view bytes, mode_t mode);
Result<void> replace_file(const fs::path& path, std::string_view bytes, mode_t mode);
/// `replace_file_at` for content that is not in memory: `fill` writes it to the descriptor that it is given.
/// If that fails, the file stays as it was.
Result<void> replace_file_with(int folder, const std::string& name, mode_t mode,
                               const std::function<Result<void>(int)>& fill);

/// Removes a folder, whatever modes a command has left in it.
Result<void> remove_tree(const fs::path& folder);

/// Whether `path` is `folder` or lies below it. Both are absolute and normal; links are not followed.
bool is_within(const fs::path& path, const fs::path& folder);

/// The value of an environment variable; empty if it is unset.
std::string_view environment(const char* name);

/// A new private folder under the system's temp folder, removed with its contents at destruction.
class ScratchFolder {
 public:
  explicit ScratchFolder(std::string_view prefix = "foregone");
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }
  void keep() { keep_ = true; }

 private:
  fs::path path_;
  bool keep_ = false;
};

}  // namespace foregone
