#include "host/model/request_body.hpp"

#include <algorithm>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone {

RequestBody::RequestBody(JsonObjectText fields, const Endpoint& endpoint, std::string_view key)
    : opening(fields.flag("stream", true).finish()) {
  for (const auto& [name, value] : endpoint.extra_body) {
    const auto text = json_text(value);
    opening = with_json_member(opening, name,
                               value.is_null() ? std::nullopt : std::optional<std::string_view>(text));
  }
  opening.pop_back();
  opening += fmt::format(",\"{}\":[", key);
}

std::vector<std::string_view> RequestBody::parts() const {
  std::vector<std::string_view> parts{opening};
  for (const auto messages : {std::string_view(lead), history, std::string_view(tail)}) {
    if (!messages.empty()) parts.push_back(messages.substr(parts.size() == 1 ? 1 : 0));
  }
  parts.emplace_back("]}");
  return parts;
}

std::string wire_name(std::string_view name) {
  constexpr std::size_t kLongest = 64;
  std::string safe(name.empty() ? "_" : name.substr(0, kLongest));
  std::ranges::replace_if(
      safe, [](unsigned char c) { return c > 'z' || (std::isalnum(c) == 0 && c != '-'); }, '_');
  return safe;
}

std::string_view not_blank(std::string_view text) {
  return trim(text).empty() ? "(empty)" : text;
}

std::string plain_object_schema(std::string_view schema) {
  static constexpr std::array<std::string_view, 6> kLeftOut{"type", "oneOf", "anyOf", "allOf", "enum", "not"};
  JsonObjectText plain;
  plain.text("type", "object");
  bool has_properties = false;
  for (const auto& [key, value] : json_members(schema)) {
    has_properties = has_properties || key == "properties";
    if (std::ranges::find(kLeftOut, key) == kLeftOut.end()) plain.raw(key, value);
  }
  if (!has_properties) plain.raw("properties", "{}");
  return plain.finish();
}

void ReplyLayout::add_call(std::size_t position, std::string_view item_id) {
  add_item(json_text(json::array{position, item_id}));
}

std::string ReplyLayout::opaque(std::string_view wire) const {
  return JsonObjectText().raw(wire, json_list(parts_)).finish();
}

std::string ReplyLayout::replay(const AssistantMessage& message, std::string_view wire,
                                const CallWriter& write_call) {
  std::string elements;
  for (const auto part : json_elements(raw_member(message.opaque, wire))) {
    if (part.starts_with('{')) {
      add_element(elements, part);
      continue;
    }
    const auto call = or_throw(parse_json(part));
    add_element(elements,
                write_call(message.calls.at(call.at(0).to_number<std::size_t>()), call.at(1).as_string()));
  }
  return elements;
}

}  // namespace foregone
