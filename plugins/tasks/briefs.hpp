// What each role is told. A goal and an instruction go as prompts of their own, where the fast path meets
// them; so all else that the Planner or a Specialist needs stands in its system prompt.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "artifacts.hpp"
#include "state.hpp"

namespace foregone::tasks {

std::string planner_instructions(const State& state);
/// `inputs` are the artifacts of those that it depends on, as they lie in its folder. `project` is empty if
/// the Specialist cannot read it.
std::string specialist_instructions(const State& state, const Subtask& subtask,
                                    std::span<const Delivery> inputs, const fs::path& project);
std::string evaluator_instructions();
std::string reporter_instructions();

/// The goal and the last round as JSON: its plan, results, artifacts and verdict, but no conversation. It
/// reads from the shelf.
std::string dossier(const State& state, const Shelf& shelf);

/// The largest cap on each size under which all together fit into `room`.
std::size_t fair_share(std::vector<std::size_t> sizes, std::size_t room);

}  // namespace foregone::tasks
