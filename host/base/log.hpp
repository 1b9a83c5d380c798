// Diagnostics on stderr. FOREGONE_LOG sets the level: debug, info, warn (the default), error or off.
#pragma once

#include <fmt/format.h>
#include <cstdint>
#include <string_view>

namespace foregone::log {

enum class Level : std::uint8_t { debug, info, warn, error };

bool enabled(Level level);
void write(Level level, std::string_view message);

template <Level level>
struct Writer {
  template <class... Args>
  void operator()(fmt::format_string<Args...> format, Args&&... args) const {
    if (enabled(level)) write(level, fmt::format(format, std::forward<Args>(args)...));
  }
};

inline constexpr Writer<Level::debug> debug;
inline constexpr Writer<Level::info> info;
inline constexpr Writer<Level::warn> warn;
inline constexpr Writer<Level::error> error;

}  // namespace foregone::log
