#include "json_equality.hpp"

#include <algorithm>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/schema/decimal.hpp"

namespace foregone::harnessmm {
namespace {

std::vector<JsonMember> sorted_members(std::string_view object) {
  auto members = json_members(object);
  std::ranges::sort(members, {}, &JsonMember::key);
  return members;
}

bool same_member(const JsonMember& left, const JsonMember& right) {
  return left.key == right.key && same_json(left.value, right.value);
}

bool is_number(std::string_view value) {
  return value.find_first_of("-0123456789") == 0;
}

}  // namespace

bool same_json(std::string_view left, std::string_view right) {
  left = trim(left);
  right = trim(right);
  if (left == right) return true;
  if (is_number(left) && is_number(right)) return schema::Decimal(left) == schema::Decimal(right);
  const auto both = [&](char opener) { return left.starts_with(opener) && right.starts_with(opener); };
  if (both('{')) return std::ranges::equal(sorted_members(left), sorted_members(right), same_member);
  if (both('[')) return std::ranges::equal(json_elements(left), json_elements(right), same_json);
  return both('"') && json_string_value(left) == json_string_value(right);
}

}  // namespace foregone::harnessmm
