#include "diff.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <span>
#include <vector>

#include "host/base/text.hpp"

namespace foregone::files {
namespace {

constexpr std::size_t kContext = 3;
constexpr std::size_t kFarthestRejoin = 200;

using Lines = std::span<const std::string_view>;

struct Row {
  char mark;
  std::string_view line;
};

std::vector<std::string_view> lines_with_ends(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

/// How many lines to drop from each side to reach the nearest place where two lines in a row agree.
std::pair<std::size_t, std::size_t> rejoin(Lines before, Lines after) {
  const auto agree = [&](std::size_t left, std::size_t right) {
    return left < before.size() && right < after.size() && before[left] == after[right];
  };
  for (std::size_t distance = 1; distance <= kFarthestRejoin; ++distance) {
    for (std::size_t left = 0; left <= distance; ++left) {
      const auto right = distance - left;
      const bool both_end = left + 1 == before.size() && right + 1 == after.size();
      if (agree(left, right) && (both_end || agree(left + 1, right + 1))) return {left, right};
    }
  }
  return {std::min(before.size(), kFarthestRejoin), std::min(after.size(), kFarthestRejoin)};
}

/// A correct script of changes, found in linear time; it need not be the shortest.
std::vector<Row> align(Lines before, Lines after) {
  std::vector<Row> rows;
  const auto take = [&](char mark, Lines& side, std::size_t count) {
    for (const auto line : side.first(count)) rows.push_back({mark, line});
    side = side.subspan(count);
  };
  while (!before.empty() || !after.empty()) {
    const std::size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
    take(' ', before, same);
    after = after.subspan(same);
    const auto [removed, added] = rejoin(before, after);
    take('-', before, removed);
    take('+', after, added);
  }
  return rows;
}

std::size_t count_without(std::span<const Row> rows, char mark) {
  return rows.size() - std::ranges::count(rows, mark, &Row::mark);
}

/// The number of rows up to the last change that belongs in one hunk with the first row.
std::size_t run_of_changes(std::span<const Row> rows) {
  std::size_t end = 1;
  for (std::size_t at = 1; at < rows.size() && at <= end + (2 * kContext); ++at) {
    if (rows[at].mark != ' ') end = at + 1;
  }
  return end;
}

}  // namespace

void Diff::add(std::string_view before, std::string_view after) {
  if (before != after && hunks_.size() <= kMostBytes) add_hunks(before, after);
  old_lines_ += std::ranges::count(before, '\n');
  new_lines_ += std::ranges::count(after, '\n');
}

void Diff::add_hunks(std::string_view before, std::string_view after) {
  const auto script = align(lines_with_ends(before), lines_with_ends(after));
  std::span rest(script);
  auto old_line = old_lines_;
  auto new_line = new_lines_;
  while (hunks_.size() <= kMostBytes) {
    const std::size_t same =
        std::ranges::find_if(rest, [](const Row& row) { return row.mark != ' '; }) - rest.begin();
    if (same == rest.size()) return;
    if (first_line_ == 0) first_line_ = old_line + same + 1;
    const auto skipped = same - std::min(same, kContext);
    const auto end = std::min(same + run_of_changes(rest.subspan(same)) + kContext, rest.size());
    const auto hunk = rest.subspan(skipped, end - skipped);
    const auto old_count = count_without(hunk, '+');
    const auto new_count = count_without(hunk, '-');
    hunks_ += fmt::format("@@ -{},{} +{},{} @@\n", old_line + skipped + (old_count > 0 ? 1 : 0), old_count,
                          new_line + skipped + (new_count > 0 ? 1 : 0), new_count);
    for (const auto& row : hunk) {
      hunks_.append(1, row.mark).append(row.line);
      if (!row.line.ends_with('\n')) hunks_ += "\n\\ No newline at end of file\n";
    }
    old_line += skipped + old_count;
    new_line += skipped + new_count;
    rest = rest.subspan(end);
  }
}

std::string Diff::text(std::string_view path, bool is_new) const {
  if (hunks_.empty()) return "";
  return fmt::format("--- {}\n+++ {}\n{}{}", is_new ? "/dev/null" : path, path,
                     utf8_prefix(hunks_, kMostBytes),
                     hunks_.size() > kMostBytes ? "\n[… the rest of the diff is cut …]\n" : "");
}

}  // namespace foregone::files
