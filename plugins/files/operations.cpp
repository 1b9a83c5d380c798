#include "operations.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>

#include "diff.hpp"
#include "host/base/file.hpp"
#include "host/base/text.hpp"
#include "line_ends.hpp"
#include "replacer.hpp"

namespace foregone::files {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{256} << 10U;
constexpr std::size_t kShownBytes = std::size_t{48} << 10U;
constexpr std::size_t kMostEditedBytes = std::size_t{1} << 30U;
constexpr std::size_t kMostComparedBytes = std::size_t{4} << 20U;

/// Read before any thread starts, since reading it means setting it.
const mode_t kUmask = [] {
  const auto mask = ::umask(0);
  ::umask(mask);
  return mask;
}();

/// A regular file, open for reading. A FIFO or a device is refused unopened.
class Source {
 public:
  explicit Source(const FilePlace& place) {
    if (::fstatat(place.folder.get(), place.name.c_str(), &status_, AT_SYMLINK_NOFOLLOW) != 0) fail();
    require_regular();
    file_ = Fd(::openat(place.folder.get(), place.name.c_str(),
                        O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (!file_ || ::fstat(file_.get(), &status_) != 0) fail();
    require_regular();
  }

  [[nodiscard]] const struct stat& status() const { return status_; }
  [[nodiscard]] std::size_t size() const { return status_.st_size; }

  /// The next bytes; empty at the end.
  std::string next(std::size_t most = kPieceBytes) {
    // The size is only a hint: files in /sys claim any, and a file may grow.
    std::string piece(std::min(most, size() + kProbeBytes), '\0');
    const auto got = ::read(file_.get(), piece.data(), piece.size());
    if (got < 0) fail();
    piece.resize(got);
    return piece;
  }

  /// The first bytes, if they are text.
  std::string first_text() {
    auto piece = next();
    if (std::string_view(piece).substr(0, kProbeBytes).contains('\0')) {
      throw Error("it is binary or UTF-16 ({} bytes); use bash, with a tool such as xxd or iconv", size());
    }
    return piece;
  }

 private:
  static constexpr std::size_t kProbeBytes = 8192;

  [[noreturn]] static void fail() { throw Error("{}", errno_text()); }

  void require_regular() const {
    if (S_ISDIR(status_.st_mode)) throw Error("it is a folder");
    if (!S_ISREG(status_.st_mode)) throw Error("it is not a regular file");
  }

  Fd file_;
  struct stat status_{};
};

/// Puts new content in an existing file's place, with its owner and permissions.
void replace(const FilePlace& place, const struct stat& former,
             const std::function<Result<void>(int)>& fill) {
  // A rename would not ask the file's own permissions.
  if (::faccessat(place.folder.get(), place.name.c_str(), W_OK, 0) != 0) throw Error("{}", errno_text());
  or_throw(replace_file_with(place.folder.get(), place.name, former.st_mode & ACCESSPERMS, [&](int draft) {
    std::ignore = ::fchown(draft, former.st_uid, former.st_gid);
    return fill(draft);
  }));
}

/// The length of the first `count` lines of `text`, or all of it; `count` is reduced by the lines passed.
std::size_t pass_lines(std::string_view text, std::size_t& count) {
  std::size_t at = 0;
  for (; count > 0; --count) {
    const auto end = text.find('\n', at);
    if (end == std::string_view::npos) return text.size();
    at = end + 1;
  }
  return at;
}

std::size_t line_count(std::string_view text) {
  return std::ranges::count(text, '\n') + (text.empty() || text.ends_with('\n') ? 0 : 1);
}

Result<void> check_matches(const Replacer& replacer, const Edit& edit) {
  if (replacer.matches() == 0) {
    return failure("old_string was not found; {}",
                   edit.old_text.contains("\uFFFD")
                       ? "\uFFFD stands for a byte that is not UTF-8, so leave it out"
                       : "it must match exactly, white space included");
  }
  if (edit.everywhere || (replacer.matches() == 1 && !replacer.overlapped())) return {};
  return failure("old_string is not unique ({} matches); add the lines around it, or set replace_all",
                 replacer.matches() + (replacer.overlapped() ? 1 : 0));
}

}  // namespace

ToolResult read_lines(const FilePlace& place, std::size_t first, std::size_t count) {
  Source source(place);
  std::string text(without_bom(source.first_text()));
  auto to_skip = first - 1;
  bool open_line = false;
  while (!text.empty()) {
    open_line = !text.ends_with('\n');
    text.erase(0, pass_lines(text, to_skip));
    if (!text.empty()) break;
    text = source.next();
  }
  if (text.empty() && first > 1) {
    throw Error("offset {} is past its end: it has {}", first,
                counted(first - 1 - to_skip + (open_line ? 1 : 0), "line"));
  }
  if (text.size() <= kShownBytes) text += source.next(kShownBytes + 1);

  auto shown = utf8_prefix(std::string_view(text).substr(0, pass_lines(text, count)), kShownBytes);
  const bool more = shown.size() < text.size();
  if (more && shown.contains('\n')) shown = shown.substr(0, shown.rfind('\n') + 1);
  auto result = ToolResult::success(with_lf(shown));
  result.receipt.out_truncated = more;
  if (shown.empty()) result.text = "[empty file]";
  if (more && !shown.ends_with('\n'))
    result.text += fmt::format("\n[line {} is cut: use bash for its rest]\n", first);
  if (more)
    result.text += fmt::format("[the file has {} bytes; go on with offset {}]", source.size(),
                               first + line_count(shown));
  return result;
}

ToolResult write_whole(const FilePlace& place, std::string_view path, std::string_view content) {
  const bool is_new = ::faccessat(place.folder.get(), place.name.c_str(), F_OK, AT_SYMLINK_NOFOLLOW) != 0;
  Diff diff;
  std::string_view note;
  if (is_new) {
    or_throw(replace_file_at(place.folder.get(), place.name, content, DEFFILEMODE & ~kUmask));
    diff.add("", content);
  } else {
    Source source(place);
    const auto former = source.next(kMostComparedBytes);
    const auto styled = in_style_of(former, content);
    if (styled != content) note = ", keeping its CRLF or BOM";
    replace(place, source.status(), [&](int draft) { return write_all(draft, styled); });
    if (former.size() == source.size() && !former.contains('\0')) diff.add(former, styled);
  }
  auto result = ToolResult::success(fmt::format("{} {} ({}){}.", is_new ? "Created" : "Overwrote", path,
                                                counted(line_count(content), "line"), note));
  result.diff = diff.text(path, is_new);
  return result;
}

ToolResult edit_in_place(const FilePlace& place, std::string_view path, const Edit& edit) {
  if (without_bom(edit.old_text).empty()) throw Error("old_string is empty; use write for a whole file");
  Replacer replacer(edit.old_text, edit.new_text);
  if (replacer.changes_nothing()) throw Error("old_string and new_string are the same, line ends aside");
  Source source(place);
  if (source.size() > kMostEditedBytes) throw Error("it is over 1 GiB; use bash");
  auto window = source.first_text();
  Diff diff;
  replace(place, source.status(), [&](int draft) -> Result<void> {
    std::size_t written = 0;
    for (bool is_last = false; !is_last;) {
      const auto piece = source.next();
      is_last = piece.empty();
      const auto step = replacer.feed(window, is_last);
      written += step.output.size();
      if (written > kMostEditedBytes) return failure("the result would be over 1 GiB");
      if (auto put = write_all(draft, step.output); !put) return put;
      diff.add(std::string_view(window).substr(0, step.consumed), step.output);
      window.erase(0, step.consumed).append(piece);
    }
    return check_matches(replacer, edit);
  });
  auto result = ToolResult::success(replacer.matches() == 1
                                        ? fmt::format("Edited {} at line {}.", path, diff.first_line())
                                        : fmt::format("Edited {} in {} places.", path, replacer.matches()));
  result.diff = diff.text(path);
  return result;
}

}  // namespace foregone::files
