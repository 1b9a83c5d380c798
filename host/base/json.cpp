#include "host/base/json.hpp"

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <cmath>

namespace foregone {
namespace {

void append_value(std::string& out, const json::value& value);

void append_object(std::string& out, const json::object& object) {
  out += '{';
  for (const auto& member : object) {
    if (&member != object.begin()) out += ',';
    append_json_string(out, member.key());
    out += ':';
    append_value(out, member.value());
  }
  out += '}';
}

void append_array(std::string& out, const json::array& array) {
  out += '[';
  for (const auto& element : array) {
    if (&element != array.begin()) out += ',';
    append_value(out, element);
  }
  out += ']';
}

void append_value(std::string& out, const json::value& value) {
  switch (value.kind()) {
    case json::kind::object:
      return append_object(out, value.get_object());
    case json::kind::array:
      return append_array(out, value.get_array());
    case json::kind::string:
      return append_json_string(out, value.get_string());
    case json::kind::int64:
      out += fmt::to_string(value.get_int64());
      return;
    case json::kind::uint64:
      out += fmt::to_string(value.get_uint64());
      return;
    case json::kind::double_:
      out += std::isfinite(value.get_double()) ? fmt::to_string(value.get_double()) : "null";
      return;
    case json::kind::bool_:
      out += value.get_bool() ? "true" : "false";
      return;
    case json::kind::null:
      out += "null";
      return;
  }
}

}  // namespace

Result<json::value> parse_json(std::string_view text) {
  json::error_code error;
  json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  auto value = json::parse(text, error, {}, options);
  if (error) return failure("not valid JSON ({})", error.message());
  return value;
}

Result<json::object> parse_json_object(std::string_view text) {
  auto value = parse_json(text);
  if (!value) return std::unexpected(value.error());
  if (!value->is_object()) return failure("not a JSON object");
  return std::move(value->get_object());
}

std::string json_text(const json::value& value) {
  std::string out;
  append_value(out, value);
  return out;
}

void append_json_string(std::string& out, std::string_view text) {
  // For each byte, the letter of its escape, or 0.
  static constexpr auto kLetters = [] {
    std::array<char, 256> letters{};
    std::fill_n(letters.begin(), ' ', 'u');
    letters['"'] = '"';
    letters['\\'] = '\\';
    letters['\n'] = 'n';
    letters['\r'] = 'r';
    letters['\t'] = 't';
    return letters;
  }();
  const auto letter_of = [](unsigned char byte) { return kLetters[byte]; };
  out += '"';
  for (const auto* from = text.begin();;) {
    const auto* special = std::find_if(from, text.end(), letter_of);
    out.append(from, special - from);
    if (special == text.end()) break;
    out += '\\';
    out += letter_of(*special);
    if (out.back() == 'u') out += fmt::format("{:04x}", static_cast<unsigned char>(*special));
    from = special + 1;
  }
  out += '"';
}

std::string_view text_at(const json::object& object, std::string_view key) {
  const auto* value = object.if_contains(key);
  return value != nullptr && value->is_string() ? std::string_view(value->get_string()) : std::string_view();
}

std::optional<std::int64_t> integer_at(const json::object& object, std::string_view key) {
  const auto* value = object.if_contains(key);
  if (value == nullptr) return std::nullopt;
  json::error_code inexact;
  const auto number = value->to_number<std::int64_t>(inexact);
  return inexact ? std::nullopt : std::optional(number);
}

std::optional<double> number_at(const json::object& object, std::string_view key) {
  const auto* value = object.if_contains(key);
  return value != nullptr && value->is_number() ? std::optional(value->to_number<double>()) : std::nullopt;
}

bool flag_at(const json::object& object, std::string_view key) {
  const auto* value = object.if_contains(key);
  return value != nullptr && value->is_bool() && value->get_bool();
}

const json::object& object_at(const json::object& object, std::string_view key) {
  static const json::object empty;
  const auto* value = object.if_contains(key);
  return value != nullptr && value->is_object() ? value->get_object() : empty;
}

const json::array& array_at(const json::object& object, std::string_view key) {
  static const json::array empty;
  const auto* value = object.if_contains(key);
  return value != nullptr && value->is_array() ? value->get_array() : empty;
}

std::vector<std::string> texts_at(const json::object& object, std::string_view key) {
  std::vector<std::string> texts;
  for (const auto& element : array_at(object, key)) {
    if (element.is_string()) texts.emplace_back(element.get_string());
  }
  return texts;
}

}  // namespace foregone
