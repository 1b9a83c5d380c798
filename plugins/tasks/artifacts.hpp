// Files on their way out of a Specialist's folder, and into another's or the user's. No link is followed, and
// nothing is replaced. These block: call them through `offload`.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/error.hpp"
#include "host/base/file.hpp"
#include "state.hpp"

namespace foregone::tasks {

/// A task's copies of its finished artifacts, each named by its hash.
class Shelf {
 public:
  explicit Shelf(const fs::path& task_folder) : folder_(task_folder / "artifacts") {}

  /// Copies the file `name` in `from`. Fails if it is missing, no regular file, or too large.
  [[nodiscard]] Result<Artifact> take(const fs::path& from, const std::string& name) const;
  [[nodiscard]] std::string read(const Artifact& artifact) const;
  [[nodiscard]] std::string read_start(const Artifact& artifact, std::size_t bytes) const;
  /// Puts the subtasks' artifacts into a folder. Of two with one name, the first gets it.
  [[nodiscard]] std::vector<Delivery> hand_out(std::span<const Subtask* const> subtasks,
                                               const fs::path& into) const;

 private:
  fs::path folder_;
};

/// Writes a new file, and returns its path from `into`: `name`, or a numbered one such as `notes-2.md` if
/// something else is in the way. A file that has these very bytes will do.
std::string place_file(const fs::path& into, const fs::path& name, std::string_view bytes,
                       bool executable = false);

}  // namespace foregone::tasks
