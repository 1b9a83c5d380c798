// "Which is bigger: 9.11 or 9.9?", "Is 3/4 at least 0.7?", "9.11 和 9.9 哪个大".
#include "../grammar/expression.hpp"
#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"

namespace foregone::fast_path {
namespace {

/// The orderings under which a claim holds.
struct Relation {
  std::string_view words;
  bool less = false;
  bool equal = false;
  bool greater = false;
};

bool read(Cursor& in, Relation& relation) {
  constexpr auto kRelations = std::to_array<Relation>({
      {"(<=|at most [as (big|large|great) as]|(less|smaller) than or equal to|no (more|greater) "
       "than|小于等于|不大于)",
       true, true, false},
      {"(>=|at least [as (big|large|great) as]|(greater|bigger|larger|more) than or equal to|no less "
       "than|大于等于|不小于)",
       false, true, true},
      {"(!=|(not equal|unequal) to|不等于)", true, false, true},
      {"(<|(less|smaller|lower) than|小于)", true, false, false},
      {"(>|(greater|bigger|larger|more|higher) than|大于)", false, false, true},
      {"(==|=|equal [to]|等于)", false, true, false},
  });
  for (const auto& one : kRelations) {
    relation = one;
    if (in.take(one.words)) return true;
  }
  return false;
}

std::string ordered(const Expression& a, const Expression& b) {
  return fmt::format("{} {} {}", a.shown, a.value < b.value ? '<' : a.value > b.value ? '>' : '=', b.shown);
}

Reply verdict(const Question& question, const Expression& a, const Relation& claim, const Expression& b) {
  if (!a.value || !b.value) return std::nullopt;
  if (a.value < b.value ? claim.less : a.value > b.value ? claim.greater : claim.equal)
    return question.answer("true", "Yes: {}", "是：{}", ordered(a, b));
  return question.answer("false", "No: {}", "不是：{}", ordered(a, b));
}

Reply compared(const Question& question) {
  Expression a;
  Expression b;
  const bool larger =
      question.is({"[which [one|number] (is|'s)] (bigger|greater|larger) [:|,|?] {0} [,] or {1}",
                   "{0} (and|or|vs) {1} [,|:|?] which [one|number] is (bigger|greater|larger)",
                   "{0} (和|与|跟|,) {1} [,] (哪个|哪一个|谁) [数字|数] [更|比较] 大 [一些]"},
                  a, b);
  if (larger || question.is({"(which [one|number] (is|'s) (smaller|less)|smaller) [:|,|?] {0} [,] or {1}",
                             "{0} (and|or|vs) {1} [,|:|?] which [one|number] is smaller",
                             "{0} (和|与|跟|,) {1} [,] (哪个|哪一个|谁) [数字|数] [更|比较] 小 [一些]"},
                            a, b)) {
    if (!a.value || !b.value) return std::nullopt;
    if (a.value == b.value) return question.answer("equal", "Neither: {}", "一样大：{}", ordered(a, b));
    if ((a.value > b.value) != larger) std::swap(a, b);
    return question.answer(a.value.str(), larger ? "{} is greater: {}" : "{} is smaller: {}",
                           larger ? "{} 更大：{}" : "{} 更小：{}", a.shown, ordered(a, b));
  }
  if (question.is({"compare the numbers {0} (and|with|to) {1}", "比较 {0} (和|与) {1} 的大小"}, a, b) &&
      a.value && b.value)
    return Answer{a.value < b.value ? "<" : a.value > b.value ? ">" : "=", ordered(a, b)};
  Relation claim;
  if (question.is({"is {0} {1} {2}", "does {0} {1} {2}", "{0} 是否 {1} {2}"}, a, claim, b) ||
      (question.asks() && question.chinese() && question.is({"{0} {1} {2}"}, a, claim, b)))
    return verdict(question, a, claim, b);
  if (question.is(
          {"are {0} and {1} equal", "do {0} and {1} have the same value", "{0} (和|与) {1} [是否] 相等"}, a,
          b))
    return verdict(question, a, {.equal = true}, b);
  if (question.is(
          {"are {0} and {1} (unequal|not equal|non-equal|nonequal)", "do {0} and {1} have different values"},
          a, b))
    return verdict(question, a, {.less = true, .greater = true}, b);
  if (question.asks() && question.is({"{0} 比 {1} 大"}, a, b))
    return verdict(question, a, {.greater = true}, b);
  if (question.asks() && question.is({"{0} 比 {1} 小"}, a, b)) return verdict(question, a, {.less = true}, b);
  return std::nullopt;
}

}  // namespace

Reply match_comparison(const Question& question) {
  auto reply = compared(question);
  return reply && may_be_versions(question.text()) ? std::nullopt : reply;
}

}  // namespace foregone::fast_path
