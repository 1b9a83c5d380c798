#include "folders.hpp"

#include <map>

#include "host/base/hash.hpp"

namespace foregone::ab {
namespace {

constexpr std::size_t kMostFiles = 100'000;
constexpr std::size_t kMostBytes = std::size_t{1} << 30U;

void make_real_folder(const fs::path& path) {
  if (fs::is_directory(fs::symlink_status(path))) return;
  fs::remove(path);
  fs::create_directory(path);
}

std::string entry_digest(const fs::directory_entry& entry) {
  if (entry.is_symlink()) return "link " + fs::read_symlink(entry).string();
  if (!entry.is_regular_file()) return "";
  const bool runs = (entry.status().permissions() & fs::perms::owner_exec) != fs::perms::none;
  return (runs ? "program " : "file ") + sha256(or_throw<UsageError>(read_file(entry, kMostBytes)));
}

}  // namespace

std::string folder_digest(const fs::path& folder) {
  std::map<fs::path, fs::directory_entry> entries;
  std::size_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    entries.emplace(entry.path().lexically_relative(folder), entry);
    if (!entry.is_symlink() && entry.is_regular_file()) bytes += entry.file_size();
    if (entries.size() > kMostFiles || bytes > kMostBytes) {
      throw UsageError("{} has over {} files or 1 GiB, and each run would copy it: name a smaller folder",
                       folder.string(), kMostFiles);
    }
  }
  std::string listing;
  for (const auto& [name, entry] : entries) listing += name.string() + '\0' + entry_digest(entry) + '\0';
  return sha256(listing);
}

void lay_over(const fs::path& from, const fs::path& to) {
  make_real_folder(to);
  for (const auto& entry : fs::directory_iterator(from)) {
    const auto target = to / entry.path().filename();
    if (fs::is_directory(entry.symlink_status())) {
      lay_over(entry, target);
    } else if (entry.is_symlink() || entry.is_regular_file()) {
      fs::remove_all(target);
      fs::copy(entry, target, fs::copy_options::copy_symlinks);
    }
  }
}

void carry_over(const fs::path& from, const fs::path& to, const fs::path& path) {
  auto source = from;
  auto target = to;
  bool reachable = true;
  for (const auto& part : path) {
    if (part.empty() || part == ".") continue;
    reachable = reachable && fs::is_directory(fs::symlink_status(source));
    make_real_folder(target);
    source /= part;
    target /= part;
  }
  fs::remove_all(target);
  if (reachable && fs::exists(fs::symlink_status(source))) fs::rename(source, target);
}

}  // namespace foregone::ab
