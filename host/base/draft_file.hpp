#pragma once

#include <sys/types.h>
#include <functional>
#include <string>

#include "host/base/error.hpp"

namespace foregone {

/// `replace_file_at` for content that is not in memory: `fill` writes it to the descriptor that it is given.
/// If that fails, the file stays as it was.
Result<void> replace_file_with(int folder, const std::string& name, mode_t mode,
                               const std::function<Result<void>(int)>& fill);

}  // namespace foregone
