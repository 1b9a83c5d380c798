#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace foregone::fast_path {

/// An exact rational number, or none. Whatever is undefined, irrational or over `kMaxBits` gives none, and
/// so does every operation on none: check once, at the end.
class Number {
 public:
  static constexpr std::size_t kMaxBits = 4096;

  Number() = default;
  Number(std::int64_t whole);
  /// Lower-case digits with at most one point, and no sign.
  static Number parse(std::string_view digits, int base = 10);

  explicit operator bool() const { return value_ != nullptr; }
  friend Number operator+(const Number& a, const Number& b);
  friend Number operator-(const Number& a, const Number& b);
  friend Number operator*(const Number& a, const Number& b);
  friend Number operator/(const Number& a, const Number& b);
  friend std::partial_ordering operator<=>(const Number& a, const Number& b);
  friend bool operator==(const Number& a, const Number& b) { return std::is_eq(a <=> b); }
  /// Of whole numbers.
  friend Number gcd(const Number& a, const Number& b);

  [[nodiscard]] Number pow(const Number& exponent) const;
  /// The greatest whole number whose `index`th power is at most this one, which is not negative.
  [[nodiscard]] Number floor_root(const Number& index) const;
  [[nodiscard]] Number floor() const;
  [[nodiscard]] Number abs() const;
  /// The nearest multiple of `step`; a half goes away from zero.
  [[nodiscard]] Number rounded(const Number& step) const;
  [[nodiscard]] Number denominator() const;
  [[nodiscard]] bool is_whole() const;
  /// The number, if it is whole and from `least` to `most`.
  [[nodiscard]] std::optional<std::int64_t> within(std::int64_t least, std::int64_t most) const;

  /// An integer, a decimal if that is exact and short, or else a fraction.
  [[nodiscard]] std::string str() const;
  /// Where `str` is a fraction, the number rounded to a decimal; else empty.
  [[nodiscard]] std::string approximation() const;
  /// `str`, and after a fraction its rounded decimal: `1/3 ≈ 0.333333`.
  [[nodiscard]] std::string shown() const;
  /// Of a whole number, in lower case.
  [[nodiscard]] std::string digits(int base) const;

 private:
  struct Value;
  explicit Number(Value value);
  std::shared_ptr<const Value> value_;
};

}  // namespace foregone::fast_path
