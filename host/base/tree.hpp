#pragma once

#include "host/base/file.hpp"

namespace foregone {

/// Removes a folder, whatever modes a command has left in it.
Result<void> remove_tree(const fs::path& folder);

}  // namespace foregone
