#pragma once

#include <filesystem>
#include <string_view>

namespace foregone {

/// Writes the embedded files whose paths start with `prefix`, such as `demo/project/`, below `into`.
void unpack_embedded(std::string_view prefix, const std::filesystem::path& into);

}  // namespace foregone
