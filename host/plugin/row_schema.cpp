#include "host/plugin/row_schema.hpp"

#include "host/base/text.hpp"
#include "host/plugin/plugin.hpp"
#include "host/schema/schema.hpp"

namespace foregone {
namespace {

constexpr std::size_t kQuotedBytes = 60;

json::object keys_of(const Plugin& plugin) {
  if (plugin.config_schema.empty()) return {};
  auto schema = or_throw(parse_json_object(plugin.config_schema));
  return schema.contains("properties") ? std::move(schema["properties"].as_object()) : json::object();
}

/// The values that a schema allows, in words; empty for a list or map, whose fault lies somewhere inside.
std::string allowed_values(const json::object& schema) {
  if (schema.contains("enum")) {
    std::vector<std::string> choices;
    for (const auto& choice : array_at(schema, "enum")) {
      choices.push_back(choice.is_string() ? std::string(choice.get_string()) : json_text(choice));
    }
    return fmt::format("one of {}", fmt::join(choices, ", "));
  }
  const auto type = text_at(schema, "type");
  if (type == "boolean") return "true or false";
  if (type != "integer" && type != "number") return "";
  std::string words = type == "integer" ? "a whole number" : "a number";
  if (const auto* least = schema.if_contains("minimum")) words += " from " + json_text(*least);
  if (const auto* floor = schema.if_contains("exclusiveMinimum")) words += " above " + json_text(*floor);
  if (const auto* most = schema.if_contains("maximum")) words += " to " + json_text(*most);
  return words;
}

}  // namespace

json::object config_defaults(const Plugin& plugin) {
  json::object defaults;
  for (const auto& key : keys_of(plugin)) {
    if (const auto* value = key.value().as_object().if_contains("default")) defaults[key.key()] = *value;
  }
  return defaults;
}

std::optional<ConfigFault> check_config_value(const Plugin& plugin, std::string_view key,
                                              const json::value& value) {
  const auto keys = keys_of(plugin);
  if (!keys.contains(key)) {
    std::vector<std::string_view> names;
    for (const auto& known : keys) names.push_back(known.key());
    const auto allowed =
        names.empty() ? "it has none" : fmt::format("its keys are {}", fmt::join(names, ", "));
    return ConfigFault{"", fmt::format("unknown key \"{}\" for {}; {}", key, plugin.id, allowed)};
  }
  const auto& schema = object_at(keys, key);
  const auto text = json_text(value);
  const auto verdict = Schema(json_text(schema)).check(text);
  if (!verdict.invalid()) return std::nullopt;
  const auto allowed = allowed_values(schema);
  if (allowed.empty()) return ConfigFault{verdict.pointer, fmt::format("{}: {}", key, verdict.reason)};
  return ConfigFault{"", fmt::format("{} must be {}, not {}", key, allowed, one_line(text, kQuotedBytes))};
}

json::value config_value_from_words(const Plugin& plugin, std::string_view key,
                                    const std::vector<std::string>& words) {
  const auto keys = keys_of(plugin);
  const auto type = text_at(object_at(keys, key), "type");
  json::array texts;
  for (const auto& word : words) texts.emplace_back(valid_utf8(word));
  if (type == "array") return texts;
  if (type == "integer" || type == "number") return parse_json(words.back()).value_or(texts.back());
  return texts.back();
}

}  // namespace foregone
