#include "policy.hpp"

#include <algorithm>
#include <iterator>

namespace foregone::sandbox {

Policy::Policy(Access everywhere) {
  set("/", everywhere);
}

void Policy::set(const fs::path& path, Access access, const fs::path& source) {
  rules_.insert_or_assign(path, Rule{path, access, source.empty() ? path : source});
}

void Policy::hide_all(const fs::path& folder) {
  std::erase_if(rules_, [&](const auto& rule) { return is_within(rule.first, folder); });
  set(folder, Access::hidden);
}

void Policy::protect(const fs::path& path) {
  std::error_code absent;
  // The first part that is missing, or a link, is what a command would have to replace.
  fs::path part;
  for (const auto& name : path) {
    part /= name;
    const auto type = fs::symlink_status(part, absent).type();
    if (type == fs::file_type::symlink) {
      if (access(part) == Access::write) watched_.emplace(part, fs::read_symlink(part, absent));
      if (const auto target = real_path(path); !target.empty()) protect(target);
      return;
    }
  }
  if (access(path) != Access::write) return;
  if (!fs::exists(path, absent)) watched_.emplace(path, "");
  set(path, Access::read);
}

void Policy::freeze_all_but(const fs::path& folder) {
  for (auto& [path, rule] : rules_) {
    if (rule.access == Access::write && path != folder) rule.access = Access::read;
  }
  watched_.clear();
}

void Policy::pin(const fs::path& folder) {
  if (access(folder) == Access::write) set(folder, Access::write, host_path(folder));
}

void Policy::seal() {
  for (const auto& [path, rule] : std::map(rules_)) {
    if (path == "/" || watched_.contains(path)) continue;
    const auto outer = rule_for(path.parent_path());
    for (auto folder = path.parent_path(); folder != outer.path; folder = folder.parent_path()) {
      pin(folder);
      // Else a write beside a workspace that lies in /tmp would seem to succeed.
      if (outer.access == Access::temporary && folder.parent_path() == outer.path)
        set(folder, Access::hidden);
    }
  }
}

const Rule& Policy::rule_for(const fs::path& path) const {
  // A folder sorts before all that is in it, so the nearest such rule is the deepest.
  for (auto rule = std::reverse_iterator(rules_.upper_bound(path)); rule != rules_.rend(); ++rule) {
    if (is_within(path, rule->first)) return rule->second;
  }
  return rules_.at("/");
}

bool Policy::is_out_of_sight(const fs::path& path) const {
  const auto found = access(path);
  return found == Access::hidden || found == Access::temporary;
}

fs::path Policy::host_path(const fs::path& path) const {
  const auto& rule = rule_for(path);
  if (rule.source == rule.path) return path;
  return path == rule.path ? rule.source : rule.source / path.lexically_relative(rule.path);
}

bool Policy::could_be_planted(const fs::path& path) const {
  if (path.is_relative()) return true;
  for (auto folder = path; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (const auto real = real_path(folder); !real.empty() && access(real) == Access::write) return true;
  }
  return false;
}

fs::path real_path(const fs::path& path) {
  std::error_code absent;
  // One call rules out most candidates; resolving takes one for each part.
  return fs::exists(path, absent) ? fs::canonical(path, absent) : fs::path();
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code unreadable;
  for (fs::directory_iterator entry(folder, unreadable), end; entry != end; entry.increment(unreadable)) {
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

}  // namespace foregone::sandbox
