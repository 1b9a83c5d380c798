#include "calendar.hpp"

#include <fmt/format.h>
#include <array>
#include <optional>

namespace foregone::fast_path {
namespace {

namespace chrono = std::chrono;

struct MonthName {
  int number = 0;
};

bool read(Cursor& in, MonthName& month) {
  constexpr std::array<std::string_view, 12> kNames{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  month.number = 0;
  for (const auto name : kNames) {
    ++month.number;
    if (in.take_literal(name) || in.take_literal(name.substr(0, 3))) return true;
  }
  return false;
}

std::optional<int> take_days_from_today(Cursor& in) {
  if (in.take("(today|今天)")) return 0;
  if (in.take("(tomorrow|明天)")) return 1;
  if (in.take("(yesterday|昨天)")) return -1;
  if (in.take("后天")) return 2;
  if (in.take("前天")) return -2;
  return std::nullopt;
}

}  // namespace

bool read(Cursor& in, Digits& digits) {
  std::size_t count = 0;
  for (digits.value = 0; is_digit(in.peek()) && count <= digits.most; ++count, ++in.at) {
    digits.value = digits.value * 10 + (in.peek() - '0');
  }
  return count >= digits.fewest && count <= digits.most;
}

bool read(Cursor& in, Date& date) {
  if (const auto offset = take_days_from_today(in)) {
    date.day = chrono::sys_days(today(date.now).day) + chrono::days(*offset);
    return true;
  }
  Digits year{4, 4};
  Digits month{1, 2};
  Digits day{1, 2};
  MonthName name;
  const std::array slots{Slot(&year), Slot(&month), Slot(&day), Slot(&name)};
  if (!in.take("{0} (- {1} - {2}|/ {1} / {2}|年 {1} 月 {2} (日|号))", slots)) {
    if (!in.take("({3} [.] {2} [st|nd|rd|th]|[the] {2} [st|nd|rd|th] [of] {3}) [,] {0}", slots)) return false;
    month.value = name.number;
  }
  date.day = chrono::year(year.value) / month.value / day.value;
  return date.ok();
}

bool Date::ok() const {
  return day.ok() && day.year() >= chrono::year(1583) && day.year() <= chrono::year(9999);
}

std::string Date::str() const {
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                     static_cast<unsigned>(day.day()));
}

std::string_view Date::weekday(bool chinese) const {
  constexpr std::array kEnglish{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
  constexpr std::array kChinese{"星期日", "星期一", "星期二", "星期三", "星期四", "星期五", "星期六"};
  return (chinese ? kChinese : kEnglish).at(chrono::weekday(day).c_encoding());
}

std::tm local_time(std::time_t moment) {
  std::tm local{};
  ::localtime_r(&moment, &local);
  return local;
}

Date today(std::time_t now) {
  const auto local = local_time(now);
  return {now, chrono::year(local.tm_year + 1900) / (local.tm_mon + 1) / local.tm_mday};
}

}  // namespace foregone::fast_path
