#pragma once

#include <string>
#include <string_view>

namespace foregone {

/// The figures of decision reuse, from every process that uses this home. The service is there even when
/// reuse is off or its row is disabled; `status.enabled` is then false.
class ReuseStatus {
 public:
  static constexpr std::string_view service_name = "reuse-status";
  static constexpr std::string_view kSchema = "harnessmm-panel/v1";
  virtual ~ReuseStatus() = default;

  /// One line of JSON, as `schemas/harnessmm-panel.json` describes it: of all sessions if `session` is empty,
  /// and with zeros for an unknown one. It changes nothing, and its cost does not grow with the history.
  virtual std::string panel_json(std::string_view session) = 0;
};

}  // namespace foregone
