#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace foregone {

struct EmbeddedFile {
  std::string_view path;  ///< From the root of the source tree, such as `schemas/config/agent.json`.
  std::string_view content;
};

/// The files compiled into the binary, sorted by path. `host/CMakeLists.txt` names their folders.
std::span<const EmbeddedFile> embedded_files();

/// The content of one of them. Throws if there is none.
std::string_view embedded(std::string_view path);

/// Writes those whose paths start with `prefix`, such as `demo/project/`, below `into`.
void unpack_embedded(std::string_view prefix, const std::filesystem::path& into);

}  // namespace foregone
