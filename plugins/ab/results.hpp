// What has been run so far, and what is left.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/json.hpp"
#include "host/session/entry.hpp"

namespace foregone::ab {

/// A place in the experiment. Two that differ only in `reuse` are a pair.
struct Slot {
  std::string task;
  std::int64_t repeat = 1;
  bool reuse = false;

  auto operator<=>(const Slot&) const = default;
  [[nodiscard]] std::string_view arm() const { return reuse ? "on" : "off"; }
};

/// The first two are the check's word. The others say nothing of the model, and their slot is run again.
enum class Outcome : std::uint8_t { passed, failed, error, interrupted };
std::string_view outcome_name(Outcome outcome);

struct Run {
  Slot slot;
  Outcome outcome = Outcome::interrupted;
  std::string note;
  std::int64_t requests = 0;
  Usage usage;
  std::int64_t milliseconds = 0;
  std::int64_t valid_banks = 0;
  std::int64_t refused_banks = 0;  ///< Invalid or rejected.
  std::int64_t substitutions = 0;

  [[nodiscard]] bool finished() const { return outcome == Outcome::passed || outcome == Outcome::failed; }
};

/// For a million tokens.
struct Prices {
  double fresh = 0;
  double cached = 0;
  double output = 0;
};

struct Results {
  std::string suite;
  std::string suite_digest;
  std::string model;
  std::string settings_digest;
  std::vector<std::string> tasks;
  std::int64_t repeats = 3;
  std::optional<Prices> prices;
  std::vector<Run> runs;  ///< Every attempt, in order.
};

/// The slots with no finished run. The two of a pair stand together, and the arm that goes first alternates
/// from task to task and from repeat to repeat. Those that met an error come last, so as not to hold up the
/// rest.
std::vector<Slot> slots_left(const Results& results);

/// As `schemas/ab-results.json` describes it.
json::object results_json(const Results& results);
Result<Results> parse_results(std::string_view text);

}  // namespace foregone::ab
