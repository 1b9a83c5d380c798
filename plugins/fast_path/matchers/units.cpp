// Unit conversion: "5 miles in km", "how many seconds are in a week", "-40 摄氏度等于多少华氏度".
#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"
#include "../grammar/unit.hpp"

namespace foregone::fast_path {
namespace {

/// "2.5", "a", "3/4 of a", "seven halves of a", "half an", "半".
struct Amount {
  Number value;
};

bool read(Cursor& in, Amount& amount) {
  auto after = in;
  if (read(after, amount.value)) {
    in = after;
  } else if (in.take("(an|a)")) {
    amount.value = 1;
  } else {
    amount.value = Number(1) / 2;
    return in.take("(half [of] (an|a)|半 [个])");
  }
  if (in.peek() == ' ') {
    if (const auto parts = take_ordinal(in)) {
      amount.value = amount.value / parts;
      return in.take("of (an|a)");
    }
  }
  if (in.take("个半")) amount.value = amount.value + Number(1) / 2;
  in.take("[of (an|a)|个]");
  return true;
}

/// An amount of a unit, perhaps with a smaller part: "5 km", "5 feet 11 inches".
struct Quantity {
  Amount amount;
  Unit unit;
  std::string shown;
};

bool read(Cursor& in, Quantity& quantity) {
  auto& [amount, unit, shown] = quantity;
  if (!in.take("{0} {1}", std::array{Slot(&amount), Slot(&unit)})) return false;
  shown = unit.counting(amount.value);
  auto after = in;
  Number rest;
  Unit smaller;
  const bool adds_up = unit.dimension == Dimension::length || unit.dimension == Dimension::mass ||
                       unit.dimension == Dimension::time;
  if (adds_up && after.take("[and] {0} {1}", std::array{Slot(&rest), Slot(&smaller)}) &&
      smaller.dimension == unit.dimension && amount.value > 0 && rest > 0 && smaller.size() < unit.size()) {
    in = after;
    amount.value = amount.value + rest * smaller.size() / unit.size();
    shown += ' ' + smaller.counting(rest);
  }
  return true;
}

/// "2024年有几个月" is about one year, and "1.0f in C" about a language.
bool means_something_else(const Question& question, const Number& amount, const Unit& from) {
  const auto text = question.text();
  constexpr std::string_view kFloat = "f in c";
  return (question.chinese() && from.name == "years" && amount >= 1000) ||
         (text.ends_with(kFloat) && text.size() > kFloat.size() &&
          is_digit(text[text.size() - kFloat.size() - 1]));
}

}  // namespace

Reply match_units(const Question& question) {
  Quantity quantity;
  const auto& [amount, from, shown] = quantity;
  Unit to;
  if (!question.is(
          {"[convert|how (long|far|big|heavy) is] {0} (in|to|into|as|->|= ?|is how many|equals how many) {1}",
           "how many {1} ([are there|are|is] in|is|are|make) {0}",
           "[把|将] {0} (换算|转换|转化|转|换|化) [成|为|到] [是] [多少] {1}",
           "{0} [等于|是|有|合|=] (多少|几) [个] {1}"},
          quantity, to) ||
      from.dimension != to.dimension || from.name == to.name ||
      means_something_else(question, amount.value, from))
    return std::nullopt;
  const auto base = (amount.value + from.zero()) * from.size();
  const auto value = base / to.size() - to.zero();
  if (!value || base < 0) return std::nullopt;
  const auto near = value.approximation();
  auto text = near.empty() ? fmt::format("{} = {}", shown, to.counting(value))
                           : fmt::format("{} ≈ {} {} (= {})", shown, near, to.name, value.str());
  const auto binary =
      from.dimension == Dimension::data ? amount.value * from.size_in_1024s() / to.size_in_1024s() : value;
  if (binary != value) {
    text += question
                .answer("", " (a kB being 1000 bytes; counted in 1024s it is {})",
                        "（按 1 kB = 1000 字节；按 1024 计则是 {}）", binary.shown())
                .text;
  }
  return Answer{value.str(), std::move(text)};
}

}  // namespace foregone::fast_path
