// What the file tools do once the sandbox has found the file. These block, and throw `Error`s that say what
// went wrong without naming the file.
#pragma once

#include <string_view>

#include "host/services/sandbox.hpp"

namespace foregone::files {

/// `first` counts from 1.
ToolResult read_lines(const FilePlace& place, std::size_t first, std::size_t count);

ToolResult write_whole(const FilePlace& place, std::string_view path, std::string_view content);

struct Edit {
  std::string_view old_text;
  std::string_view new_text;
  bool everywhere = false;
};
ToolResult edit_in_place(const FilePlace& place, std::string_view path, const Edit& edit);

}  // namespace foregone::files
