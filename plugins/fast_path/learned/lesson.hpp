#pragma once

#include <string>
#include <vector>

#include "host/services/detectors.hpp"

namespace foregone::fast_path {

/// Asks the agent's model for a detector for prompts like `examples`, and then, in a request that never sees
/// the code, for its tests. Nothing has been run yet. Throws what a request throws.
Task<Result<Detector>> draft_detector(Agent& agent, std::vector<std::string> examples);

}  // namespace foregone::fast_path
