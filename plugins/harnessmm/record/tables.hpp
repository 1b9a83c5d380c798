#pragma once

#include <string_view>

#include "host/storage/home.hpp"

namespace foregone::harnessmm {

/// The scope of the totals over all sessions. Every other scope is a session's id.
inline constexpr std::string_view kAllSessions;

/// The plugin's tables, in two sets, so that a home without banks makes only one small table. Each set is
/// made at its first use; a reader asks `has_…` first, and so makes nothing.
class Tables {
 public:
  explicit Tables(Home& home) : home_(home) {}

  Database& requests();
  Database& events();
  bool has_requests();
  bool has_events();

 private:
  Home& home_;
};

}  // namespace foregone::harnessmm
