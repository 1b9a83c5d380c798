#include "plan.hpp"

#include <algorithm>
#include <set>

#include "host/base/embedded.hpp"
#include "host/base/file.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/schema/schema.hpp"

namespace foregone::tasks {
namespace {

Result<json::object> checked_reply(std::string_view reply, std::string_view schema) {
  const auto text = json_object_in(reply);
  if (text.empty()) return failure("it holds no JSON object");
  auto fields = parse_json_object(text);
  if (!fields) return fields;
  const auto verdict = Schema(std::string(embedded(schema))).check(text);
  if (!verdict.valid()) return std::unexpected(verdict.reason);
  return fields;
}

bool is_safe_artifact(const fs::path& path) {
  // Git and the host act on what they find in these folders, and the files may be delivered to a repository.
  const auto is_barred = [](const fs::path& part) {
    const auto name = ascii_lower(part.native());
    return name.empty() || name == "." || name == ".." || name == ".git" || name == ".foregone";
  };
  const auto& text = path.native();
  return !text.empty() && path.is_relative() && !text.starts_with('~') && printable(text) == text &&
         text.find_first_of("\t\n") == std::string::npos && std::ranges::none_of(path, is_barred);
}

template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

Result<void> normalise(Assignment& assignment) {
  constexpr std::size_t kLongestName = 200;
  if (trim(assignment.instruction).empty()) return failure("subtask {} has no instruction", assignment.index);
  for (auto& name : assignment.artifacts) {
    const auto path = fs::path(name).lexically_normal();
    if (name.size() > kLongestName || !is_safe_artifact(path)) {
      return failure(
          "the artifact \"{}\" is not the relative path of a file, of at most {} bytes, outside .git and "
          ".foregone",
          one_line(name, kLongestName), kLongestName);
    }
    name = path.native();
  }
  sort_unique(assignment.artifacts);
  sort_unique(assignment.depends_on);
  return {};
}

Result<void> check_dependencies(std::span<const Assignment> plan) {
  std::set<std::int64_t> indices;
  for (const auto& one : plan) {
    if (!indices.insert(one.index).second) return failure("two subtasks have the index {}", one.index);
  }
  for (const auto& one : plan) {
    for (const auto needed : one.depends_on) {
      if (!indices.contains(needed))
        return failure("subtask {} depends on {}, which is not in the plan", one.index, needed);
    }
  }
  for (const auto& [index, depth] : depths(plan)) indices.erase(index);
  if (!indices.empty())
    return failure("depends_on has a cycle, so these could never start: {}", fmt::join(indices, ", "));
  return {};
}

/// The schema counts `1.0` as an integer.
std::int64_t whole(const json::value& number) {
  return static_cast<std::int64_t>(number.to_number<double>());
}

}  // namespace

Result<std::vector<Assignment>> parse_plan(std::string_view reply) {
  const auto fields = checked_reply(reply, "schemas/task-plan.json");
  if (!fields) return std::unexpected(fields.error());
  std::vector<Assignment> plan;
  for (const auto& one : array_at(*fields, "subtasks")) {
    plan.push_back(assignment_from(one.as_object()));
    if (const auto fit = normalise(plan.back()); !fit) return std::unexpected(fit.error());
  }
  if (const auto fit = check_dependencies(plan); !fit) return std::unexpected(fit.error());
  return plan;
}

Result<Judgement> parse_judgement(std::string_view reply) {
  auto fields = checked_reply(reply, "schemas/task-verdict.json");
  if (!fields) return std::unexpected(fields.error());
  fields->erase("zero_model");
  return judgement_from(*fields);
}

std::map<std::int64_t, int> depths(std::span<const Assignment> plan) {
  std::map<std::int64_t, int> found;
  for (int depth = 0; depth < std::ssize(plan); ++depth) {
    const auto is_below = [&](std::int64_t index) { return found.contains(index) && found[index] < depth; };
    for (const auto& one : plan) {
      if (std::ranges::all_of(one.depends_on, is_below)) found.emplace(one.index, depth);
    }
  }
  return found;
}

Assignment assignment_from(const json::object& fields) {
  Assignment assignment{whole(fields.at("index")), std::string(text_at(fields, "title")),
                        std::string(text_at(fields, "instruction")), texts_at(fields, "artifacts")};
  for (const auto& index : array_at(fields, "depends_on")) assignment.depends_on.push_back(whole(index));
  return assignment;
}

Judgement judgement_from(const json::object& fields) {
  return {flag_at(fields, "passed"), number_at(fields, "score").value_or(0),
          std::string(text_at(fields, "feedback")), flag_at(fields, "zero_model")};
}

json::object to_json(const Assignment& assignment) {
  return {{"index", assignment.index},
          {"title", assignment.title},
          {"instruction", assignment.instruction},
          {"artifacts", json::array(assignment.artifacts.begin(), assignment.artifacts.end())},
          {"depends_on", json::array(assignment.depends_on.begin(), assignment.depends_on.end())}};
}

json::object to_json(const Judgement& judgement) {
  return {{"passed", judgement.passed},
          {"score", judgement.score},
          {"feedback", judgement.feedback},
          {"zero_model", judgement.zero_model}};
}

}  // namespace foregone::tasks
