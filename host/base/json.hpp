// JSON as values. Boost.JSON changes numbers, so whatever must reach a tool, a hash or a provider
// unchanged stays text: see json_text.hpp.
#pragma once

#include <boost/json/value.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/error.hpp"

namespace foregone {

namespace json = boost::json;

inline constexpr std::size_t kMaxJsonDepth = 128;

Result<json::value> parse_json(std::string_view text);
Result<json::object> parse_json_object(std::string_view text);

/// Compact JSON. Unlike Boost's serializer it writes 0.1 as `0.1`.
std::string json_text(const json::value& value);

/// Appends `text`, which is valid UTF-8, as a JSON string.
void append_json_string(std::string& out, std::string_view text);

// Lenient reads: a member that is absent, or of another type, gives the empty value.
std::string_view text_at(const json::object& object, std::string_view key);
std::optional<std::int64_t> integer_at(const json::object& object, std::string_view key);
std::optional<double> number_at(const json::object& object, std::string_view key);
bool flag_at(const json::object& object, std::string_view key);
const json::object& object_at(const json::object& object, std::string_view key);
const json::array& array_at(const json::object& object, std::string_view key);
std::vector<std::string> texts_at(const json::object& object, std::string_view key);

}  // namespace foregone
