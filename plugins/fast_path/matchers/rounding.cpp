// "Round 2.675 to 2 decimal places", "the cube root of 30 to the nearest integer", "3.14159 保留两位小数".
#include "../grammar/expression.hpp"
#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"

namespace foregone::fast_path {
namespace {

constexpr std::int64_t kMostPlaces = 30;

/// What the result is to be a multiple of.
struct Step {
  Number size;
};

bool read(Cursor& in, Step& step) {
  Number n;
  const std::array slots{Slot(&n)};
  if (in.take("({0} (decimal (places|place)|decimals|dps|dp|d.p|places|位小数)|小数点后 {0} 位)", slots)) {
    step.size = n.within(0, kMostPlaces) ? Number(10).pow(0 - n) : Number();
  } else if (in.take("([the] nearest (integer|whole number)|an integer|a whole number|整数|个位)")) {
    step.size = 1;
  } else if (in.take("[the] nearest")) {
    step.size = in.take("hundred")    ? 100
                : in.take("thousand") ? 1000
                : in.take("million")  ? 1'000'000
                                      : 1 / take_ordinal(in);
    if (!step.size) step.size = take_numeral(in);
  } else {
    step.size = in.take("十位")   ? 10
                : in.take("百位") ? 100
                : in.take("千位") ? 1000
                : in.take("万位") ? 10'000
                                  : Number();
  }
  return step.size > 0;
}

/// Counts the half steps under the root, so no digit is ever estimated.
Number rounded_root(const Expression& root, const Number& step) {
  const auto halves = (root.radicand * (2 / step).pow(root.index)).floor_root(root.index);
  return ((halves + 1) / 2).floor() * step;
}

/// Up and down are clear only for a number above zero.
Reply directed(const Question& question) {
  Number number;
  const bool down =
      question.is({"floor of {0}", "round (down {0}|{0} down)", "[把|将] {0} 向下取整"}, number);
  if (!down &&
      !question.is({"(ceiling|ceil) of {0}", "round (up {0}|{0} up)", "[把|将] {0} 向上取整"}, number))
    return std::nullopt;
  if (number < 0 || number.is_whole()) return std::nullopt;
  const auto value = (number.floor() + (down ? 0 : 1)).str();
  return question.answer(value, down ? "{} rounded down is {}" : "{} rounded up is {}",
                         down ? "{} 向下取整是 {}" : "{} 向上取整是 {}", number.str(), value);
}

/// The step that leaves `figures` significant figures of `number`.
Number step_for_figures(const Number& number, const Number& figures) {
  if (!(number.abs() > 0) || !figures.within(1, kMostPlaces)) return {};
  Number leading = 1;
  while (leading <= number.abs()) leading = leading * 10;
  while (leading / 10 > number.abs()) leading = leading / 10;
  return leading / Number(10).pow(figures);
}

bool asks_to_round(const Question& question, Expression& exact, Step& step) {
  if (question.is({"round [off] {0} [off] to {1}", "{0} [,] (rounded|correct) to {1}",
                   "[把|将] {0} [,] 四舍五入 [,] (到|至|保留|精确到) {1}", "[把|将] {0} [,] 保留 {1}",
                   "[把|将] {0} [,] 精确到 {1}"},
                  exact, step))
    return true;
  // "2 to 3 decimal places" is a range.
  if (question.is({"{0} [,] to {1}"}, exact, step))
    return exact.computed || !exact.value.within(0, step.size < 1 ? kMostPlaces : 0);
  if (Number figures;
      question.is({"[round] {0} [rounded] to {1} (significant (figures|figure|digits)|sig figs)",
                   "[把|将] {0} [,] 保留 {1} 位有效数字"},
                  exact, figures)) {
    step.size = step_for_figures(exact.value, figures);
    return exact.value > figures || !exact.value.is_whole();
  }
  // "Round 2" is a turn, and round(2.5) is whatever its language says.
  step.size = 1;
  return question.is({"round {0}", "[把|将] {0} 四舍五入 [取整]"}, exact) && !exact.computed &&
         !exact.value.is_whole() && !exact.typed.starts_with('(');
}

}  // namespace

Reply match_rounding(const Question& question) {
  Expression exact;
  Step step;
  if (!asks_to_round(question, exact, step) || exact.percent) return directed(question);
  const auto value = exact.value ? exact.value.rounded(step.size) : rounded_root(exact, step.size);
  if (!value) return std::nullopt;
  const bool tie = (value - exact.value).abs() * 2 == step.size;
  return question.answer(value.str(), "{} rounded to the nearest {} is {}{}", "{} 四舍五入到 {} 是 {}",
                         exact.shown, step.size.str(), value.str(),
                         tie ? " (a half goes away from zero)" : "");
}

}  // namespace foregone::fast_path
