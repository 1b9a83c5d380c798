#include "host/base/clock.hpp"

#include <fmt/format.h>
#include <chrono>

namespace foregone {

std::string timestamp() {
  using namespace std::chrono;
  const auto now = floor<milliseconds>(system_clock::now());
  const auto midnight = floor<days>(now);
  const year_month_day date(midnight);
  const hh_mm_ss time(now - midnight);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count(),
                     time.subseconds().count());
}

std::string to_the_minute(const std::string& timestamp) {
  return timestamp.substr(0, 10) + ' ' + timestamp.substr(11, 5);
}

}  // namespace foregone
