#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace foregone::schema {

/// A JSON number, exactly. Equal numbers have equal members, however they were written.
class Decimal {
 public:
  /// `text` is a well-formed JSON number.
  explicit Decimal(std::string_view text);

  [[nodiscard]] bool is_integer() const { return exponent_ >= 0; }
  [[nodiscard]] int sign() const { return sign_; }
  /// `divisor` is above zero. Throws `CannotCheck` if it has over 18 significant digits.
  [[nodiscard]] bool is_multiple_of(const Decimal& divisor) const;

  bool operator==(const Decimal&) const = default;
  std::strong_ordering operator<=>(const Decimal& other) const;

 private:
  int sign_ = 0;
  std::string digits_;         ///< No zero at either end.
  std::int64_t exponent_ = 0;  ///< The value is sign × digits × 10^exponent.
};

}  // namespace foregone::schema
