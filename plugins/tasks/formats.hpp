// Tasks as JSON, for the store and for programs.
#pragma once

#include <string>
#include <string_view>

#include "state.hpp"

namespace foregone::tasks {

std::string_view name_of(Status status);
std::string_view name_of(Progress progress);

/// As `schemas/task-event.json`.
std::string record_json(const Record& record);
/// Throws `Error` for what `record_json` cannot have written.
Record parse_record(std::string_view json);

/// As `schemas/task.json`.
std::string state_json(const State& state);
/// As `schemas/task-summary.json`.
std::string summary_json(const Summary& summary);

}  // namespace foregone::tasks
