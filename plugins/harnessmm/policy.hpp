#pragma once

#include <string>
#include <string_view>

#include "engine/bank.hpp"
#include "host/plugin/config.hpp"

namespace foregone::harnessmm {

inline constexpr std::string_view kPluginId = "harnessmm-guarded-reuse";

/// The plugin's row.
struct Policy {
  explicit Policy(const Config& config);

  bool enabled;
  bool teaches;
  bool audited;
  Form taught;
  Limits limits;
  std::string json;  ///< Its keys but `enabled`.
};

}  // namespace foregone::harnessmm
