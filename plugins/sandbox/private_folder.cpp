#include "private_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

#include "host/base/file.hpp"
#include "host/base/hash.hpp"
#include "policy.hpp"

namespace foregone::sandbox {
namespace {

constexpr std::size_t kNameLength = 8;
constexpr int kMostTries = 100;

Fd open_folder(const fs::path& path) {
  return Fd(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

bool is_private(const Fd& folder) {
  struct stat found{};
  return ::fstat(folder.get(), &found) == 0 && found.st_uid == ::geteuid() &&
         (found.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/// None if another holds the folder, or has just removed it.
Fd hold(const fs::path& path) {
  auto folder = open_folder(path);
  const bool held = folder && ::flock(folder.get(), LOCK_EX | LOCK_NB) == 0;
  return held && ::access(path.c_str(), F_OK) == 0 ? std::move(folder) : Fd();
}

void remove_abandoned(const fs::path& parent) {
  for (const auto& folder : entries_of(parent)) {
    if (const auto held = hold(folder)) (void)remove_tree(folder);
  }
}

}  // namespace

PrivateFolder::PrivateFolder() {
  const auto temp = fs::canonical(fs::temp_directory_path());
  const auto usual = fmt::format("foregone-{}", ::geteuid());
  // Other processes remove an empty parent, and a folder that is not yet held: either means another try.
  for (int tries = 0, taken = 0; !lock_; ++tries) {
    const auto parent = temp / (taken == 0 ? usual : fmt::format("{}-{}", usual, taken));
    if (tries == kMostTries || (::mkdir(parent.c_str(), S_IRWXU) != 0 && errno != EEXIST)) {
      throw Error("cannot make a folder in {}: {}; free some space, or set TMPDIR", temp.string(),
                  errno_text());
    }
    const auto opened = open_folder(parent);
    if (!opened && errno == ENOENT) continue;
    path_ = parent / random_id(kNameLength);
    if (!is_private(opened)) {
      ++taken;
    } else if (::mkdirat(opened.get(), path_.filename().c_str(), S_IRWXU) == 0) {
      lock_ = hold(path_);
    }
  }
  static bool swept = false;
  if (!std::exchange(swept, true)) remove_abandoned(path_.parent_path());
}

PrivateFolder::~PrivateFolder() {
  (void)remove_tree(path_);
  ::rmdir(path_.parent_path().c_str());
}

}  // namespace foregone::sandbox
