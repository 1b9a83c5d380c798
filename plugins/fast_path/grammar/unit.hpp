#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cursor.hpp"
#include "number.hpp"

namespace foregone::fast_path {

/// Months and years are apart from `time`: they have no fixed number of days.
enum class Dimension : std::uint8_t { length, mass, volume, time, months, temperature, data, speed };

/// A slot for a unit that has one meaning. A bare gallon, pint, cup or ton has two, and is none.
struct Unit {
  Dimension dimension = Dimension::length;
  std::string_view name;
  std::string_view factor;        ///< In the dimension's base unit: a decimal, or two with a slash.
  std::string_view symbols;       ///< Between bars. Their case counts.
  std::string_view words;         ///< Between bars, in lower case. Each may take a plural s.
  std::string_view offset = "0";  ///< How far its zero lies above absolute zero.

  /// "1 day", "2 days", "5 km".
  [[nodiscard]] std::string counting(const Number& amount) const;
  [[nodiscard]] Number size() const;
  [[nodiscard]] Number zero() const { return Number::parse(offset); }
  /// The size to those for whom a kB is 1024 bytes.
  [[nodiscard]] Number size_in_1024s() const;
};
bool read(Cursor& in, Unit& unit);

}  // namespace foregone::fast_path
