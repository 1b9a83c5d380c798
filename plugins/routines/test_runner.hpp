// The guarded test runner: one configured command, once for each test file, until one fails.
#pragma once

#include "host/plugin/host.hpp"
#include "host/tools/tool.hpp"

namespace foregone::routines {

inline constexpr std::string_view kPluginId = "routines";

/// `guarded_run{files}`.
Tool guarded_run_tool(Host& host);
Command test_command();

}  // namespace foregone::routines
