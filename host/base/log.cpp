#include "host/base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "host/base/file.hpp"
#include "host/base/text.hpp"

namespace foregone::log {
namespace {

spdlog::level::level_enum threshold() {
  static const auto level = [] {
    const auto name = ascii_lower(environment("FOREGONE_LOG"));
    const auto named = spdlog::level::from_str(name);
    return named != spdlog::level::off || name == "off" ? named : spdlog::level::warn;
  }();
  return level;
}

spdlog::level::level_enum to_spdlog(Level level) {
  return static_cast<spdlog::level::level_enum>(spdlog::level::debug + static_cast<int>(level));
}

}  // namespace

bool enabled(Level level) {
  return to_spdlog(level) >= threshold();
}

void write(Level level, std::string_view message) {
  static spdlog::logger logger = [] {
    spdlog::logger made("foregone", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(threshold() < spdlog::level::warn ? "%T.%e %l: %v" : "%n: %l: %v");
    made.set_level(threshold());
    return made;
  }();
  logger.log(to_spdlog(level), spdlog::string_view_t(printable(message)));
}

}  // namespace foregone::log
