// Running a routine: for the user, and as a tool.
#pragma once

#include "host/agent/prefix_draft.hpp"
#include "host/plugin/host.hpp"
#include "host/tools/tool.hpp"

namespace foregone::routines {

Command run_command();

/// `run_routine{name}`.
Tool routine_tool();
/// Names the trusted routines in that tool's description.
void advertise_routines(Host* host, PrefixDraft& draft);

}  // namespace foregone::routines
