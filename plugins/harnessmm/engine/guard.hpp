#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "host/session/entry.hpp"

namespace foregone::harnessmm {

/// What a receipt must show for an action to run: every clause true, and every negated guard false.
struct Guard {
  struct Clause {
    std::string field;
    std::string value;  ///< Compact JSON, as written.
  };
  std::vector<Clause> clauses;
  std::vector<Guard> negated;  ///< The expectations whose `else` leads here.

  [[nodiscard]] bool has(std::string_view field) const;
  /// Those of the negated guards included.
  [[nodiscard]] std::set<std::string> fields() const;
};

/// Reads a guard as a model writes it, from well-formed and compact JSON. Throws `Error`.
Guard parse_guard(std::string_view object);

/// The guard as certificates hold it, with the negated ones under `not`; and back, or an `Error`.
std::string guard_json(const Guard& guard);
Guard parse_certified_guard(std::string_view object);

/// In this order, a conjunction is the least of its parts.
enum class Truth : std::uint8_t { no, unknown, yes };

struct Judgement {
  Truth truth = Truth::yes;
  std::string why;  ///< Unless `yes`: the clause that decided, in words.
};

/// What the receipt cannot prove is unknown, and so is everything after a tool error. A caller that does not
/// know a return code leaves it out of the receipt, and marks a stream that it does not know as truncated.
Judgement judge(const Guard& guard, const Receipt& receipt);

/// Whether the receipt proves that its call ended with return code 0.
bool succeeded(const Receipt& receipt);

}  // namespace foregone::harnessmm
