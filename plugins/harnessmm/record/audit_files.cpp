#include "audit_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <cstdio>

#include "audit_line.hpp"
#include "host/base/text.hpp"

namespace foregone::harnessmm {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::int64_t kFirstWindow = std::int64_t{32} << 10U;

[[noreturn]] void fail(std::string_view verb, const fs::path& path) {
  throw Error("cannot {} {}: {}", verb, path.string(), errno_text());
}

struct OpenFile {
  OpenFile(fs::path file, int flags)
      : path(std::move(file)), fd(::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0600)) {
    struct stat found{};
    if (!fd || ::fstat(fd.get(), &found) != 0) fail("open", path);
    if (!S_ISREG(found.st_mode)) throw Error("{} is not a regular file", path.string());
    size = found.st_size;
  }

  [[nodiscard]] std::string tail(std::int64_t most) const {
    std::string bytes(std::min(most, size), '\0');
    if (::pread(fd.get(), bytes.data(), bytes.size(), size - std::ssize(bytes)) != std::ssize(bytes)) {
      fail("read", path);
    }
    return bytes;
  }

  fs::path path;
  Fd fd;
  std::int64_t size = 0;
};

OpenFile open_to_append(const fs::path& path) {
  return {path, O_RDWR | O_APPEND | O_CREAT};
}

void sync_folder(const fs::path& folder) {
  const Fd opened(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened || ::fsync(opened.get()) != 0) fail("sync", folder);
}

/// What to append so that the file ends in `lines`, on a line of their own.
std::string still_missing(const OpenFile& file, std::string_view lines) {
  const auto end = (file.size <= std::ssize(lines) ? "\n" : "") + file.tail(std::ssize(lines) + 1);
  for (auto at = end.find('\n'); at != kNone; at = end.find('\n', at + 1)) {
    const auto present = std::string_view(end).substr(at + 1);
    if (lines.starts_with(present)) return std::string(lines.substr(present.size()));
  }
  return fmt::format("\n{}", lines);
}

void erase_in(const fs::path& path, std::string_view session, const fs::path& draft) {
  const OpenFile file(path, O_RDONLY);
  const auto before = file.tail(file.size);
  std::string after;
  for (const auto line : split(before, '\n')) {
    const auto parts = AuditLine::split(line);
    after += parts && parts->field("session") == session ? parts->without_content() : std::string(line);
    after += '\n';
  }
  after.resize(std::max<std::size_t>(after.size(), 1) - 1);
  if (after == before) return;
  const OpenFile copy(draft, O_WRONLY | O_CREAT | O_EXCL);
  if (!write_all(copy.fd.get(), after) || ::fdatasync(copy.fd.get()) != 0 ||
      ::rename(draft.c_str(), path.c_str()) != 0) {
    fail("write", draft);
  }
}

std::string newest_lines_of(const fs::path& path) {
  const OpenFile file(path, O_RDONLY);
  for (auto window = kFirstWindow; window < 2 * AuditFiles::kSegmentBytes; window *= 4) {
    auto text = file.tail(window);
    text.resize(text.rfind('\n') + 1);
    if (window >= file.size) return text;
    text.erase(0, text.find('\n') + 1);
    if (!text.empty()) return text;
  }
  return "";
}

}  // namespace

fs::path AuditFiles::segment_ending_at(std::int64_t line) const {
  return folder_ / fmt::format("harnessmm-audit.{:012}.jsonl", line);
}

std::vector<fs::path> AuditFiles::segments() const {
  const auto shape = [](const fs::path& path) {
    auto name = path.filename().string();
    std::ranges::replace_if(name, [](char letter) { return letter >= '0' && letter <= '9'; }, '0');
    return name;
  };
  std::vector<fs::path> found;
  std::error_code no_folder;
  for (const auto& file : fs::directory_iterator(folder_, no_folder)) {
    if (shape(file.path()) == segment_ending_at(0).filename()) found.push_back(file.path());
  }
  std::ranges::sort(found);
  return found;
}

void AuditFiles::check_writable() const {
  open_to_append(active());
}

void AuditFiles::append(std::string_view lines, std::int64_t written) const {
  auto file = open_to_append(active());
  auto missing = still_missing(file, lines);
  if (file.size >= kSegmentBytes && missing == lines) {
    const auto segment = segment_ending_at(written);
    if (::renameat2(AT_FDCWD, file.path.c_str(), AT_FDCWD, segment.c_str(), RENAME_NOREPLACE) != 0) {
      fail("make", segment);
    }
    file = open_to_append(active());
  }
  if (!write_all(file.fd.get(), missing) || ::fdatasync(file.fd.get()) != 0) {
    // After a failed sync the next one succeeds without storing these bytes, so they must be written again.
    const int cause = errno;
    (void)!::ftruncate(file.fd.get(), file.size);
    errno = cause;
    fail("write", file.path);
  }
  if (file.size == 0) sync_folder(folder_);
}

void AuditFiles::erase(std::string_view session, std::int64_t first, std::int64_t last) const {
  // A draft that a crash has left holds other sessions' content, so it has a name by which to find it.
  const auto draft = folder_ / "harnessmm-audit-draft";
  ::unlink(draft.c_str());
  for (const auto& segment : segments()) {
    if (segment < segment_ending_at(first)) continue;
    erase_in(segment, session, draft);
    if (segment >= segment_ending_at(last)) break;
  }
  if (fs::exists(active())) erase_in(active(), session, draft);
  sync_folder(folder_);
}

std::string AuditFiles::newest_lines() const {
  auto lines = fs::exists(active()) ? newest_lines_of(active()) : "";
  if (!lines.empty()) return lines;
  const auto full = segments();
  return full.empty() ? "" : newest_lines_of(full.back());
}

}  // namespace foregone::harnessmm
