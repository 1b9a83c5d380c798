#pragma once

#include <string_view>

namespace foregone {

/// The read-only routes of decision reuse. Asking for this service mounts them, and no other route.
struct Panel {
  static constexpr std::string_view service_name = "panel";
  static constexpr const char* kPath = "/plugins/harnessmm/panel";
};

}  // namespace foregone
