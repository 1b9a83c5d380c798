// Bases 2 to 36: "255 in hex", "ff (base 16) to base 2", "二进制 1010 转十进制", "in base 8, what is 7 + 1".
#include <algorithm>

#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"

namespace foregone::fast_path {
namespace {

struct Base {
  int radix = 10;
  bool named = false;  ///< As "hex" is. A programmer who names it may expect a two's complement.
};

bool read(Cursor& in, Base& base) {
  base.named = true;
  base.radix = in.take("(binary|bin)")        ? 2
               : in.take("octal")             ? 8
               : in.take("(decimal|dec)")     ? 10
               : in.take("(hexadecimal|hex)") ? 16
                                              : 0;
  if (base.radix != 0) return true;
  // Base32 is an encoding of bytes.
  if (Cursor(in).take_literal("base32")) return false;
  base.named = !in.take("base [-]");
  base.radix = static_cast<int>(take_numeral(in).within(2, 36).value_or(0));
  return base.radix != 0 && (!base.named || in.take("进制 [数]"));
}

/// A whole number whose base may be told later.
struct Spelling {
  bool negative = false;
  std::string_view digits;
  int prefix_radix = 0;

  [[nodiscard]] Number in(int radix) const {
    const bool prefixed = prefix_radix == radix;
    const auto size = Number::parse(digits.substr(prefixed ? 2 : 0), radix);
    return negative ? 0 - size : size;
  }
};

bool read(Cursor& in, Spelling& spelling) {
  spelling.negative = in.take_literal("-");
  const auto start = in.at;
  while (is_digit(in.peek()) || is_letter(in.peek())) ++in.at;
  const auto digits = spelling.digits = in.text.substr(start, in.at - start);
  spelling.prefix_radix = digits.starts_with("0x")   ? 16
                          : digits.starts_with("0o") ? 8
                          : digits.starts_with("0b") ? 2
                                                     : 0;
  // In base 36 "this" is a number too, but hardly meant as one.
  return !digits.empty() && (Cursor(in).take("\\( base") || std::ranges::any_of(digits, is_digit) ||
                             std::ranges::all_of(digits, [](char c) { return c <= 'f'; }));
}

Reply converted(const Question& question, const Spelling& spelling, Base from, Base to) {
  const auto number = spelling.in(from.radix);
  if (!number || from.radix == to.radix || (spelling.negative && to.named && to.radix != 10))
    return std::nullopt;
  const auto digits = number.digits(to.radix);
  return question.answer(digits, "{} in base {} is {} in base {}", "{1} 进制的 {0} 是 {3} 进制的 {2}",
                         number.digits(from.radix), from.radix, digits, to.radix);
}

struct Sign {
  char symbol = 0;
};

bool read(Cursor& in, Sign& sign) {
  sign.symbol = in.peek();
  return in.take("(+|-|*)");
}

Reply sum_in_base(const Question& question) {
  Base base;
  Spelling left;
  Spelling right;
  Sign sign;
  if (!question.is({"in {0} [,] (what is|what's|calculate) {1} {2} {3}"}, base, left, sign, right))
    return std::nullopt;
  const auto a = left.in(base.radix);
  const auto b = right.in(base.radix);
  const auto value = sign.symbol == '+' ? a + b : sign.symbol == '-' ? a - b : a * b;
  if (!value) return std::nullopt;
  const auto digits = value.digits(base.radix);
  return Answer{digits, fmt::format("In base {}, {} {} {} = {}", base.radix, a.digits(base.radix),
                                    sign.symbol, b.digits(base.radix), digits)};
}

}  // namespace

Reply match_bases(const Question& question) {
  Spelling number;
  Base from;
  Base to;
  if (question.is({"[convert] [the] {1} [number|value] {0} (to|into|in|as) {2}", "[convert] {1} to {2} : {0}",
                   "[convert] {0} (\\( {1} \\)|[from|in] {1}) (to|into|in|as) {2}",
                   "[把|将] ({1} [的] {0}|{0} 从 {1}) (转换|转化|换算|转|化|换) [成|为|到] {2}",
                   "{1} [的] {0} (的|等于|是|用) {2} [表示] [多少]"},
                  number, from, to))
    return converted(question, number, from, to);
  if (question.is({"[convert] {0} (to|into|in|as) {1}", "(write|express) {0} (in|as) {1}",
                   "{1} [representation|value|form] (of|for) {0}",
                   "[把|将] {0} (转换|转化|换算|转|化|换) [成|为|到] {1}",
                   "{0} (的|用) {1} [[怎么|如何] 表示]", "{0} (是|等于) {1} [的] 多少"},
                  number, to)) {
    if (number.prefix_radix == 0 && number.digits.size() > 1 && number.digits.front() == '0')
      return std::nullopt;
    return converted(question, number, {number.prefix_radix != 0 ? number.prefix_radix : 10}, to);
  }
  return sum_in_base(question);
}

}  // namespace foregone::fast_path
