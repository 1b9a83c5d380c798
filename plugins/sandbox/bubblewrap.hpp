#pragma once

#include <string>
#include <vector>

#include "policy.hpp"

namespace foregone::sandbox {

/// The command line that runs a program under `policy`, without that program. Fails if there is no bwrap.
Result<std::vector<std::string>> bubblewrap_command(const fs::path& workspace, const Policy& policy,
                                                    bool network);

/// The mounts that are writable, or lie in a writable folder. If one is replaced from outside, as `git
/// config` does, the kernel drops the mount, and with it the protection.
std::vector<fs::path> fragile_mounts(const Policy& policy);
/// Changes when one of them is replaced.
std::string identity_of(const std::vector<fs::path>& mounts);

}  // namespace foregone::sandbox
