// JSON kept as its source text, so that numbers and member order survive exactly.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/error.hpp"

namespace foregone {

enum class DuplicateKeys : std::uint8_t { allow, refuse };

/// Succeeds if `text` is one well-formed JSON value, at most `kMaxJsonDepth` deep.
Result<void> check_json(std::string_view text, DuplicateKeys duplicates = DuplicateKeys::allow);
bool is_json_object(std::string_view text);

/// The object in a model's reply, which may have it in a code fence or between words. It is not checked, and
/// is empty if the reply has no braces.
std::string_view json_object_in(std::string_view reply);

struct JsonMember {
  std::string key;
  std::string_view value;  ///< Source text, without surrounding white space.
};

// These take well-formed JSON and return views into it. Given a value of another type they find nothing.
std::vector<JsonMember> json_members(std::string_view object);
std::vector<std::string_view> json_elements(std::string_view array);
std::optional<std::string_view> json_member(std::string_view object, std::string_view key);
/// A member's source text; empty if there is none.
std::string_view raw_member(std::string_view object, std::string_view key);
/// The text that a member stands for; empty unless it is a string.
std::string text_member(std::string_view object, std::string_view key);
/// The text that a JSON string stands for; nothing if `value` is not a string.
std::optional<std::string> json_string_value(std::string_view value);
/// `value` without the white space between its tokens, and so on one line.
std::string compact_json(std::string_view value);

/// `text`, which is valid UTF-8, as a JSON string.
std::string json_quoted(std::string_view text);
/// The array of `elements`, each of which is JSON text.
std::string json_array(std::span<const std::string> elements);
/// Appends an element, with a comma before it.
void add_element(std::string& elements, std::string_view json);
/// The JSON list of what `add_element` has gathered.
std::string json_list(std::string_view elements);

/// Writes a JSON object from parts, some of which are JSON text already.
class JsonObjectText {
 public:
  JsonObjectText& raw(std::string_view key, std::string_view json);
  JsonObjectText& text(std::string_view key, std::string_view text);
  JsonObjectText& integer(std::string_view key, std::int64_t number);
  JsonObjectText& flag(std::string_view key, bool flag);
  /// Closes the object and hands its text over.
  std::string finish();

 private:
  void begin(std::string_view key);
  std::string out_ = "{";
};

/// `object` with its member `key` set to the JSON text `value`, or removed if there is no value.
std::string with_json_member(std::string_view object, std::string_view key,
                             std::optional<std::string_view> value);

/// The JSON Pointer `pointer`, extended by one key.
std::string child_pointer(std::string_view pointer, std::string_view key);

}  // namespace foregone
