#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/base/file.hpp"

namespace foregone::instructions {

/// The start of a file that may enter the prompt.
struct Document {
  fs::path file;     ///< With links resolved.
  std::string text;  ///< Valid UTF-8 with LF line ends and no BOM.
  bool cut = false;
};

/// The folders whose files instruct an agent in a workspace. Their content may be a stranger's.
class Repository {
 public:
  /// Both paths have their links resolved. Nothing in `private_folder` is ever read.
  Repository(const fs::path& workspace, fs::path private_folder);

  /// From the repository's root down to the workspace; the workspace alone outside a repository.
  [[nodiscard]] const std::vector<fs::path>& folders() const { return folders_; }

  /// Reads up to `limit` bytes of `file`, which was found below `folder`. It fails for a link that leaves
  /// `folder`, unless that leads to Markdown elsewhere in the repository.
  [[nodiscard]] Result<Document> read(const fs::path& file, const fs::path& folder, std::size_t limit) const;

 private:
  [[nodiscard]] bool admits(const fs::path& target, const fs::path& folder) const;

  std::vector<fs::path> folders_;
  fs::path private_folder_;
};

/// The file `stem`.md in `folder`, with its stem in upper, lower or title case; empty if there is none.
fs::path find_markdown(const fs::path& folder, std::string_view stem);

}  // namespace foregone::instructions
