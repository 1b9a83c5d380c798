// Why a value does not match, and how to say so.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/base/json.hpp"
#include "host/schema/exact_json.hpp"
#include "host/schema/schema.hpp"

namespace foregone::schema {

struct Fault {
  const json::value* value = nullptr;
  std::string expected;            ///< What the value must be, such as "a string"; or else
  std::string problem;             ///< the whole complaint.
  std::optional<std::string> key;  ///< The member of `value` that should not be there.
};

/// The most useful account of why `value` fits no branch of a union, given the fault of each branch.
Fault union_fault(const json::value& value, std::vector<Fault> faults);

/// `fault` is about a part of `instance`.
SchemaVerdict verdict_of(const Fault& fault, const json::value& instance, const ExactJson& numbers);

/// `text` in quotes, cut if it is long.
std::string in_quotes(std::string_view text);

}  // namespace foregone::schema
