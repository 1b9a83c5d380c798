#include "expression.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>

#include "numerals.hpp"

namespace foregone::fast_path {
namespace {

constexpr int kDeepest = 32;
constexpr std::int64_t kLargestFactorial = 500;

Expression result(Number value, std::string shown) {
  return {.value = std::move(value), .shown = std::move(shown), .computed = true};
}

Expression joined(Number value, Expression left, std::string_view sign, const Expression& right) {
  return result(std::move(value), std::move(left.shown.append(sign).append(right.shown)));
}

Expression raised(const Expression& base, const Number& exponent, std::string_view shown_exponent) {
  auto power = result(base.value.pow(exponent), fmt::format("{}^{}", base.shown, shown_exponent));
  if (!power.value && base.value > 0 && exponent && !exponent.is_whole()) {
    power.index = exponent.denominator();
    power.radicand = base.value.pow(exponent * power.index);
  }
  return power;
}

Expression root(const Expression& of, const Number& index) {
  return raised(of, 1 / index, fmt::format("(1/{})", index.str()));
}

Expression factorial(const Expression& of) {
  const auto last = of.value.within(0, kLargestFactorial);
  Number product = 1;
  for (std::int64_t factor = 2; factor <= last.value_or(0); ++factor) product = product * factor;
  return result(last ? product : Number(), of.shown + '!');
}

/// Recursive descent. A part that cannot be read has no value, and so neither has the whole.
class Parser {
 public:
  explicit Parser(Cursor& in) : in_(in), start_(in.at) {}

  Expression sum() {
    auto left = product();
    while (left.value && !at_end()) {
      const bool plus = in_.take("(+|plus|加上|加)");
      if (!plus && !in_.take("(-|minus|take away|减去|减)")) break;
      const auto right = product();
      // "50 + 10%" is 55 on a calculator and 50.1 on paper.
      if (right.percent && !left.percent) return {};
      auto value = plus ? left.value + right.value : left.value - right.value;
      left = joined(std::move(value), std::move(left), plus ? " + " : " - ", right);
      left.percent = right.percent;
    }
    return left;
  }

 private:
  /// Saves trying every operator where plainly none stands.
  [[nodiscard]] bool at_end() const {
    const char next = in_.peek(in_.peek() == ' ' ? 1 : 0);
    return next == '\0' || next == ')' || next == ',' || next == 'i' || next == 'a';
  }

  Expression product() {
    auto left = signed_power();
    while (left.value && !at_end()) {
      // A bare 除 is left out: "3 除 6" is 2 in a schoolbook and 0.5 in speech.
      const bool times =
          in_.take("(*|x|times|multiplied by|乘以|乘上|乘)") || (left.percent && in_.take("of"));
      const bool over = !times && in_.take("(/|÷|divided by|over|除以)");
      if (!times && !over && !in_.take("(%|modulo|mod|模)")) break;
      const bool tight = in_.text[in_.at - 1] == '/' && in_.peek() != ' ';
      const auto right = signed_power();
      // In "6 ÷ 1/2" the slash binds first, which left-to-right reading gets wrong.
      if (over && !tight && in_.peek() == '/') return {};
      auto value = times ? left.value * right.value : left.value / right.value;
      if (!times && !over) {
        // Languages disagree on the sign of a remainder.
        if (!(left.value >= 0 && right.value > 0)) return {};
        value = left.value - value.floor() * right.value;
      }
      left = joined(std::move(value), std::move(left), times ? " × " : over ? " / " : " mod ", right);
    }
    return left;
  }

  Expression signed_power() {
    if (++depth_ > kDeepest) return {};
    in_.skip_space();
    const bool negative = !is_digit(in_.peek()) && in_.take("(-|minus|negative|负)");
    const bool in_words = negative && in_.text[in_.at - 1] != '-';
    const auto start = in_.at;
    auto operand = power();
    --depth_;
    if (!negative) return operand;
    // "-2^2" is -4 by convention, but "negative 2 squared" is either.
    if (operand.computed && in_.text[start] != '(' && (in_words || !in_.since(start).contains('^')))
      return {};
    return {.value = 0 - operand.value,
            .shown =
                operand.computed && in_.text[start] != '(' ? "-(" + operand.shown + ')' : '-' + operand.shown,
            .computed = operand.computed,
            .percent = operand.percent};
  }

