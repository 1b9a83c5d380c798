// Slots for numbers as people write them.
#pragma once

#include <string>
#include <vector>

#include "cursor.hpp"
#include "number.hpp"

namespace foregone::fast_path {

/// An unsigned number in digits (`1,000.5`, `2e6`, `0xff`, `3 million`, `3万`) or in English or Chinese
/// words; none if there is no such number here. Digits with a leading zero are a code, not a number.
Number take_numeral(Cursor& in);

/// Chinese digits that are read one by one, as in a year: 二〇二七 is "2027". Empty if there are none here.
std::string take_han_digits(Cursor& in);

/// `third` is 3. None if there is no such word here.
Number take_ordinal(Cursor& in);

/// Whether `text` holds a pair such as 3.9 and 3.10, which as versions have the other order.
bool may_be_versions(std::string_view text);

/// A numeral with its sign, or a fraction of two.
bool read(Cursor& in, Number& number);

/// Two or more numbers, perhaps in brackets.
struct List {
  std::vector<Number> items;
  [[nodiscard]] std::string str() const;
};
bool read(Cursor& in, List& list);

}  // namespace foregone::fast_path
