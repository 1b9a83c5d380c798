#include "host/base/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "host/base/hash.hpp"
#include "host/base/registration.hpp"

namespace foregone {
namespace {

std::atomic<bool> impatient = false;

bool is_given_up(int fd) {
  pollfd ready{.fd = fd, .events = POLLOUT};
  return impatient && ::poll(&ready, 1, 0) == 0 && ::isatty(fd) == 0;
}

/// After a failed read or write: true if it is worth another try, having waited if `fd` is non-blocking.
bool can_retry(int fd, short event) {
  pollfd ready{.fd = fd, .events = event};
  return errno == EINTR || (errno == EAGAIN && (::poll(&ready, 1, -1) >= 0 || errno == EINTR));
}

bool give_name(const Fd& nameless, int folder, const std::string& name) {
  const auto link = fmt::format("/proc/self/fd/{}", nameless.get());
  return ::linkat(AT_FDCWD, link.c_str(), folder, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

void refuse_stalled_writes(bool on) {
  impatient = on;
}

Fd::~Fd() {
  if (fd_ >= 0) ::close(fd_);
}

std::string errno_text() {
  return std::generic_category().message(errno);
}

Result<std::string> read_all(int fd, std::size_t limit) {
  const auto too_large = [&] { return failure("it is larger than the limit of {} bytes", limit); };
  // A file's size is known beforehand, so refusing it takes no memory.
  struct stat status{};
  if (::fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
      std::cmp_greater(status.st_size - ::lseek(fd, 0, SEEK_CUR), limit))
    return too_large();
  std::string bytes;
  std::array<char, 65536> chunk;
  while (true) {
    const auto got = ::read(fd, chunk.data(), chunk.size());
    if (got == 0) return bytes;
    if (got < 0 && !can_retry(fd, POLLIN)) return std::unexpected(errno_text());
    if (got > 0) bytes.append(chunk.data(), got);
    if (bytes.size() > limit) return too_large();
  }
}

Result<void> write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    if (is_given_up(fd)) return failure("nobody reads it");
    const auto put = ::write(fd, bytes.data(), bytes.size());
    if (put < 0 && !can_retry(fd, POLLOUT)) return std::unexpected(errno_text());
    if (put > 0) bytes.remove_prefix(put);
  }
  return {};
}

Result<std::string> read_file(const fs::path& path, std::size_t limit) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  auto bytes = file ? read_all(file.get(), limit) : std::unexpected(errno_text());
  if (!bytes) return failure("cannot read {}: {}", path.string(), bytes.error());
  return bytes;
}

Result<void> create_file(const fs::path& path, std::string_view bytes) {
  const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
  if (!file && errno == EEXIST)
    return failure("{} exists already, and is left as it is: rename or delete it first", path.string());
  if (file && write_all(file.get(), bytes) && ::fsync(file.get()) == 0) return {};
  const auto why = errno_text();
  if (file) ::unlink(path.c_str());
  return failure("cannot write {}: {}", path.string(), why);
}

Result<void> replace_file_with(int folder, const std::string& name, mode_t mode,
                               const std::function<Result<void>(int)>& fill) {
  const auto draft = ".foregone-" + random_id(10);
  // Where the file system allows it, the draft has no name until it is whole, so a crash leaves nothing
  // behind.
  Fd file(::openat(folder, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, 0600));
  const bool nameless = static_cast<bool>(file);
  if (!nameless) file = Fd(::openat(folder, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) return std::unexpected(errno_text());
  bool replaced = false;
  const Registration discard([&] {
    if (!replaced) ::unlinkat(folder, draft.c_str(), 0);
  });
  auto written = fill(file.get());
  if (written && (::fchmod(file.get(), mode) != 0 || ::fdatasync(file.get()) != 0 ||
                  (nameless && !give_name(file, folder, draft)) ||
                  ::renameat(folder, draft.c_str(), folder, name.c_str()) != 0)) {
    written = std::unexpected(errno_text());
  }
  replaced = written.has_value();
  return written;
}

Result<void> replace_file_at(int folder, const std::string& name, std::string_view bytes, mode_t mode) {
  return replace_file_with(folder, name, mode, [&](int draft) { return write_all(draft, bytes); });
}

Result<void> replace_file(const fs::path& path, std::string_view bytes, mode_t mode) {
  const Fd folder(::open(fs::absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  auto written =
      folder ? replace_file_at(folder.get(), path.filename(), bytes, mode) : std::unexpected(errno_text());
  // Or a power cut could take the new name, and keep a record that points to it. Some file systems sync no
  // folder.
  if (written && ::fsync(folder.get()) != 0 && errno != EINVAL) written = std::unexpected(errno_text());
  if (!written) return failure("cannot write {}: {}", path.string(), written.error());
  return {};
}

Result<void> remove_tree(const fs::path& folder) {
  std::error_code fault;
  fs::remove_all(folder, fault);
  if (!fault) return {};
  for (fs::recursive_directory_iterator entry(folder, fault), end; entry != end; entry.increment(fault)) {
    if (fs::is_directory(entry->symlink_status(fault))) ::chmod(entry->path().c_str(), S_IRWXU);
  }
  fs::remove_all(folder, fault);
  if (fault) return failure("cannot remove {}: {}", folder.string(), fault.message());
  return {};
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const auto rest = std::ranges::mismatch(folder, path).in1;
  return rest == folder.end() || rest->empty();
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

ScratchFolder::ScratchFolder(std::string_view prefix) {
  auto name = (fs::temp_directory_path() / fmt::format("{}-XXXXXX", prefix)).string();
  if (::mkdtemp(name.data()) == nullptr) throw Error("cannot make the folder {}: {}", name, errno_text());
  path_ = fs::canonical(name);
}

ScratchFolder::~ScratchFolder() {
  if (!keep_) (void)remove_tree(path_);
}

}  // namespace foregone
