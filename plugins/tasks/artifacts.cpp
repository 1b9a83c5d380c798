#include "artifacts.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <cstdio>

#include "host/base/hash.hpp"
#include "host/base/registration.hpp"

namespace foregone::tasks {
namespace {

constexpr std::size_t kLargestArtifact = std::size_t{32} << 20U;
constexpr std::size_t kDraftDigits = 10;
constexpr int kFolderFlags = O_PATH | O_DIRECTORY | O_CLOEXEC;

struct Content {
  std::string bytes;
  bool executable;
};

Fd open_below(const Fd& folder, const fs::path& name) {
  return Fd(::openat(folder.get(), name.c_str(), kFolderFlags | O_NOFOLLOW));
}

Result<Content> read_regular(const Fd& folder, const fs::path& name, std::size_t limit) {
  // A FIFO must not make the host wait.
  const Fd file(::openat(folder.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file && errno == ENOENT) return failure("is missing");
  if (!file && errno == ELOOP) return failure("is a link");
  struct stat found{};
  if (!file || ::fstat(file.get(), &found) != 0) return failure("cannot be opened: {}", errno_text());
  if (!S_ISREG(found.st_mode)) return failure("is not a regular file");
  if (std::cmp_greater(found.st_size, limit)) return failure("is over the limit of {} MiB", limit >> 20U);
  auto bytes = read_all(file.get(), limit);
  if (!bytes) return failure("cannot be read: {}", bytes.error());
  return Content{std::move(*bytes), (found.st_mode & S_IXUSR) != 0};
}

/// The first of `name`, `name-2` and so on that `claim` accepts.
fs::path first_free(const fs::path& name, const auto& claim) {
  auto candidate = name;
  for (int number = 2; !claim(candidate); ++number)
    candidate = fmt::format("{}-{}{}", name.stem().native(), number, name.extension().native());
  return candidate;
}

/// Moves `folder` one level down. False if something other than a folder has that name.
bool enter_folder(Fd& folder, const fs::path& name) {
  if (::mkdirat(folder.get(), name.c_str(), ACCESSPERMS) != 0 && errno != EEXIST)
    throw Error("{}", errno_text());
  auto below = open_below(folder, name);
  if (!below && errno != ENOTDIR) throw Error("{}", errno_text());
  if (!below) return false;
  folder = std::move(below);
  return true;
}

/// False if something other than these bytes has that name. The file appears whole, or not at all.
bool claim_file(const Fd& folder, const fs::path& name, std::string_view bytes, mode_t mode) {
  if (::faccessat(folder.get(), name.c_str(), F_OK, AT_SYMLINK_NOFOLLOW) == 0) {
    const auto there = read_regular(folder, name, bytes.size());
    return there && there->bytes == bytes;
  }
  // The draft's name is the same at the next try, which so clears away what a crash has left.
  const auto draft = ".foregone-" + sha256(name.native() + sha256(bytes)).substr(0, kDraftDigits);
  const auto discard = [&] { ::unlinkat(folder.get(), draft.c_str(), 0); };
  discard();
  const Fd file(::openat(folder.get(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file) throw Error("{}", errno_text());
  const Registration at_the_end(discard);
  or_throw(write_all(file.get(), bytes));
  const auto move = [&](unsigned flags) {
    return ::renameat2(folder.get(), draft.c_str(), folder.get(), name.c_str(), flags) == 0;
  };
  // Network file systems do not know the flag.
  if (::fdatasync(file.get()) == 0 && (move(RENAME_NOREPLACE) || (errno == EINVAL && move(0)))) return true;
  if (errno != EEXIST) throw Error("{}", errno_text());
  return false;
}

}  // namespace

Result<Artifact> Shelf::take(const fs::path& from, const std::string& name) const {
  const fs::path path(name);
  Fd folder(::open(from.c_str(), kFolderFlags));
  for (const auto& part : path.parent_path()) {
    folder = open_below(folder, part);
    if (!folder) return failure("the artifact {} is missing, or lies behind a link", name);
  }
  const auto content = read_regular(folder, path.filename(), kLargestArtifact);
  if (!content) return failure("the artifact {} {}", name, content.error());
  Artifact artifact{name, std::ssize(content->bytes), sha256(content->bytes), content->executable};
  fs::create_directories(folder_);
  or_throw(replace_file(folder_ / artifact.sha256, content->bytes, S_IRUSR));
  return artifact;
}

std::string Shelf::read(const Artifact& artifact) const {
  return or_throw(read_file(folder_ / artifact.sha256, kLargestArtifact));
}

std::string Shelf::read_start(const Artifact& artifact, std::size_t bytes) const {
  const auto path = folder_ / artifact.sha256;
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string start(std::min<std::size_t>(bytes, artifact.bytes), '\0');
  if (!file || ::read(file.get(), start.data(), start.size()) != std::ssize(start))
    throw Error("cannot read {}: {}", path.string(), errno_text());
  return start;
}

std::vector<Delivery> Shelf::hand_out(std::span<const Subtask* const> subtasks, const fs::path& into) const {
  std::vector<Delivery> placed;
  for (const auto* subtask : subtasks) {
    for (const auto& file : subtask->outcome.files)
      placed.push_back({file.name, place_file(into, file.name, read(file), file.executable), subtask->index});
  }
  return placed;
}

std::string place_file(const fs::path& into, const fs::path& name, std::string_view bytes, bool executable) {
  try {
    std::error_code unmade;
    fs::create_directories(into, unmade);
    Fd folder(::open(into.c_str(), kFolderFlags));
    if (!folder) throw Error("{}", unmade ? unmade.message() : errno_text());
    fs::path placed;
    for (const auto& part : name.parent_path())
      placed /= first_free(part, [&](const fs::path& free) { return enter_folder(folder, free); });
    const mode_t mode = executable ? ACCESSPERMS : DEFFILEMODE;
    return placed / first_free(name.filename(),
                               [&](const fs::path& free) { return claim_file(folder, free, bytes, mode); });
  } catch (const Error& error) {
    throw Error("cannot write {}: {}", (into / name).string(), error.what());
  }
}

}  // namespace foregone::tasks
