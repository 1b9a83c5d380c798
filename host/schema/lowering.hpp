#pragma once

#include <string_view>
#include <vector>

#include "host/base/json.hpp"
#include "host/schema/exact_json.hpp"
#include "host/schema/rules.hpp"

namespace foregone::schema {

/// The keyword that applies a rule, by its index.
inline constexpr const char* kRuleKeyword = "x-rule";

/// A schema in the part of draft 7 that valijson gets right. Each part is shallow and has no `$ref`: it
/// reaches the others through rules, which bound the depth and the work. The first part is the root.
struct Lowered {
  ExactJson numbers;
  std::vector<json::value> parts;
  std::vector<Rule> rules;
};

/// Throws `CannotCheck` if the schema is broken, or uses what cannot be lowered.
Lowered lower(std::string_view text);

}  // namespace foregone::schema
