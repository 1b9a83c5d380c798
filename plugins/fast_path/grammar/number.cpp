#include "number.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>

namespace foregone::fast_path {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::cpp_int_backend<>, mp::et_off>;

constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr unsigned kMostPlaces = 40;
constexpr std::int64_t kSixDigits = 100'000;

std::size_t bits(const Integer& whole) {
  return whole == 0 ? 0 : mp::msb(mp::abs(whole)) + 1;
}

/// How many decimal places a fraction with this denominator takes, if they end.
std::optional<unsigned> decimal_places(Integer bottom) {
  const auto twos = static_cast<unsigned>(mp::lsb(bottom));
  unsigned fives = 0;
  for (bottom >>= twos; bottom % 5 == 0; bottom /= 5) ++fives;
  return bottom == 1 ? std::optional(std::max(twos, fives)) : std::nullopt;
}

}  // namespace

/// In lowest terms, with a positive `bottom`.
struct Number::Value {
  Integer top;
  Integer bottom = 1;
};

Number::Number(std::int64_t whole) : value_(std::make_shared<Value>(Value{whole})) {}

Number::Number(Value value) {
  if (value.bottom == 0) return;
  if (value.bottom != 1) {
    const auto common = mp::gcd(value.top, value.bottom) * value.bottom.sign();
    value.top /= common;
    value.bottom /= common;
  }
  if (std::max(bits(value.top), bits(value.bottom)) <= kMaxBits)
    value_ = std::make_shared<Value>(std::move(value));
}

Number Number::parse(std::string_view digits, int base) {
  Value value;
  bool past_point = false;
  for (const char digit : digits) {
    if (digit == '.' && !std::exchange(past_point, true)) continue;
    const auto worth = kDigits.substr(0, base).find(digit);
    if (worth == std::string_view::npos) return {};
    value.top *= base;
    value.top += worth;
    if (past_point) value.bottom *= base;
  }
  return digits.empty() || digits == "." ? Number() : Number(std::move(value));
}

Number operator+(const Number& a, const Number& b) {
  if (!a || !b) return {};
  const auto& [x, y] = std::tie(*a.value_, *b.value_);
  return Number(Number::Value{x.top * y.bottom + y.top * x.bottom, x.bottom * y.bottom});
}

Number operator-(const Number& a, const Number& b) {
  if (!a || !b) return {};
  const auto& [x, y] = std::tie(*a.value_, *b.value_);
  return Number(Number::Value{x.top * y.bottom - y.top * x.bottom, x.bottom * y.bottom});
}

Number operator*(const Number& a, const Number& b) {
  if (!a || !b) return {};
  return Number(Number::Value{a.value_->top * b.value_->top, a.value_->bottom * b.value_->bottom});
}

Number operator/(const Number& a, const Number& b) {
  if (!a || !b) return {};
  return Number(Number::Value{a.value_->top * b.value_->bottom, a.value_->bottom * b.value_->top});
}

std::partial_ordering operator<=>(const Number& a, const Number& b) {
  if (!a || !b) return std::partial_ordering::unordered;
  return (a.value_->top * b.value_->bottom).compare(b.value_->top * a.value_->bottom) <=> 0;
}

Number gcd(const Number& a, const Number& b) {
  if (!a.is_whole() || !b.is_whole()) return {};
  return Number(Number::Value{mp::gcd(a.value_->top, b.value_->top)});
}

Number Number::pow(const Number& exponent) const {
  if (!value_ || !exponent || (value_->top == 0 && exponent.value_->top == 0)) return {};
  if (!exponent.is_whole()) {
    const auto index = exponent.denominator();
    const auto root = (*this * denominator()).floor_root(index) / denominator().floor_root(index);
    return root.pow(index) == *this ? root.pow(exponent * index) : Number();
  }
  const auto times = exponent.abs().within(0, kMaxBits);
  if (!times || (std::max(bits(value_->top), bits(value_->bottom)) - 1) * *times > kMaxBits) return {};
  Value power{mp::pow(value_->top, *times), mp::pow(value_->bottom, *times)};
  if (exponent.value_->top < 0) std::swap(power.top, power.bottom);
  return Number(std::move(power));
}

Number Number::floor_root(const Number& index) const {
  const auto degree = index.within(1, kMaxBits);
  if (!degree || !value_ || value_->top < 0) return {};
  const auto whole = value_->top / value_->bottom;
  Integer root;
  for (auto bit = bits(whole) / *degree + 1; bit-- > 0;) {
    mp::bit_set(root, bit);
    if (mp::pow(root, *degree) > whole) mp::bit_unset(root, bit);
  }
  return Number(Value{root});
}

Number Number::floor() const {
  if (!value_ || is_whole()) return *this;
  return Number(Value{value_->top / value_->bottom - (value_->top < 0 ? 1 : 0)});
}

Number Number::abs() const {
  return value_ && value_->top < 0 ? 0 - *this : *this;
}

Number Number::rounded(const Number& step) const {
  const auto size = ((abs() / step * 2 + 1) / 2).floor() * step;
  return *this < 0 ? 0 - size : size;
}

Number Number::denominator() const {
  return value_ ? Number(Value{value_->bottom}) : Number();
}

bool Number::is_whole() const {
  return value_ && value_->bottom == 1;
}

std::optional<std::int64_t> Number::within(std::int64_t least, std::int64_t most) const {
  if (!is_whole() || value_->top < least || value_->top > most) return std::nullopt;
  return value_->top.convert_to<std::int64_t>();
}

std::string Number::str() const {
  if (!value_) return "";
  if (is_whole()) return value_->top.str();
  const auto places = decimal_places(value_->bottom);
  if (!places || *places > kMostPlaces) return value_->top.str() + '/' + value_->bottom.str();
  auto text = (mp::abs(value_->top) * mp::pow(Integer(10), *places) / value_->bottom).str();
  if (text.size() <= *places) text.insert(0, *places + 1 - text.size(), '0');
  text.insert(text.size() - *places, ".");
  return value_->top < 0 ? '-' + text : text;
}

std::string Number::approximation() const {
  if (is_whole() || !str().contains('/')) return "";
  // Six significant digits, and at least two places.
  Integer scale = 100;
  while (mp::abs(value_->top) * scale < value_->bottom * kSixDigits) scale *= 10;
  const auto near = rounded(Number(Value{1, scale})).str();
  return near.contains('/') ? "" : near;
}

std::string Number::shown() const {
  const auto near = approximation();
  return near.empty() ? str() : str() + " ≈ " + near;
}

std::string Number::digits(int base) const {
  std::string text;
  for (auto rest = mp::abs(value_->top); rest != 0 || text.empty(); rest /= base) {
    text += kDigits[mp::integer_modulus(rest, base)];
  }
  if (value_->top < 0) text += '-';
  std::ranges::reverse(text);
  return text;
}

}  // namespace foregone::fast_path
