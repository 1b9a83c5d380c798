// The routine file: YAML with a description and steps.
#pragma once

#include <string>
#include <string_view>

#include "host/base/error.hpp"
#include "host/config/yaml.hpp"
#include "host/services/routine_engine.hpp"

namespace foregone::routines {

struct Routine {
  std::string name;
  std::string description;
  std::string steps;  ///< Compact JSON.
  YamlDocument document;

  /// `FILE:LINE: why`.
  [[nodiscard]] std::string explain(const StepFault& fault) const;
};

/// Checks the file's shape; the engine checks the steps. The reason for a failure starts with `FILE:LINE`.
Result<Routine> parse_routine(std::string_view text, std::string name, std::string file);

/// The text of a file that `parse_routine` reads back to the same values, numbers as they are written.
Result<std::string> routine_yaml(std::string_view description, std::string_view steps);

}  // namespace foregone::routines
