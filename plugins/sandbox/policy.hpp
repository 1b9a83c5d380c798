// What an agent sees of the file system. Commands get it as mounts (bubblewrap.hpp) and the file tools as
// checks (locate.hpp), so the two cannot differ.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "host/base/file.hpp"

namespace foregone::sandbox {

enum class Access : std::uint8_t {
  hidden,
  read,
  write,
  temporary,  ///< Writable, and the agent's own: it stands in for what the host has at that path.
  kernel,     ///< /proc and /dev: commands get their own, and file tools none.
};

struct Rule {
  fs::path path;
  Access access;
  fs::path source;  ///< Where the host has what the agent finds at `path`.

  bool operator==(const Rule&) const = default;
};

/// Paths are absolute and normal, and hold no links. The deepest rule above a path decides.
class Policy {
 public:
  explicit Policy(Access everywhere);

  /// Replaces any rule at that very path. `source` is the path itself unless it is given.
  void set(const fs::path& path, Access access, const fs::path& source = {});
  /// Hides a folder, and forgets the rules below it.
  void hide_all(const fs::path& folder);

  /// Makes a path read-only if it is writable, whether or not it exists.
  void protect(const fs::path& path);
  /// Makes all that is writable read-only, apart from one folder.
  void freeze_all_but(const fs::path& folder);
  /// Makes a writable folder a mount of its own, which cannot be renamed or removed.
  void pin(const fs::path& folder);
  /// Pins the folders on the way to each rule, so that none can be escaped by moving a folder above it.
  void seal();

  [[nodiscard]] const Rule& rule_for(const fs::path& path) const;
  [[nodiscard]] Access access(const fs::path& path) const { return rule_for(path).access; }
  [[nodiscard]] bool is_out_of_sight(const fs::path& path) const;
  [[nodiscard]] fs::path host_path(const fs::path& path) const;
  /// Whether a command could change where `path`, which may hold links, leads.
  [[nodiscard]] bool could_be_planted(const fs::path& path) const;

  /// A folder comes before what is in it.
  [[nodiscard]] const std::map<fs::path, Rule>& rules() const { return rules_; }
  /// Protected paths that no mount can hold, since they are missing or links: each with its link's target.
  [[nodiscard]] const std::map<fs::path, fs::path>& watched() const { return watched_; }
  [[nodiscard]] bool allows_everything() const { return rules_.size() == 1 && access("/") == Access::write; }

  bool operator==(const Policy&) const = default;

 private:
  std::map<fs::path, Rule> rules_;
  std::map<fs::path, fs::path> watched_;
};

/// `path` without links; empty if there is nothing there.
fs::path real_path(const fs::path& path);

/// The entries of a folder, sorted; none if it cannot be read.
std::vector<fs::path> entries_of(const fs::path& folder);

}  // namespace foregone::sandbox
