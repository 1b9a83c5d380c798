// Paths as a command would meet them, for code that runs outside the sandbox.
#pragma once

#include "host/services/sandbox.hpp"
#include "policy.hpp"

namespace foregone::sandbox {

/// Opens a folder by an absolute path that must hold no link, so that one swapped in since it was judged
/// leads nowhere. On failure `errno` says why.
Fd open_folder(const fs::path& folder, bool make_missing = false);

/// See `Sandbox::locate`.
FilePlace locate(const Policy& policy, const fs::path& workspace, const fs::path& path, FileAccess access);

}  // namespace foregone::sandbox
