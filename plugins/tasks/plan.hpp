// What the Planner and the Evaluator reply. A model wrote it, so nothing in it is trusted.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/error.hpp"
#include "host/base/json.hpp"

namespace foregone::tasks {

struct Assignment {
  std::int64_t index = 0;
  std::string title;
  std::string instruction;
  std::vector<std::string> artifacts;  ///< Relative paths, in normal form.
  std::vector<std::int64_t> depends_on;
};

struct Judgement {
  bool passed = false;
  double score = 0;
  std::string feedback;
  bool zero_model = false;
};

// The reason for a refusal is written for the model's second try.
Result<std::vector<Assignment>> parse_plan(std::string_view reply);
Result<Judgement> parse_judgement(std::string_view reply);

/// By index, the length of the longest chain of dependencies below each. Those in or above a cycle are left
/// out.
std::map<std::int64_t, int> depths(std::span<const Assignment> plan);

Assignment assignment_from(const json::object& fields);
Judgement judgement_from(const json::object& fields);
json::object to_json(const Assignment& assignment);
json::object to_json(const Judgement& judgement);

}  // namespace foregone::tasks
