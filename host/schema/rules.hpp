// What valijson cannot judge rightly, or cannot explain, as constraints of our own.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/base/json.hpp"
#include "host/schema/budget.hpp"
#include "host/schema/exact_json.hpp"
#include "host/schema/fault.hpp"
#include "host/schema/pattern.hpp"

namespace foregone::schema {

/// The index of a subschema that a rule can apply.
using Part = std::size_t;

/// One check of one instance. Whatever fails records its fault, so the last fault is the one that decided.
struct Check {
  ExactJson numbers;
  Budget budget;
  Fault fault;
  std::function<bool(Part, const json::value&)> matches;

  // These record a fault and return false.
  bool expect(const json::value& value, std::string expected);
  bool refuse(const json::value& value, std::string problem, std::optional<std::string> key = std::nullopt);
};

using Rule = std::function<bool(Check&, const json::value&)>;

/// The keywords that speak of the members which `properties` leaves over.
struct MemberSchemas {
  std::vector<std::string> named;
  std::vector<std::pair<Pattern, Part>> patterns;
  std::optional<Part> others;
  bool closed = false;
};

// `limit` and `divisor` are stand-ins for numbers.
Rule bound_rule(std::string_view keyword, json::value limit);
Rule size_rule(std::string_view keyword, json::value limit);
Rule multiple_rule(json::value divisor);
Rule choice_rule(json::array choices);
Rule pattern_rule(std::string source, Budget& budget);
Rule unique_rule();
Rule contains_rule(Part part, Decimal least, std::optional<Decimal> most);
Rule members_rule(MemberSchemas schemas);
Rule names_rule(Part part);
Rule union_rule(std::vector<Part> branches, bool exactly_one);

}  // namespace foregone::schema
