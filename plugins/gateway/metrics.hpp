#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "host/services/reuse_status.hpp"

namespace foregone::gateway {

/// What this process has served.
struct Metrics {
  /// In Prometheus's text format, with the home's counters of decision reuse.
  [[nodiscard]] std::string text(const ReuseCounters& reuse) const;

  std::map<std::string, std::int64_t> answers{{"model", 0}, {"reuse", 0}, {"zero-model", 0}};
  std::map<int, std::int64_t> upstream;  ///< By status.
  std::int64_t in_flight = 0;
  std::int64_t abandoned = 0;
};

}  // namespace foregone::gateway
