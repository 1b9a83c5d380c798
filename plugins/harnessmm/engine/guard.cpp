#include "guard.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "fields.hpp"
#include "host/base/json.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "json_equality.hpp"

namespace foregone::harnessmm {
namespace {

constexpr std::size_t kQuotedBytes = 60;

Truth known(bool holds) {
  return holds ? Truth::yes : Truth::no;
}

std::optional<int> integer_of(std::string_view value) {
  int number = 0;
  const auto read = std::from_chars(value.begin(), value.end(), number);
  return read.ec == std::errc() && same_json(value, std::to_string(number)) ? std::optional(number)
                                                                            : std::nullopt;
}

bool has_whole_output(const Receipt& receipt) {
  return !receipt.out_truncated && !receipt.running;
}

std::string_view without_line_ends(std::string_view text) {
  return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

Truth return_code(std::string_view value, const Receipt& receipt) {
  const bool masked = receipt.pipeline_failed && receipt.return_code == 0;
  if (!receipt.return_code || receipt.running || masked) return Truth::unknown;
  return known(receipt.return_code == integer_of(value));
}

Truth stdout_contains(std::string_view value, const Receipt& receipt) {
  if (receipt.out.contains(json_string_value(value).value())) return Truth::yes;
  return has_whole_output(receipt) ? Truth::no : Truth::unknown;
}

Truth stdout_equals(std::string_view value, const Receipt& receipt) {
  if (!has_whole_output(receipt)) return Truth::unknown;
  return known(without_line_ends(receipt.out) == without_line_ends(json_string_value(value).value()));
}

Truth stderr_empty(std::string_view value, const Receipt& receipt) {
  if (receipt.err.empty() && (receipt.err_truncated || receipt.running)) return Truth::unknown;
  return known(receipt.err.empty() == (value == "true"));
}

std::optional<std::string_view> step_into(std::string_view value, std::string_view step) {
  if (const auto key = json_string_value(step)) return json_member(value, *key);
  const auto elements = json_elements(value);
  const auto index = integer_of(step).value();
  return index < std::ssize(elements) ? std::optional(elements[index]) : std::nullopt;
}

Truth json_equals(std::string_view value, const Receipt& receipt) {
  if (!has_whole_output(receipt)) return Truth::unknown;
  std::optional found = trim(without_bom(receipt.out));
  if (!check_json(*found, DuplicateKeys::refuse)) {
    // Output with a key twice, or that may only be too deep to read, is not known to lack the value.
    const std::size_t openers = std::ranges::count(*found, '[') + std::ranges::count(*found, '{');
    return openers > kMaxJsonDepth || check_json(*found) ? Truth::unknown : Truth::no;
  }
  for (const auto step : json_elements(json_member(value, "path").value())) {
    found = step_into(*found, step);
    if (!found) return Truth::no;
  }
  try {
    return known(same_json(*found, json_member(value, "value").value()));
  } catch (const Error&) {
    return Truth::unknown;
  }
}

bool is_path_and_value(std::string_view value) {
  const auto is_step = [](std::string_view step) { return step.starts_with('"') || integer_of(step) >= 0; };
  const auto path = raw_member(value, "path");
  return json_members(value).size() == 2 && json_member(value, "value") && path.starts_with('[') &&
         std::ranges::all_of(json_elements(path), is_step);
}

struct Field {
  std::string_view name;
  std::string_view shape;
  bool (*fits)(std::string_view value);
  Truth (*test)(std::string_view value, const Receipt&);
};

constexpr std::array<Field, 5> kFields{{
    {"return_code", "an integer", [](std::string_view value) { return integer_of(value).has_value(); },
     return_code},
    {"stdout_contains", "a string that is not empty",
     [](std::string_view value) { return value.starts_with('"') && value.size() > 2; }, stdout_contains},
    {"stdout_equals", "a string", [](std::string_view value) { return value.starts_with('"'); },
     stdout_equals},
    {"stderr_empty", "true or false",
     [](std::string_view value) { return value == "true" || value == "false"; }, stderr_empty},
    {"json_equals", R"({"path":[keys and indexes],"value":…})", is_path_and_value, json_equals},
}};

std::string explain(const Guard::Clause& clause, Truth truth, const Receipt& receipt) {
  const auto expected = fmt::format("{} {}", clause.field, one_line(clause.value, kQuotedBytes));
  const bool of_code = clause.field == "return_code";
  if (truth == Truth::no && of_code)
    return fmt::format("return_code was {}, not {}", receipt.return_code.value_or(0), clause.value);
  if (truth == Truth::no) return expected + " was false";
  const bool masked = of_code && receipt.pipeline_failed;
  return expected + (masked ? " is unproven: an earlier stage of the pipeline failed" : " is unproven");
}

}  // namespace

bool Guard::has(std::string_view field) const {
  return std::ranges::find(clauses, field, &Clause::field) != clauses.end();
}

std::set<std::string> Guard::fields() const {
  std::set<std::string> names;
  for (const auto& clause : clauses) names.insert(clause.field);
  for (const auto& guard : negated) names.merge(guard.fields());
  return names;
}

Guard parse_guard(std::string_view object) {
  const Fields written("a guard", object,
                       {kFields[0].name, kFields[1].name, kFields[2].name, kFields[3].name, kFields[4].name});
  Guard guard;
  for (const auto& field : kFields) {
    const auto value = written.find(field.name);
    if (!value) continue;
    if (!field.fits(*value)) throw Error("{} must be {}", field.name, field.shape);
    guard.clauses.push_back({std::string(field.name), std::string(*value)});
  }
  return guard;
}

std::string guard_json(const Guard& guard) {
  JsonObjectText out;
  for (const auto& clause : guard.clauses) out.raw(clause.field, clause.value);
  std::vector<std::string> negated;
  for (const auto& other : guard.negated) negated.push_back(guard_json(other));
  if (!negated.empty()) out.raw("not", json_array(negated));
  return out.finish();
}

Guard parse_certified_guard(std::string_view object) {
  auto guard = parse_guard(with_json_member(object, "not", std::nullopt));
  for (const auto other : json_elements(raw_member(object, "not"))) {
    guard.negated.push_back(parse_guard(other));
  }
  return guard;
}

Judgement judge(const Guard& guard, const Receipt& receipt) {
  if (receipt.is_error()) return {Truth::unknown, "the call failed"};
  Judgement least;
  for (const auto& other : guard.negated) {
    auto judged = judge(other, receipt);
    if (judged.truth == Truth::yes) return {Truth::no, "the expectation held"};
    if (judged.truth == Truth::unknown) least = std::move(judged);
  }
  for (const auto& clause : guard.clauses) {
    const auto truth = std::ranges::find(kFields, clause.field, &Field::name)->test(clause.value, receipt);
    if (truth < least.truth) least = {truth, explain(clause, truth, receipt)};
  }
  return least;
}

bool succeeded(const Receipt& receipt) {
  return !receipt.is_error() && return_code("0", receipt) == Truth::yes;
}

}  // namespace foregone::harnessmm
