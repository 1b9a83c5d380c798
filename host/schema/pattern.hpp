#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "host/schema/budget.hpp"

namespace re2 {
class RE2;
}

namespace foregone::schema {

/// An ECMAScript regular expression, matched by RE2 in linear time.
class Pattern {
 public:
  /// Throws `CannotCheck` for back-references, look-behind, and look-ahead that does not follow a leading
  /// `^`.
  Pattern(std::string_view source, Budget& budget);

  [[nodiscard]] bool found_in(std::string_view text, Budget& budget) const;

 private:
  struct Condition {
    std::shared_ptr<const re2::RE2> expression;
    bool must_match;
  };
  std::vector<Condition> conditions_;
};

}  // namespace foregone::schema