  Expression power() {
    auto base = primary();
    if (!base.value || at_end() || at_plain_operator()) return base;
    if (take_percent_sign()) return percentage(base);
    if (in_.take("(^|**)")) {
      // Among bit patterns, ^ is exclusive or.
      if (in_.text.contains("0x") || in_.text.contains("0b")) return {};
      const auto exponent = signed_power();
      return raised(base, exponent.value, exponent.shown);
    }
    if (in_.take("(squared|²|的平方根|的算术平方根|的平方)")) {
      return in_.text.substr(0, in_.at).ends_with("根") ? root(base, 2) : raised(base, 2, "2");
    }
    if (in_.take("分之")) {
      // "1/2分之1" and "2^3分之1" have two readings.
      if (in_.text.find_first_of("/^") != std::string_view::npos) return {};
      const auto top = literal();
      return {.value = top.value / base.value, .shown = fmt::format("({}/{})", top.shown, base.shown)};
    }
    if (in_.take("的立方根")) return root(base, 3);
    if (in_.take("(cubed|³|的立方)")) return raised(base, 3, "3");
    if (in_.take("(factorial|的阶乘)") || take_factorial_sign()) return factorial(base);
    Number n;
    const std::array slots{Slot(&n)};
    if (in_.take("的 {0} 次方根", slots)) return root(base, n);
    if (in_.take("([raised] to the (power [of] {0}|{0} [st|nd|rd|th] power)|的 {0} 次 (方|幂))", slots)) {
      return raised(base, n, n.is_whole() ? n.str() : '(' + n.str() + ')');
    }
    if (Cursor(in_).take("的 (百分之|{0} %)", slots) && in_.take("的")) {
      const auto share = power();
      return share.percent ? joined(base.value * share.value, base, " × ", share) : Expression();
    }
    return base;
  }

  Expression primary() {
    in_.skip_space();
    if (in_.take_literal("(")) {
      auto inner = sum();
      inner.shown = '(' + inner.shown + ')';
      return in_.take_literal(")") ? inner : Expression();
    }
    if (!is_digit(in_.peek())) {
      if (in_.take("百分之")) return percentage(literal());
      if (in_.take("(sqrt|√|根号|[the] square root of)")) return root(argument(), 2);
      if (in_.take("(cbrt|[the] cube root of)")) return root(argument(), 3);
      if (in_.take("[the] square of")) return raised(argument(), 2, "2");
      if (in_.take("factorial of")) return factorial(argument());
    }
    auto after = in_;
    const auto index = is_digit(in_.peek()) ? take_numeral(after) : take_ordinal(after);
    if (index && is_letter(after.peek(after.peek() == ' ' ? 1 : 0)) && after.take("[nd|rd|th] root of")) {
      in_ = after;
      return root(argument(), index);
    }
    if (!index || !is_digit(in_.peek())) return literal();
    in_ = after;
    return {.value = index, .shown = index.str()};
  }

  /// What a function applies to. Without brackets nothing may follow: "root of 9 + 16" has two readings.
  Expression argument() {
    if (++depth_ > kDeepest) return {};
    in_.skip_space();
    const bool bracketed = in_.peek() == '(';
    auto operand = bracketed ? primary() : literal();
    --depth_;
    Number places;
    const bool followed =
        !at_end() &&
        !Cursor(in_).take(
            "(to (the nearest|{0} (decimal|decimals|dp|dps|places))|rounded|correct|保留|精确到)",
            std::array{Slot(&places)});
    return bracketed || !followed ? operand : Expression();
  }

  Expression literal() {
    auto value = take_numeral(in_);
    return {.value = value, .shown = value.str()};
  }

  static Expression percentage(const Expression& of) {
    return {.value = of.value / 100, .shown = of.shown + '%', .computed = of.computed, .percent = true};
  }

  [[nodiscard]] bool at_plain_operator() const {
    const std::size_t gap = in_.peek() == ' ' ? 1 : 0;
    const char next = in_.peek(gap);
    return next == '+' || next == '-' || next == '/' || (next == '*' && in_.peek(gap + 1) != '*');
  }

  /// Before a number, or before a sign that clings to one, `%` is a remainder.
  bool take_percent_sign() {
    auto after = in_;
    if (!after.take("(%|percent|per cent)")) return false;
    after.skip_space();
    if (is_digit(after.peek()) || after.peek() == '(' || (after.peek() == '-' && after.peek(1) != ' '))
      return false;
    return in_.take("(%|percent|per cent)");
  }

  /// At the very end of a longer sum it may be an exclamation, and "!=" is a comparison.
  bool take_factorial_sign() {
    if (in_.peek() != '!' || in_.peek(1) == '=') return false;
    return (in_.at + 1 < in_.cased.size() || std::ranges::all_of(in_.since(start_), is_digit)) &&
           in_.take_literal("!");
  }

  Cursor& in_;
  std::size_t start_;
  int depth_ = 0;
};

}  // namespace

bool read(Cursor& in, Expression& expression) {
  const auto start = in.at;
  expression = Parser(in).sum();
  expression.typed = in.since(start);
  return expression.value || expression.radicand;
}

}  // namespace foregone::fast_path
