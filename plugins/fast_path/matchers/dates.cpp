// Leap years, weekdays, days between two dates, and a date some time before or after another.
#include "../grammar/calendar.hpp"
#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"

namespace foregone::fast_path {
namespace {

namespace chrono = std::chrono;

/// A whole number of days or of months.
struct Span {
  std::int64_t days = 0;
  std::int64_t months = 0;
  std::string_view typed;
};

bool read(Cursor& in, Span& span) {
  const auto start = in.at;
  const auto count = take_numeral(in).within(0, 1'000'000);
  if (!count) return false;
  span.days = *count * (in.take("(days|day|天|日)") ? 1 : in.take("(weeks|week|周|[个] 星期)") ? 7 : 0);
  span.months = span.days != 0 ? 0
                               : *count * (in.take("(months|month|个月)") ? 1
                                           : in.take("(years|year|年)")   ? 12
                                                                          : 0);
  span.typed = in.since(start);
  return span.days != 0 || (span.months != 0 && span.months < 100'000);
}

Reply leap_year(const Question& question) {
  Year year{question.now()};
  if (!question.is({"(is|was) [the year] {0} [a] leap year [or not]", "will {0} be a leap year",
                    "check (if|whether) {0} is a leap year", "{0} [年] (是不是|是否是|是否为) 闰年"},
                   year) &&
      !(question.asks() && question.is({"{0} [年] 是闰年"}, year)))
    return std::nullopt;
  const int number = static_cast<int>(year.value);
  if (year.value.is_leap())
    return question.answer("true", "Yes: {} is a leap year", "是：{} 年是闰年", number);
  return question.answer("false", "No: {} is not a leap year", "不是：{} 年不是闰年", number);
}

Reply days_in(const Question& question) {
  Year year{question.now()};
  Month month;
  const bool of_month = question.is({"(how many|number of) days [are there|are|were there] in {1} [of|,] {0}",
                                     "{0} [年] [的] {1} [份] [一共|共] 有 (多少|几) 天"},
                                    year, month);
  if (!of_month && !question.is({"(how many|number of) days [are there|are|were there] in [the year] {0}",
                                 "{0} [年] [一共|共] 有 (多少|几) 天"},
                                year))
    return std::nullopt;
  const unsigned days = of_month ? static_cast<unsigned>((year.value / month.number / chrono::last).day())
                        : year.value.is_leap() ? 366
                                               : 365;
  return question.answer(std::to_string(days),
                         of_month ? "{0}-{1:02} has {2} days" : "The year {0} has {2} days",
                         of_month ? "{0} 年 {1} 月有 {2} 天" : "{0} 年有 {2} 天",
                         static_cast<int>(year.value), month.number, days);
}

Reply shifted(const Question& question) {
  Date from{question.now()};
  Span span;
  int sign = 1;
  const auto from_today = [&](std::initializer_list<Pattern> patterns) {
    if (!question.asks() || !question.is(patterns, span)) return false;
    from = today(question.now());
    return true;
  };
  if (question.is({"[what (date|day) (is|was|will it be)|date] {0} before {1}", "{1} (-|minus) {0}",
                   "subtract {0} from {1}",
                   "{1} [的] ({0} (前|之前|以前)|(往前 [推]|之前|前|减去|减) {0}) [是 "
                   "(哪天|哪一天|几号|几月几号|什么日期)|的日期]"},
                  span, from) ||
      from_today({"(what (date|day) was [it]|date) {0} ago",
                  "{0} (前|之前|以前) (是 (哪天|哪一天|几号|几月几号|什么日期)|的日期)"})) {
    sign = -1;
  } else if (!question.is({"[what (date|day) (is|was|will it be)|date] {0} (after|from) {1}",
                           "{1} (+|plus) {0}", "add {0} to {1}",
                           "{1} [的] ({0} (后|之后|以后)|(往后 [推]|之后|后|加上|加) {0}) [是 "
                           "(哪天|哪一天|几号|几月几号|什么日期)|的日期]"},
                          span, from) &&
             !from_today({"(what (date|day) (is [it]|will it be)|date) (in {0}|{0} from now)",
                          "what will the date be (in {0}|{0} from now)", "{0} from now",
                          "{0} (后|之后|以后) (是 (哪天|哪一天|几号|几月几号|什么日期)|的日期)"})) {
    return std::nullopt;
  }
  // A month after 31 January is no day at all.
  Date to{.day = from.day + chrono::months(sign * span.months)};
  if (to.ok()) to.day = chrono::sys_days(to.day) + chrono::days(sign * span.days);
  if (!to.ok()) return std::nullopt;
  return question.answer(to.str(), sign > 0 ? "{} after {} is {}, a {}" : "{} before {} is {}, a {}",
                         sign > 0 ? "{1} 之后 {0}是 {2}，{3}" : "{1} 之前 {0}是 {2}，{3}", span.typed,
                         from.str(), to.str(), to.weekday(question.chinese()));
}

Reply days_between(const Question& question) {
  Date from{question.now()};
  Date to{question.now()};
  bool forward = true;
  if (question.is({"how many days [are there|are left|is it] (until|till|to) {0}", "days until {0}",
                   "(距离|离|到) {0} 还有 (多少|几) 天"},
                  to)) {
    from = today(question.now());
  } else if (question.is({"how many days [has it been|have passed] since {0}", "days since {0}"}, from)) {
    to = today(question.now());
  } else if (question.is(
                 {"[how many|number of] days [are there|are|is it] (between {0} and|from {0} (to|until)) {1}",
                  "[从] {0} (到|至|和|与|距离) {1} [之间] [相差|相隔|间隔|差|有|还有] (多少|几) 天"},
                 from, to)) {
    forward = false;
  } else {
    return std::nullopt;
  }
  if (to.day < from.day && forward) return std::nullopt;
  if (to.day < from.day) std::swap(from, to);
  const auto days = (chrono::sys_days(to.day) - chrono::sys_days(from.day)).count();
  return question.answer(std::to_string(days), "From {} to {} is {} {}, counting one end only",
                         "从 {} 到 {} 相差 {} 天", from.str(), to.str(), days, days == 1 ? "day" : "days");
}

}  // namespace

Reply match_dates(const Question& question) {
  Date date{question.now()};
  const bool of_today = question.is({"what day of the week is it"});
  if (of_today) date = today(question.now());
  if (of_today ||
      question.is({"(what|which) (day [of the week]|weekday) (is|was|will|does|did) [it] {0} [be|fall on]",
                   "(weekday|day of the week) (of|for) {0}", "{0} [是] (星期|周|礼拜) 几"},
                  date)) {
    return question.answer(std::string(date.weekday(false)), "{} is a {}", "{} 是{}", date.str(),
                           date.weekday(question.chinese()));
  }
  if (question.asks() &&
      question.is({"{0} 's date", "what date (is|was) [it] {0}", "{0} [是] (几号|几月几号)"}, date))
    return question.answer(date.str(), "That is {1}, {0}", "{}，{}", date.str(),
                           date.weekday(question.chinese()));
  if (auto reply = leap_year(question)) return reply;
  if (auto reply = days_in(question)) return reply;
  if (auto reply = days_between(question)) return reply;
  return shifted(question);
}

}  // namespace foregone::fast_path
