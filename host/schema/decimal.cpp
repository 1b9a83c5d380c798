#include "host/schema/decimal.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "host/schema/budget.hpp"

namespace foregone::schema {
namespace {

constexpr std::size_t kMaxDivisorDigits = 18;
/// A divisor of 18 digits has fewer than this many factors 2 or 5, so further zeros change nothing.
constexpr std::int64_t kDecisiveZeros = 64;

std::int32_t exponent_of(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int32_t exponent = 0;
  if (std::from_chars(text.begin(), text.end(), exponent).ec != std::errc()) {
    throw CannotCheck("the exponent of a number is too large");
  }
  return exponent;
}

}  // namespace

Decimal::Decimal(std::string_view text) {
  const auto mark = text.find_first_of("eE");
  const auto mantissa = text.substr(0, mark);
  for (const char next : mantissa) {
    if (next > '0' || (next == '0' && !digits_.empty())) digits_ += next;
  }
  if (digits_.empty()) return;
  sign_ = text.starts_with('-') ? -1 : 1;
  if (mark != std::string_view::npos) exponent_ = exponent_of(text.substr(mark + 1));
  if (const auto point = mantissa.find('.'); point != std::string_view::npos) {
    exponent_ -= std::ssize(mantissa.substr(point + 1));
  }
  for (; digits_.back() == '0'; ++exponent_) digits_.pop_back();
}

bool Decimal::is_multiple_of(const Decimal& divisor) const {
  if (sign_ == 0) return true;
  if (exponent_ < divisor.exponent_) return false;
  if (divisor.digits_.size() > kMaxDivisorDigits) throw CannotCheck("multipleOf has too many digits");
  const std::uint64_t modulus = std::stoull(divisor.digits_);
  const std::string zeros(std::min(exponent_ - divisor.exponent_, kDecisiveZeros), '0');
  std::uint64_t rest = 0;
  for (const char digit : digits_ + zeros) rest = (rest * 10 + (digit - '0')) % modulus;
  return rest == 0;
}

std::strong_ordering Decimal::operator<=>(const Decimal& other) const {
  if (sign_ != other.sign_) return sign_ <=> other.sign_;
  const auto magnitude = [](const Decimal& number) {
    return std::tuple(std::ssize(number.digits_) + number.exponent_, std::string_view(number.digits_));
  };
  return sign_ < 0 ? magnitude(other) <=> magnitude(*this) : magnitude(*this) <=> magnitude(other);
}

}  // namespace foregone::schema
