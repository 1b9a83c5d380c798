#pragma once

#include "crew.hpp"

namespace foregone::tasks {

/// Takes a task from where its journal stands to its end: plan, work, verdict, perhaps again, then report and
/// delivery. A failure or a cancellation ends up in the journal; it throws only if that cannot be written.
Task<ExitCode> run_course(Crew crew);

}  // namespace foregone::tasks
