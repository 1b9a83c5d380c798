#include "host/schema/rules.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "host/base/text.hpp"

namespace foregone::schema {
namespace {

constexpr std::size_t kListedChoices = 40;

Decimal exact(std::size_t count) {
  return Decimal(std::to_string(count));
}

std::optional<std::size_t> size_of(const json::value& value, json::kind kind) {
  if (value.kind() != kind) return std::nullopt;
  if (value.is_array()) return value.get_array().size();
  if (value.is_object()) return value.get_object().size();
  return utf8_length(value.get_string());
}

bool refuse_key(Check& check, const json::value& object, const std::string& key,
                const MemberSchemas& schemas) {
  auto problem = "unknown key " + in_quotes(key);
  if (!schemas.named.empty()) problem += fmt::format("; the keys are {}", fmt::join(schemas.named, ", "));
  return check.refuse(object, std::move(problem), key);
}

}  // namespace

bool Check::expect(const json::value& value, std::string expected) {
  fault = {.value = &value, .expected = std::move(expected)};
  return false;
}

bool Check::refuse(const json::value& value, std::string problem, std::optional<std::string> key) {
  fault = {.value = &value, .problem = std::move(problem), .key = std::move(key)};
  return false;
}

Rule bound_rule(std::string_view keyword, json::value limit) {
  const bool lower = keyword.ends_with("inimum");
  const bool strict = keyword.starts_with("exclusive");
  return [=](Check& check, const json::value& value) {
    if (!value.is_number()) return true;
    const auto order = check.numbers.number(value) <=> check.numbers.number(limit);
    if (order == 0 ? !strict : (order > 0) == lower) return true;
    const auto* words = lower ? (strict ? "above" : "at least") : (strict ? "below" : "at most");
    return check.refuse(value, fmt::format("must be {} {}", words, check.numbers.text(limit)));
  };
}

Rule size_rule(std::string_view keyword, json::value limit) {
  const bool lower = keyword.starts_with("min");
  const auto [kind, noun] = keyword.ends_with("Length")  ? std::pair(json::kind::string, +"character")
                            : keyword.ends_with("Items") ? std::pair(json::kind::array, +"item")
                                                         : std::pair(json::kind::object, +"key");
  return [=](Check& check, const json::value& value) {
    const auto size = size_of(value, kind);
    if (!size) return true;
    const auto order = exact(*size) <=> check.numbers.number(limit);
    if (lower ? order >= 0 : order <= 0) return true;
    const auto count = check.numbers.text(limit);
    return check.refuse(value, fmt::format("must have at {} {} {}{}, not {}", lower ? "least" : "most", count,
                                           noun, count == "1" ? "" : "s", *size));
  };
}

Rule multiple_rule(json::value divisor) {
  return [=](Check& check, const json::value& value) {
    return !value.is_number() || check.numbers.number(value).is_multiple_of(check.numbers.number(divisor)) ||
           check.refuse(value, "must be a multiple of " + check.numbers.text(divisor));
  };
}

Rule choice_rule(json::array choices) {
  return [choices = std::move(choices)](Check& check, const json::value& value) {
    if (std::ranges::find(choices, value) != choices.end()) return true;
    std::vector<std::string> texts;
    for (const auto& choice : choices) {
      texts.push_back(texts.size() < kListedChoices ? check.numbers.text(choice) : "…");
      if (texts.size() > kListedChoices) break;
    }
    return check.expect(value,
                        fmt::format("{}{}", texts.size() == 1 ? "" : "one of ", fmt::join(texts, ", ")));
  };
}

Rule pattern_rule(std::string source, Budget& budget) {
  return [pattern = Pattern(source, budget), source](Check& check, const json::value& value) {
    return !value.is_string() || pattern.found_in(value.get_string(), check.budget) ||
           check.refuse(value, "must match the pattern " + source);
  };
}

Rule unique_rule() {
  return [](Check& check, const json::value& value) {
    if (!value.is_array()) return true;
    std::unordered_set<json::value> seen;
    for (const auto& item : value.get_array()) {
      check.budget.step();
      if (!seen.insert(item).second) return check.refuse(item, "repeats an earlier item");
    }
    return true;
  };
}

Rule contains_rule(Part part, Decimal least, std::optional<Decimal> most) {
  return [=](Check& check, const json::value& value) {
    if (!value.is_array()) return true;
    const auto count = exact(std::ranges::count_if(
        value.get_array(), [&](const auto& item) { return check.matches(part, item); }));
    if (count >= least && (!most || count <= *most)) return true;
    return check.refuse(value,
                        fmt::format("has too {} items that fit `contains`", count < least ? "few" : "many"));
  };
}

Rule members_rule(MemberSchemas schemas) {
  std::set<std::string> named(schemas.named.begin(), schemas.named.end());
  return [schemas = std::move(schemas), named = std::move(named)](Check& check, const json::value& value) {
    if (!value.is_object()) return true;
    for (const auto& member : value.get_object()) {
      const std::string key = member.key();
      bool known = named.contains(key);
      for (const auto& [pattern, part] : schemas.patterns) {
        if (!pattern.found_in(key, check.budget)) continue;
        if (!check.matches(part, member.value())) return false;
        known = true;
      }
      if (!known && schemas.closed) return refuse_key(check, value, key, schemas);
      if (!known && schemas.others && !check.matches(*schemas.others, member.value())) return false;
    }
    return true;
  };
}

Rule names_rule(Part part) {
  return [part](Check& check, const json::value& value) {
    if (!value.is_object()) return true;
    for (const auto& member : value.get_object()) {
      const json::value name(member.key());
      if (check.matches(part, name)) continue;
      const auto why = verdict_of(check.fault, name, check.numbers).reason;
      return check.refuse(value, fmt::format("the key {} {}", in_quotes(member.key()), why), member.key());
    }
    return true;
  };
}

Rule union_rule(std::vector<Part> branches, bool exactly_one) {
  return [=](Check& check, const json::value& value) {
    std::vector<Fault> faults;
    for (const Part branch : branches) {
      if (!check.matches(branch, value)) {
        faults.push_back(std::move(check.fault));
      } else if (!exactly_one) {
        return true;
      }
    }
    const auto fitting = branches.size() - faults.size();
    if (fitting > 0) return fitting == 1 || check.refuse(value, "fits several forms that exclude each other");
    check.fault = union_fault(value, std::move(faults));
    return false;
  };
}

}  // namespace foregone::schema
