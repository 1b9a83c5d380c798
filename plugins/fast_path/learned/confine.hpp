#pragma once

#include <functional>
#include <string>

#include "host/base/async.hpp"
#include "host/base/error.hpp"

namespace foregone::fast_path {

/// What `work` returns in a forked child that can take a bounded amount of CPU time and memory, and make no
/// other system call than to hand that back. A fork costs a fraction of starting a program afresh.
/// Fails if the child dies or overruns; throws `Error` if it cannot be started or confined.
Task<Result<std::string>> run_confined(std::function<std::string()> work);

}  // namespace foregone::fast_path
