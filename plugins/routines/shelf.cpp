#include "shelf.hpp"

#include <algorithm>
#include <cctype>

#include "host/base/text.hpp"
#include "host/config/trust.hpp"

namespace foregone::routines {
namespace {

constexpr std::size_t kLongestName = 64;

void require_name(std::string_view word) {
  if (is_name(word)) return;
  throw UsageError("\"{}\" cannot name a routine: use up to {} letters, digits, _ and -",
                   one_line(word, kLongestName), kLongestName);
}

}  // namespace

bool is_name(std::string_view word) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !word.empty() && word.size() <= kLongestName && word.front() != '-' &&
         std::ranges::all_of(word, fits);
}

Result<std::string> read_routine_file(const fs::path& file) {
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return failure("there is no file {}", file.string());
  return read_file(file, kMaxYamlBytes);
}

std::vector<fs::path> Shelf::files() const {
  std::vector<fs::path> found;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder(), absent)) {
    const auto extension = ascii_lower(entry.path().extension().string());
    if ((extension == ".yml" || extension == ".yaml") && is_name(entry.path().stem().string()))
      found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

std::vector<fs::path> Shelf::files_of(std::string_view name) const {
  require_name(name);
  auto found = files();
  std::erase_if(found, [&](const fs::path& file) { return file.stem() != name; });
  return found;
}

fs::path Shelf::file_of(std::string_view name) const {
  const auto found = files_of(name);
  if (found.empty()) {
    throw UsageError("there is no routine \"{}\" in {}: see `foregone routines list`", name,
                     folder().string());
  }
  if (found.size() > 1) {
    throw UsageError("{} and {} have one name: rename or remove one", found[0].string(),
                     found[1].filename().string());
  }
  return found.front();
}

fs::path Shelf::find(std::string_view word) const {
  return is_name(word) ? file_of(word) : fs::absolute(word).lexically_normal();
}

bool Shelf::is_trusted(const fs::path& file) const {
  return read_trusted(home_, file).has_value();
}

Routine Shelf::load(const fs::path& file) const {
  auto text = or_throw<UsageError>(read_routine_file(file));
  if (const auto known_as = is_within(file, guarded_) ? file : fs::canonical(file);
      is_within(known_as, guarded_)) {
    if (read_trusted(home_, known_as) != text) {
      throw UsageError("{} is not trusted, or has changed since: review it, then run `foregone trust`",
                       known_as.string());
    }
  }
  return or_throw<UsageError>(
      parse_routine(text, valid_utf8(file.stem().string()), valid_utf8(file.string())));
}

/// A cloned repository could otherwise aim a write or a deletion at any folder.
void Shelf::refuse_links() const {
  for (const auto& part : {guarded_, folder()}) {
    if (fs::is_symlink(part))
      throw UsageError("{} is a link, so nothing is changed there: make it a folder", part.string());
  }
}

fs::path Shelf::add(std::string_view name, std::string_view text) const {
  if (const auto taken = files_of(name); !taken.empty()) {
    throw UsageError("{} exists already: choose another name, or delete it first", taken.front().string());
  }
  refuse_links();
  fs::create_directories(folder());
  auto file = folder() / fmt::format("{}.yml", name);
  or_throw(create_file(file, text));
  return file;
}

void Shelf::remove(const fs::path& file) const {
  refuse_links();
  fs::remove(file);
  // No routine is empty, so the same bytes, put back later, need a new review.
  trust(home_, file, "");
}

}  // namespace foregone::routines
