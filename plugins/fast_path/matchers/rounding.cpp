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

}  // namespace

Reply match_rounding(const Question& question) {
  Expression exact;
  Step step;
  if (!question.is({"round [off] {0} [off] to {1}", "{0} [,] [rounded|correct] to {1}",
                    "[把|将] {0} [,] 四舍五入 [,] (到|至|保留|精确到) {1}", "[把|将] {0} [,] 保留 {1}",
                    "[把|将] {0} [,] 精确到 {1}"},
                   exact, step) ||
      exact.percent)
    return std::nullopt;
  const auto value = exact.value ? exact.value.rounded(step.size) : rounded_root(exact, step.size);
  if (!value) return std::nullopt;
  const bool tie = (value - exact.value).abs() * 2 == step.size;
  return question.answer(value.str(), "{} rounded to the nearest {} is {}{}", "{} 四舍五入到 {} 是 {}",
                         exact.shown, step.size.str(), value.str(),
                         tie ? " (a half goes away from zero)" : "");
}

}  // namespace foregone::fast_path
