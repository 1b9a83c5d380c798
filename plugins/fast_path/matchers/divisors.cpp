// Greatest common divisor, least common multiple, remainder and divisibility.
#include <algorithm>

#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"

namespace foregone::fast_path {
namespace {

Number lcm(const Number& a, const Number& b) {
  return a / gcd(a, b) * b;
}

Reply folded(std::string_view name, const List& list, Number (*step)(const Number&, const Number&)) {
  if (!std::ranges::all_of(list.items, [](const Number& item) { return item.is_whole() && item > 0; }))
    return std::nullopt;
  auto value = list.items.front();
  for (const auto& item : list.items) value = step(value, item);
  if (!value) return std::nullopt;
  return Answer{value.str(), fmt::format("{}({}) = {}", name, list.str(), value.str())};
}

Reply division(const Question& question) {
  Number a;
  Number b;
  const auto usable = [&] { return a.is_whole() && b.is_whole() && a >= 0 && b > 0; };
  const auto remainder = [&] { return a - (a / b).floor() * b; };
  if (question.is({"remainder (when|of) {0} ([is] divided by|/|÷) {1}", "{0} 除以 {1} [的] 余数",
                   "{0} 除以 {1} 余 (几|多少)", "{0} 对 {1} 取 (余|模)"},
                  a, b) &&
      usable()) {
    return question.answer(remainder().str(), "{} divided by {} leaves a remainder of {}",
                           "{} 除以 {} 的余数是 {}", a.str(), b.str(), remainder().str());
  }
  if (question.is({"is {0} [an] (even|odd) [number]"}, a) && a.is_whole()) {
    const bool even = (a / 2).is_whole();
    const bool yes = even == question.is({"is {0} [an] even [number]"}, a);
    return Answer{yes ? "true" : "false",
                  fmt::format("{}: {} is {}", yes ? "Yes" : "No", a.str(), even ? "even" : "odd")};
  }
  if (question.is({"is {0} (divisible by|a multiple of) {1}", "is {1} a (factor|divisor) of {0}",
                   "does {1} divide {0}", "{0} (能否|能不能|是否能|能) 被 {1} 整除"},
                  a, b) &&
      usable()) {
    if (remainder() == 0)
      return question.answer("true", "Yes: {} is divisible by {}", "能：{} 能被 {} 整除", a.str(), b.str());
    return question.answer("false", "No: {} divided by {} leaves {}", "不能：{} 除以 {} 余 {}", a.str(),
                           b.str(), remainder().str());
  }
  return std::nullopt;
}

}  // namespace

Reply match_divisors(const Question& question) {
  List list;
  if (question.is({"(gcd|gcf|hcf|(greatest|highest|largest) common (divisor|factor)) [of] {0}",
                   "{0} 的最大公 (约|因) 数"},
                  list))
    return folded("gcd", list, [](const Number& a, const Number& b) { return gcd(a, b); });
  if (question.is({"(lcm|(least|lowest|smallest) common multiple) [of] {0}", "{0} 的最小公倍数"}, list))
    return folded("lcm", list, lcm);
  if (question.is({"[least|lowest|smallest] common denominator of {0}", "{0} 的最小公分母"}, list)) {
    if (std::ranges::any_of(list.items, &Number::is_whole)) return std::nullopt;
    List denominators;
    for (const auto& item : list.items) denominators.items.push_back(item.denominator());
    const auto common = folded("lcm", denominators, lcm);
    if (!common) return std::nullopt;
    return question.answer(common->value, "In lowest terms, {} have the least common denominator {}",
                           "约分后，{} 的最小公分母是 {}", list.str(), common->value);
  }
  return division(question);
}

}  // namespace foregone::fast_path
