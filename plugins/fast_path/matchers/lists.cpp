// Sum, product, mean, median, minimum, maximum and order of a list of numbers.
#include <algorithm>
#include <numeric>

#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"

namespace foregone::fast_path {
namespace {

using Numbers = std::vector<Number>;

bool before(const Number& a, const Number& b) {
  return a < b;
}

Number sum(Numbers items) {
  return std::accumulate(items.begin(), items.end(), Number(0));
}

Number product(Numbers items) {
  return std::accumulate(items.begin(), items.end(), Number(1), std::multiplies());
}

Number mean(Numbers items) {
  return sum(items) / std::ssize(items);
}

Number median(Numbers items) {
  std::ranges::sort(items, before);
  return (items[(items.size() - 1) / 2] + items[items.size() / 2]) / 2;
}

struct Statistic {
  std::string_view english;
  std::string_view chinese;
  std::string_view words;
  Number (*of)(Numbers) = nullptr;
};

bool read(Cursor& in, Statistic& statistic) {
  static constexpr auto kStatistics = std::to_array<Statistic>({
      {"sum", "和", "(sum|total|add up|总和|和)", sum},
      {"product", "积", "(product|乘积|积)", product},
      {"mean", "平均数", "([arithmetic] mean|average|avg|平均数|平均值|均值)", mean},
      {"median", "中位数", "(median|中位数)", median},
      {"minimum", "最小值", "(minimum|min|smallest|lowest|最小值|最小数|最小 [的 [数]])",
       [](Numbers items) { return std::ranges::min(items, before); }},
      {"maximum", "最大值", "(maximum|max|largest|biggest|greatest|highest|最大值|最大数|最大 [的 [数]])",
       [](Numbers items) { return std::ranges::max(items, before); }},
  });
  for (const auto& one : kStatistics) {
    statistic = one;
    if (in.take(one.words)) return true;
  }
  return false;
}

struct Direction {
  bool descending = false;
};

bool read(Cursor& in, Direction& direction) {
  direction.descending = in.take(
      "([in] (descending|decreasing|reverse) [order]|[from] (largest|biggest|highest|greatest|high) to "
      "(smallest|lowest|least|low)|(从|由) 大到小|降序)");
  return direction.descending ||
         in.take(
             "([in] (ascending|increasing) [order]|[from] (smallest|lowest|least|low) to "
             "(largest|biggest|highest|greatest|high)|(从|由) 小到大|升序)");
}

Reply sorted(const Question& question) {
  List list;
  Direction direction;
  if (!question.is({"sort [these|the] [following] [numbers|list] [:] {0}", "排序 [:] {0}",
                    "[把|将|对|给] {0} [进行] 排序"},
                   list) &&
      !question.is(
          {"(sort|put|order|arrange) [these|the] [following] [numbers|list] ([:] {0} [,] {1}|{1} [:] {0})",
           "[把|将|对|给] {0} [进行] [按照|按] {1} [的顺序] [进行] 排 (序|列)",
           "[按] {1} 排 (序|列) [:] {0}"},
          list, direction))
    return std::nullopt;
  std::ranges::sort(list.items, before);
  if (direction.descending) std::ranges::reverse(list.items);
  return question.answer(list.str(),
                         direction.descending ? "In descending order: {}" : "In ascending order: {}",
                         direction.descending ? "从大到小：{}" : "从小到大：{}", list.str());
}

}  // namespace

Reply match_lists(const Question& question) {
  Statistic statistic;
  List list;
  // A bare "max 3, 5" may set a limit.
  const bool called = question.is(
      {"(sum|add up|average) [:] {0}", "(平均数|平均值|中位数) : {0}", "(min|max|mean|median) \\( {0} \\)"},
      list);
  if (!question.is(
          {"{0} [value|number] (of|in|among) [(the|these) [following] (numbers|values|list)] [:] {1}",
           "{1} (的|中的|中|之|求) {0} [是哪个]", "which [one|number] is [the] {0} (:|of|among) {1}",
           "{1} [中] [,] 哪个 [数] {0}"},
          statistic, list) &&
      !(called && question.is({"{0} [:] {1}"}, statistic, list)))
    return sorted(question);
  const auto value = statistic.of(list.items);
  if (!value) return std::nullopt;
  return question.answer(value.str(), "The {0} of {2} is {3}", "{2} 的{1}是 {3}", statistic.english,
                         statistic.chinese, list.str(), value.shown());
}

}  // namespace foregone::fast_path
