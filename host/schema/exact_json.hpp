#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/json.hpp"
#include "host/schema/budget.hpp"
#include "host/schema/decimal.hpp"

namespace foregone::schema {

/// Reads JSON without rounding. In the values that it returns each number is a stand-in: its place in a
/// table of exact numbers, as an integer if it is whole and else as a double. So types and equality are
/// right as they stand, and only order and division need the table.
class ExactJson {
 public:
  /// Numbers that `earlier` has read keep their stand-ins. It must outlive this and read no more.
  explicit ExactJson(const ExactJson* earlier = nullptr);

  /// `text` is well-formed and has no white space around it.
  json::value read(std::string_view text, Budget& budget);

  [[nodiscard]] const Decimal& number(const json::value& stand_in) const { return entry(stand_in).value; }
  /// `value` as JSON, with its numbers as they were first written.
  [[nodiscard]] std::string text(const json::value& value) const;

 private:
  struct Entry {
    Decimal value;
    std::string source;
  };

  json::value stand_in(std::string_view source);
  [[nodiscard]] const Entry& entry(const json::value& stand_in) const;

  const ExactJson* earlier_;
  std::size_t first_place_;
  std::vector<Entry> entries_;
  std::map<Decimal, json::value> stand_ins_;
};

}  // namespace foregone::schema
