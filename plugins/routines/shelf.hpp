#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/base/file.hpp"
#include "host/plugin/host.hpp"
#include "routine.hpp"

namespace foregone::routines {

/// Whether `word` can name a routine: up to 64 letters, digits, `_` and `-`, of which the first is no `-`.
bool is_name(std::string_view word);

/// The workspace's `.foregone/routines/`. A mistake of the user's throws `UsageError`.
class Shelf {
 public:
  explicit Shelf(Host& host) : home_(host.home()), guarded_(host.workspace() / ".foregone") {}

  /// Sorted.
  [[nodiscard]] std::vector<fs::path> files() const;
  [[nodiscard]] fs::path file_of(std::string_view name) const;
  /// The file of a name, or else `word` as a path.
  [[nodiscard]] fs::path find(std::string_view word) const;
  [[nodiscard]] bool is_trusted(const fs::path& file) const;

  /// A routine that may run. A file under the workspace's `.foregone/` must be trusted, by whatever path it
  /// is reached; any other is the user's own choice, like a script.
  [[nodiscard]] Routine load(const fs::path& file) const;

  /// Writes a new file, which is not trusted.
  [[nodiscard]] fs::path add(std::string_view name, std::string_view text) const;
  void remove(const fs::path& file) const;

 private:
  [[nodiscard]] fs::path folder() const { return guarded_ / "routines"; }
  [[nodiscard]] std::vector<fs::path> files_of(std::string_view name) const;
  void refuse_links() const;

  Home& home_;
  fs::path guarded_;
};

/// The bytes of a routine's file, trusted or not.
Result<std::string> read_routine_file(const fs::path& file);

}  // namespace foregone::routines
