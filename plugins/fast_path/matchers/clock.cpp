// The present date and time, and arithmetic on times of day.
#include "../grammar/calendar.hpp"
#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"

namespace foregone::fast_path {
namespace {

constexpr std::int64_t kDay = 24 * 60;

struct TimeOfDay {
  std::int64_t minutes = 0;
  bool twelve_hour = false;
  bool certain = false;  ///< "2:30" may be in the night or in the afternoon.

  [[nodiscard]] std::string str() const {
    const auto hour = minutes / 60;
    if (!twelve_hour) return fmt::format("{:02}:{:02}", hour, minutes % 60);
    return fmt::format("{}:{:02} {}", (hour + 11) % 12 + 1, minutes % 60, hour < 12 ? "AM" : "PM");
  }
};

bool read(Cursor& in, TimeOfDay& time) {
  const bool padded = in.peek() == '0';
  Digits hour{1, 2};
  Digits minute{2, 2};
  const bool has_minutes = in.take("{0} : {1}", std::array{Slot(&hour), Slot(&minute)});
  if (!has_minutes && !read(in, hour)) return false;
  const bool afternoon = in.take("pm");
  time.twelve_hour = afternoon || in.take("am");
  time.certain = time.twelve_hour || padded || hour.value > 12;
  if (time.twelve_hour ? hour.value < 1 || hour.value > 12 : !has_minutes || hour.value > 23) return false;
  if (time.twelve_hour) hour.value = hour.value % 12 + (afternoon ? 12 : 0);
  time.minutes = hour.value * 60 + (has_minutes ? minute.value : 0);
  return minute.value < 60;
}

struct Minutes {
  std::int64_t count = 0;
};

bool read(Cursor& in, Minutes& minutes) {
  const auto amount = take_numeral(in);
  const int each = in.take("(minutes|minute|mins|min|分钟)") ? 1 : in.take("(hours|hour|[个] 小时)") ? 60 : 0;
  minutes.count = (amount * each).within(1, 1'000'000).value_or(0);
  return minutes.count != 0;
}

Reply present(const Question& question) {
  const bool wants_time =
      question.says({"what time is it [now|right now]",
                     "(what is|what's|whats|tell me) the [current|local] time [now|right now]",
                     "[what is|what's] [the] current (date and time|time)", "现在 [是] 几点 [钟|几分] [了]",
                     "(现在|当前) [的|是什么] 时间"});
  if (!wants_time &&
      !question.says(
          {"what (date|day) is it [today]", "(what is|what's|whats|tell me) the [current] date [today]",
           "[what is|what's|whats] (today's|todays) date", "(what is|what's) today", "current date",
           "今天 [是] (几号|几月几号|几月几日|多少号|什么日期)", "(今天|当前) [的] 日期"}))
    return std::nullopt;
  const auto date = today(question.now());
  const auto weekday = date.weekday(question.chinese());
  if (!wants_time)
    return question.answer(date.str(), "Today is {1}, {0}", "今天是 {}，{}", date.str(), weekday);
  const auto local = local_time(question.now());
  std::array<char, 16> offset{};
  (void)std::strftime(offset.data(), offset.size(), "%z", &local);
  const auto time = fmt::format("{:02}:{:02}:{:02}", local.tm_hour, local.tm_min, local.tm_sec);
  return question.answer(fmt::format("{}T{}{}", date.str(), time, offset.data()),
                         "It is {} (UTC{}) on {}, {}", "现在是 {3} {2} {0}（UTC{1}）", time, offset.data(),
                         weekday, date.str());
}

}  // namespace

Reply match_clock(const Question& question) {
  TimeOfDay from;
  TimeOfDay to;
  if (question.is({"how many minutes [are there|are|is it] (between {0} and|from {0} (to|until)) {1}",
                   "[从] {0} 到 {1} [之间] [有|是|相差] 多少分钟"},
                  from, to)) {
    const bool overnight = to.minutes < from.minutes;
    if (from.twelve_hour != to.twelve_hour || (overnight && !to.certain)) return std::nullopt;
    const auto minutes = to.minutes - from.minutes + (overnight ? kDay : 0);
    return question.answer(std::to_string(minutes),
                           overnight ? "From {} to {} the next day is {} min" : "From {} to {} is {} min",
                           overnight ? "从 {} 到次日 {} 是 {} 分钟" : "从 {} 到 {} 是 {} 分钟", from.str(),
                           to.str(), minutes);
  }
  Minutes span;
  const bool later = question.is({"[what time is] {0} after {1}", "{1} [的] {0} [之] 后是几点"}, span, from);
  if (!later && !question.is({"[what time is] {0} before {1}", "{1} [的] {0} [之] 前是几点"}, span, from))
    return present(question);
  to = from;
  to.minutes = ((from.minutes + (later ? span.count : -span.count)) % kDay + kDay) % kDay;
  return question.answer(to.str(), later ? "{} min after {} is {}" : "{} min before {} is {}",
                         later ? "{1} 之后 {0} 分钟是 {2}" : "{1} 之前 {0} 分钟是 {2}", span.count,
                         from.str(), to.str());
}

}  // namespace foregone::fast_path
