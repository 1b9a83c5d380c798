// A task's files. Links are copied as links and never followed: an agent may have made them.
#pragma once

#include <string>

#include "host/base/file.hpp"

namespace foregone::ab {

/// A hash of the names, contents and execute bits below `folder`. Throws `UsageError` past the limits of
/// size.
std::string folder_digest(const fs::path& folder);

/// Copies what is in `from` into `to`, in place of whatever has the same name there.
void lay_over(const fs::path& from, const fs::path& to);

/// Makes `path` below `to` what it is below `from`, by a move; or absent, if it is absent there.
void carry_over(const fs::path& from, const fs::path& to, const fs::path& path);

}  // namespace foregone::ab
