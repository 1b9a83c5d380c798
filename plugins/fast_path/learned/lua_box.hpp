#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/error.hpp"

namespace foregone::fast_path {

using Values = std::vector<std::optional<std::string>>;

/// What `detect` in `source` returns for each prompt, each time from a fresh start. It runs in a child
/// process that can only compute. Fails if the source names anything outside the allow-list, raises an error,
/// or outruns its CPU time or memory. Throws `Error` if no such child can be started.
Task<Result<Values>> run_lua(std::string source, std::vector<std::string> prompts);

}  // namespace foregone::fast_path
