// Arithmetic and percentages: "(2+3)*4 =", "subtract 2 from 9", "200 的 15% 是多少".
#include <algorithm>

#include "../grammar/expression.hpp"
#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"

namespace foregone::fast_path {
namespace {

Reply equation(std::string_view left, const Number& value) {
  if (!value) return std::nullopt;
  return Answer{value.str(), fmt::format("{} = {}", left, value.shown())};
}

Reply equation(const Number& a, std::string_view sign, const Number& b, const Number& value) {
  const auto operand = [](const Number& one) {
    return one.str().contains('/') ? '(' + one.str() + ')' : one.str();
  };
  return equation(fmt::format("{} {} {}", operand(a), sign, operand(b)), value);
}

/// "1920x1080" is a size even in a question.
bool is_a_resolution(std::string_view typed) {
  Number width;
  return Cursor{typed, typed}.take("{0} (x|X) (480|600|720|768|1080|1200|1440|2160)",
                                   std::array{Slot(&width)}, true) &&
         !typed.contains(' ') && width.within(640, 7680).value_or(1) % 16 == 0;
}

/// Whether it may rather be a date, a range, a size, a score or a phone number.
bool looks_like_a_label(std::string_view typed, bool wants_result) {
  constexpr std::array kIdioms{"24/7", "24x7", "9/11", "7/11", "7-11", "20/20", "50/50", "80/20"};
  if (std::ranges::find(kIdioms, typed) != kIdioms.end() || is_a_resolution(typed)) return true;
  const auto only = [&](std::string_view allowed) { return typed.find_first_not_of(allowed) == typed.npos; };
  const auto parts = 1 + std::ranges::count_if(typed, [](char c) { return c == '-' || c == '/'; });
  const bool chained = is_digit(typed.front()) && (only("0123456789-") || only("0123456789/"));
  if (chained && parts > 2) {
    const auto first = typed.find_first_of("-/");
    if (first == 4 || typed.size() - typed.find_last_of("-/") == 5 || typed.contains('/')) return true;
  }
  if (wants_result) return false;
  // A phone of that make, by its model number.
  if (typed.starts_with("一加") && is_digit(typed.back())) return true;
  if (!is_digit(typed.front())) return false;
  if (only("0123456789.,-%") || only("0123456789./ ") || only("0123456789.xX") || only("0123456789!"))
    return true;
  Number a;
  Number b;
  const std::array slots{Slot(&a), Slot(&b)};
  return (Cursor{typed, typed}.take("{0} - {1}", slots, true) && a.is_whole() && b.is_whole() && a < b) ||
         (Cursor{typed, typed}.take("{0} x {1}", slots, true) && a >= 100 && b >= 100);
}

/// "The difference between 401 and 403", or between 3.11 and 3.12, is not about subtraction.
bool may_be_a_name(const Number& number) {
  return number >= 0 && number.str().size() <= 5;
}

Reply in_words(const Question& question) {
  Number a;
  Number b;
  if (question.is({"add [together|up] {0} (and|to) {1} [together]", "put together {0} and {1}"}, a, b) ||
      (question.wants_result() && question.is({"{1} more than {0}"}, a, b)))
    return equation(a, "+", b, a + b);
  if (question.is({"subtract {1} from {0}", "take {1} [away] from {0}"}, a, b) ||
      (question.wants_result() && question.is({"{1} less than {0}"}, a, b)))
    return equation(a, "-", b, a - b);
  if (question.is({"multiply {0} (by|and|with) {1}"}, a, b)) return equation(a, "×", b, a * b);
  if (question.is({"divide {0} by {1}"}, a, b)) return equation(a, "/", b, a / b);
  if (question.wants_result() && question.is({"{0} of {1}"}, a, b) && a > 0 && a < 1)
    return equation(a, "×", b, a * b);
  const bool series = question.is({"sum of [all] [the] (numbers|integers) from {0} to {1}"}, a, b) ||
                      (question.wants_result() && question.is({"[从] {0} [一直] 加到 {1}"}, a, b));
  if (series && a.is_whole() && b.is_whole() && a >= 0 && a + 2 < b)
    return equation(fmt::format("{} + {} + … + {}", a.str(), (a + 1).str(), b.str()),
                    (a + b) * (b - a + 1) / 2);
  if (Number c; question.is({"{0} 的 {1} 分之 {2}"}, a, b, c)) return equation(a, "×", c / b, a * c / b);
  if (question.is({"half of {0}", "{0} 的一半"}, a)) return equation(a, "/", 2, a / 2);
  if (question.is({"distance between {0} and {1}", "{0} (和|与) {1} 相差 [多少]"}, a, b) ||
      (question.is({"difference between {0} and {1}"}, a, b) && !(may_be_a_name(a) && may_be_a_name(b))))
    return a < b ? equation(b, "-", a, b - a) : equation(a, "-", b, a - b);
  return std::nullopt;
}

Reply percentages(const Question& question) {
  Number a;
  Number b;
  if (question.is({"{0} is what (percent|percentage|%) of {1}", "what (percent|percentage|%) of {1} is {0}",
                   "{0} as a (percent|percentage) of {1}", "{0} (是|占) {1} 的百分之 (几|多少)"},
                  a, b)) {
    const auto share = a / b * 100;
    if (!share) return std::nullopt;
    return question.answer(share.str(), "{} is {}% of {}", "{0} 是 {2} 的 {1}%", a.str(), share.shown(),
                           b.str());
  }
  if (question.is({"(percent|percentage) change from {0} to {1}"}, a, b) && a > 0)
    return equation(fmt::format("The change from {} to {}, in percent", a.str(), b.str()), (b - a) / a * 100);
  if (!question.wants_result()) return std::nullopt;
  if (question.is({"{0} increased by {1} (%|percent)", "{0} 增加 {1} %"}, a, b))
    return equation(fmt::format("{} × (1 + {}%)", a.str(), b.str()), a + a * b / 100);
  if (question.is(
          {"{0} (decreased|reduced) by {1} (%|percent)", "{1} (%|percent) off [of] {0}", "{0} 减少 {1} %"}, a,
          b))
    return equation(fmt::format("{} × (1 - {}%)", a.str(), b.str()), a - a * b / 100);
  return std::nullopt;
}

}  // namespace

Reply match_arithmetic(const Question& question) {
  Expression expression;
  if (question.is({"{0}"}, expression)) {
    if (!expression.computed || question.may_want_meaning() ||
        looks_like_a_label(expression.typed, question.wants_result()))
      return std::nullopt;
    return equation(expression.shown, expression.value);
  }
  const auto reply = in_words(question);
  return reply ? reply : percentages(question);
}

}  // namespace foregone::fast_path
