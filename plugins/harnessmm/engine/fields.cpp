#include "fields.hpp"

#include <algorithm>

namespace foregone::harnessmm {

Fields::Fields(std::string_view what, std::string_view object, std::initializer_list<std::string_view> known)
    : what_(what), members_(json_members(object)) {
  if (!object.starts_with('{')) throw Error("{} must be an object", what);
  for (const auto& member : members_) {
    if (std::ranges::find(known, member.key) == known.end()) {
      throw Error("{} has the unknown field \"{}\" (known: {})", what, member.key, fmt::join(known, ", "));
    }
  }
}

std::optional<std::string_view> Fields::find(std::string_view key) const {
  const auto found = std::ranges::find(members_, key, &JsonMember::key);
  return found != members_.end() && found->value != "null" ? std::optional(found->value) : std::nullopt;
}

std::string_view Fields::raw(std::string_view key) const {
  const auto found = std::ranges::find(members_, key, &JsonMember::key);
  if (found == members_.end()) throw Error("{} lacks {}", what_, key);
  return found->value;
}

std::string Fields::text(std::string_view key) const {
  auto text = json_string_value(raw(key));
  if (!text) throw Error("{} must be a string", key);
  return std::move(*text);
}

std::string_view Fields::object(std::string_view key) const {
  const auto value = raw(key);
  if (!value.starts_with('{')) throw Error("{} must be an object", key);
  return value;
}

std::vector<std::string_view> Fields::list(std::string_view key) const {
  const auto value = find(key).value_or("[]");
  if (!value.starts_with('[')) throw Error("{} must be a list", key);
  return json_elements(value);
}

}  // namespace foregone::harnessmm
