#pragma once

#include <string>
#include <vector>

#include "host/services/detectors.hpp"

namespace foregone::fast_path {

/// Succeeds if the detector has enough tests, gives their answers, and declines its near misses, ordinary
/// work, its own prompts inside a larger request, and `others`. The reason reads on after "it was refused:".
Task<Result<void>> check(const Detector& detector, std::vector<std::string> others);

}  // namespace foregone::fast_path
