#pragma once

#include <string>

#include "cursor.hpp"
#include "number.hpp"

namespace foregone::fast_path {

/// A slot for arithmetic, in symbols or words, with the usual precedence.
struct Expression {
  Number value;     ///< None if it is an irrational root, which only rounding can use.
  Number radicand;  ///< Such a root is the `index`th of this.
  Number index;
  std::string shown;  ///< As it was understood.
  std::string_view typed;
  bool computed = false;  ///< It is more than one number.
  bool percent = false;   ///< It ends in a percentage that is not yet "of" anything.
};
bool read(Cursor& in, Expression& expression);

}  // namespace foregone::fast_path
