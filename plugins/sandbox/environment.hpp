#pragma once

#include <string>
#include <vector>

#include "layout.hpp"

namespace foregone::sandbox {

/// A command's variables: the host's allow-listed ones, some that suit a place with no terminal, and its own.
std::vector<std::string> command_environment(const Terms& terms, const fs::path& scratch,
                                             const SandboxCommand& command);

}  // namespace foregone::sandbox
