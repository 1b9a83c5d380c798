#include "calendar.hpp"

#include <fmt/format.h>
#include <array>
#include <optional>

#include "numerals.hpp"

namespace foregone::fast_path {
namespace {

namespace chrono = std::chrono;

/// The number of a month or a day: `3`, `03`, `三`, `二十一`.
struct Count {
  int value = 0;
};

bool read(Cursor& in, Count& count) {
  if (Digits digits{1, 2}; is_digit(in.peek())) {
    const bool fits = read(in, digits);
    count.value = digits.value;
    return fits;
  }
  count.value = is_letter(in.peek()) ? 0 : static_cast<int>(take_numeral(in).within(1, 31).value_or(0));
  return count.value != 0;
}

std::optional<int> take_days_from_today(Cursor& in) {
  if (in.take("(today|今天)")) return 0;
  if (in.take("(tomorrow|明天)")) return 1;
  if (in.take("(yesterday|昨天)")) return -1;
  if (in.take("后天")) return 2;
  if (in.take("前天")) return -2;
  return std::nullopt;
}

std::optional<int> take_years_from_now(Cursor& in) {
  if (in.take("(this year|今年)")) return 0;
  if (in.take("(next year|明年)")) return 1;
  if (in.take("(last year|去年)")) return -1;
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
  Year year{date.now};
  Count month;
  Count day;
  Month name;
  const std::array slots{Slot(&year), Slot(&month), Slot(&day), Slot(&name)};
  if (!in.take("{0} (- {1} - {2}|/ {1} / {2}|. {1} . {2}|[年] {1} 月 {2} (日|号))", slots)) {
    if (!in.take("({3} [.] {2} [st|nd|rd|th]|[the] {2} [st|nd|rd|th] [of] {3}) [,] {0}", slots)) return false;
    month.value = name.number;
  }
  date.day = year.value / month.value / day.value;
  return date.ok();
}

bool read(Cursor& in, Year& year) {
  if (Digits digits{4, 4}; is_digit(in.peek())) {
    if (!read(in, digits)) return false;
    year.value = chrono::year(digits.value);
  } else if (const auto offset = take_years_from_now(in)) {
    year.value = today(year.now).day.year() + chrono::years(*offset);
  } else {
    const auto spelt = take_han_digits(in);
    if (spelt.size() != 4) return false;
    year.value = chrono::year(std::stoi(spelt));
  }
  return Date{.day = year.value / 1 / 1}.ok();
}

bool read(Cursor& in, Month& month) {
  constexpr std::array<std::string_view, 12> kNames{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  if (Count count; in.take("{0} 月", std::array{Slot(&count)})) {
    month.number = count.value;
    return count.value >= 1 && count.value <= 12;
  }
  month.number = 0;
  for (const auto name : kNames) {
    ++month.number;
    if (in.take_literal(name) || in.take_literal(name.substr(0, 3)) ||
        (name == "september" && in.take_literal("sept")))
      return true;
  }
  return false;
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
