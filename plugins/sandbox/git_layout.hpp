// The rules that let git work in the sandbox, and keep a command from arming the user's own git.
#pragma once

#include "policy.hpp"

namespace foregone::sandbox {

/// Shows the user's git configuration as copies, made in `scratch`, that hold no credential and run nothing.
void show_git_identity(Policy& policy, const fs::path& scratch);

/// If `top` is a checkout: opens git's folders for it as far as `top` is open, even those that lie
/// elsewhere, and protects each file there that could make git run a program.
void admit_repository(Policy& policy, const fs::path& top);

/// The root of the checkout that `workspace` is a subfolder of, if git cannot work on it; else empty.
fs::path repository_out_of_reach(const Policy& policy, const fs::path& workspace);

}  // namespace foregone::sandbox
