// A file under a workspace's `.foregone/` counts only once the user has accepted its exact bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/base/file.hpp"

namespace foregone {

class Home;

/// The regular files below the workspace's `.foregone/`, sorted; none if that folder is the home itself.
std::vector<fs::path> workspace_files(const Home& home, const fs::path& workspace);

/// The bytes of `file` if they are the accepted ones. They are read once, so they cannot change in between.
std::optional<std::string> read_trusted(Home& home, const fs::path& file);

struct Acceptance {
  std::string path;
  std::string sha256;
};

/// What has been accepted below `folder`, by path. No file is read: each may have changed or gone since.
std::vector<Acceptance> acceptances(Home& home, const fs::path& folder);

/// Records that the user accepts `bytes` as the content of `file`, which is absolute.
void trust(Home& home, const fs::path& file, std::string_view bytes);

/// Forgets every acceptance below `folder`, and returns how many there were.
std::size_t revoke_trust(Home& home, const fs::path& folder);

}  // namespace foregone
