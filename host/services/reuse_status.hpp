#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace foregone {

struct ReuseCounters {
  std::int64_t requests = 0;
  std::int64_t substitutions = 0;
  std::int64_t certificates = 0;
  std::int64_t uncertified = 0;
  std::int64_t banks_authored = 0;
  std::int64_t banks_rejected = 0;  ///< Valid, but their chain was too short.
  std::int64_t invalid_banks = 0;
  std::int64_t deferrals = 0;
};

/// Each counter, under the name that users see.
inline constexpr auto kReuseCounters =
    std::to_array<std::pair<std::string_view, std::int64_t ReuseCounters::*>>({
        {"requests", &ReuseCounters::requests},
        {"substitutions", &ReuseCounters::substitutions},
        {"certificates", &ReuseCounters::certificates},
        {"uncertified", &ReuseCounters::uncertified},
        {"banksAuthored", &ReuseCounters::banks_authored},
        {"banksRejected", &ReuseCounters::banks_rejected},
        {"invalidBanks", &ReuseCounters::invalid_banks},
        {"deferrals", &ReuseCounters::deferrals},
    });

/// The figures of decision reuse, from every process that uses this home. The service is there even when
/// reuse is off or its row is disabled. Figures are of all sessions if `session` is empty, and zero for an
/// unknown one. Reading them changes nothing, and its cost does not grow with the history.
class ReuseStatus {
 public:
  static constexpr std::string_view service_name = "reuse-status";
  static constexpr std::string_view kSchema = "harnessmm-panel/v1";
  virtual ~ReuseStatus() = default;

  [[nodiscard]] virtual bool enabled() const = 0;
  virtual ReuseCounters counters(std::string_view session) = 0;
  /// One line of JSON to pass on, as `schemas/harnessmm-panel.json` describes it.
  virtual std::string panel_json(std::string_view session) = 0;
};

}  // namespace foregone
