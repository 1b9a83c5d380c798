// What `foregone serve` mounts beside the `Role::server` plugins, and a command such as a proxy does not.
#pragma once

#include <string_view>

#include "host/base/async.hpp"

namespace foregone {

/// The routes under /api.
class HttpApi {
 public:
  static constexpr std::string_view service_name = "http-api";
  virtual ~HttpApi() = default;

  /// Carries the turns and tasks that requests start. Once cancelled, it interrupts them and waits.
  virtual Task<> run() = 0;
};

/// The page at `/`. Asking for it mounts it.
struct Workbench {
  static constexpr std::string_view service_name = "workbench";
};

}  // namespace foregone
