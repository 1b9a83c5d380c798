#pragma once

#include <chrono>
#include <ctime>
#include <string>

#include "cursor.hpp"

namespace foregone::fast_path {

/// A slot for a Gregorian date that has one reading: `2027-03-04`, `4 March 2027`, `March 4th, 2027`,
/// `2027年3月4日`, `today`. Never `03/04/2027`.
struct Date {
  std::time_t now;  ///< What `today` means.
  std::chrono::year_month_day day;

  /// False for a day that does not exist, or lies outside the years 1583 to 9999.
  [[nodiscard]] bool ok() const;
  [[nodiscard]] std::string str() const;
  [[nodiscard]] std::string_view weekday(bool chinese) const;
};
bool read(Cursor& in, Date& date);

/// A slot for a year that a `Date` can be in: `2027`, `二〇二七`, `this year`.
struct Year {
  std::time_t now;
  std::chrono::year value{};
};
bool read(Cursor& in, Year& year);

/// A slot for a month's name: `March`, `mar`, `3月`, `三月`.
struct Month {
  int number = 0;
};
bool read(Cursor& in, Month& month);

/// A slot for plain digits, which may start with a zero: a year, a minute.
struct Digits {
  std::size_t fewest;
  std::size_t most;
  int value = 0;
};
bool read(Cursor& in, Digits& digits);

std::tm local_time(std::time_t moment);
Date today(std::time_t now);

}  // namespace foregone::fast_path
