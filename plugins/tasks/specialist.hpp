#pragma once

#include "crew.hpp"
#include "host/plugin/context.hpp"

namespace foregone::tasks {

/// Registers `run_script`, if there are scripts, and keeps each agent from seeing what it cannot use.
void equip_specialists(Context& context);

/// Has a Specialist do a subtask of the last round, or go on with it. Those that it depends on are done.
Task<Outcome> run_specialist(Crew crew, const Subtask& subtask);

}  // namespace foregone::tasks
