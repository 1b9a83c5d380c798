#include "repository.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <algorithm>

#include "host/base/text.hpp"

namespace foregone::instructions {
namespace {

bool is_there(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

Result<Document> read_start(const fs::path& file, std::size_t limit) {
  std::error_code unknown;
  if (!fs::is_regular_file(file, unknown)) return failure("it is not a regular file");
  const Fd opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  std::string bytes(limit + 1, '\0');
  const auto got = opened ? ::read(opened.get(), bytes.data(), bytes.size()) : -1;
  if (got < 0) return std::unexpected(errno_text());
  bytes.resize(got);
  if (bytes.contains('\0')) return failure("it is not UTF-8 text: save it as UTF-8");
  const auto text = valid_utf8(without_bom(utf8_prefix(bytes, limit)));
  Document document{file, fmt::to_string(fmt::join(lines_of(trim(text)), "\n")), bytes.size() > limit};
  std::ranges::replace(document.text, '\r', '\n');
  return document;
}

}  // namespace

Repository::Repository(const fs::path& workspace, fs::path private_folder)
    : folders_{workspace}, private_folder_(std::move(private_folder)) {
  while (!is_there(folders_.back() / ".git") && folders_.back().has_relative_path())
    folders_.push_back(folders_.back().parent_path());
  if (!is_there(folders_.back() / ".git")) folders_.resize(1);
  std::ranges::reverse(folders_);
}

bool Repository::admits(const fs::path& target, const fs::path& folder) const {
  if (is_within(target, private_folder_) && !is_within(folder, private_folder_)) return false;
  const auto& root = folders_.front();
  if (std::ranges::count(target.lexically_relative(root), ".git") > 0) return false;
  if (is_within(target, folder)) return true;
  // A repository of dotfiles holds all that its user has, so it is no boundary.
  std::error_code unknown;
  const bool holds_home = is_within(fs::weakly_canonical(environment("HOME"), unknown), root);
  return !holds_home && is_within(target, root) && ascii_lower(target.extension().string()) == ".md";
}

Result<Document> Repository::read(const fs::path& file, const fs::path& folder, std::size_t limit) const {
  std::error_code error;
  const auto target = fs::canonical(file, error);
  if (error) return std::unexpected(error.message());
  if (!admits(target, folder)) return failure("it is a link to {}, which is out of bounds", target.string());
  return read_start(target, limit);
}

fs::path find_markdown(const fs::path& folder, std::string_view stem) {
  const auto lower = ascii_lower(stem);
  for (const auto& spelling : {std::string(stem), lower, stem.front() + lower.substr(1)}) {
    if (auto file = folder / (spelling + ".md"); is_there(file)) return file;
  }
  return {};
}

}  // namespace foregone::instructions
