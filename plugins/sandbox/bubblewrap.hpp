#pragma once

#include <string>
#include <vector>

#include "policy.hpp"

namespace foregone::sandbox {

/// The command line that runs a program under `policy`, without that program. Fails if there is no bwrap.
Result<std::vector<std::string>> bubblewrap_command(const fs::path& workspace, const Policy& policy,
                                                    bool network);

/// Changes when a file that is mounted inside a writable folder is replaced from outside, as `git config`
/// does. The kernel then drops the mount, and with it the protection.
std::string mount_identity(const Policy& policy);

}  // namespace foregone::sandbox
