#include "host/schema/exact_json.hpp"

#include "host/base/json_text.hpp"

namespace foregone::schema {

ExactJson::ExactJson(const ExactJson* earlier)
    : earlier_(earlier), first_place_(earlier != nullptr ? earlier->entries_.size() : 0) {}

json::value ExactJson::read(std::string_view text, Budget& budget) {
  budget.step();
  switch (text.front()) {
    case '{': {
      json::object object;
      for (const auto& member : json_members(text)) object[member.key] = read(member.value, budget);
      return object;
    }
    case '[': {
      json::array array;
      for (const auto element : json_elements(text)) array.push_back(read(element, budget));
      return array;
    }
    case '"':
      return json::string(json_string_value(text).value());
    case 't':
    case 'f':
      return text == "true";
    case 'n':
      return nullptr;
    default:
      return stand_in(text);
  }
}

json::value ExactJson::stand_in(std::string_view source) {
  const Decimal number(source);
  if (earlier_ != nullptr && earlier_->stand_ins_.contains(number)) return earlier_->stand_ins_.at(number);
  const auto [known, is_new] = stand_ins_.try_emplace(number);
  if (is_new) {
    const auto place = static_cast<std::int64_t>(first_place_ + entries_.size());
    known->second = number.is_integer() ? json::value(place) : json::value(static_cast<double>(place));
    entries_.push_back({number, std::string(source)});
  }
  return known->second;
}

const ExactJson::Entry& ExactJson::entry(const json::value& stand_in) const {
  const auto place = stand_in.to_number<std::size_t>();
  return place < first_place_ ? earlier_->entries_[place] : entries_[place - first_place_];
}

std::string ExactJson::text(const json::value& value) const {
  if (value.is_number()) return entry(value).source;
  if (const auto* object = value.if_object()) {
    JsonObjectText out;
    for (const auto& member : *object) out.raw(member.key(), text(member.value()));
    return out.finish();
  }
  if (!value.is_array()) return json_text(value);
  std::vector<std::string> elements;
  for (const auto& element : value.get_array()) elements.push_back(text(element));
  return fmt::format("[{}]", fmt::join(elements, ","));
}

}  // namespace foregone::schema
