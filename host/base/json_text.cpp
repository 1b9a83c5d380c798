#include "host/base/json_text.hpp"

#include <boost/json/basic_parser_impl.hpp>
#include <set>

#include "host/base/json.hpp"
#include "host/base/text.hpp"

namespace foregone {
namespace {

/// A Boost.JSON handler that builds nothing, and stops at a repeated key if asked to.
struct Checker {
  static constexpr std::size_t max_object_size = -1, max_array_size = -1, max_key_size = -1,
                               max_string_size = -1;
  using Text = json::string_view;
  using Code = json::error_code;

  explicit Checker(DuplicateKeys duplicates) : track_keys(duplicates == DuplicateKeys::refuse) {}

  bool on_object_begin(Code&) {
    if (track_keys) seen.emplace_back();
    return true;
  }
  bool on_object_end(std::size_t, Code&) {
    if (track_keys) seen.pop_back();
    return true;
  }
  bool on_key_part(Text part, std::size_t, Code&) {
    if (track_keys) key += part;
    return true;
  }
  bool on_key(Text part, std::size_t, Code& error) {
    if (!track_keys) return true;
    key += part;
    repeated = !seen.back().insert(key).second;
    if (repeated) {
      error = json::error::syntax;
    } else {
      key.clear();
    }
    return !repeated;
  }
  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }
  static bool on_array_begin(Code&) { return true; }
  static bool on_array_end(std::size_t, Code&) { return true; }
  static bool on_string_part(Text, std::size_t, Code&) { return true; }
  static bool on_string(Text, std::size_t, Code&) { return true; }
  static bool on_number_part(Text, Code&) { return true; }
  static bool on_int64(std::int64_t, Text, Code&) { return true; }
  static bool on_uint64(std::uint64_t, Text, Code&) { return true; }
  static bool on_double(double, Text, Code&) { return true; }
  static bool on_bool(bool, Code&) { return true; }
  static bool on_null(Code&) { return true; }
  static bool on_comment_part(Text, Code&) { return true; }
  static bool on_comment(Text, Code&) { return true; }

  bool track_keys;
  bool repeated = false;
  std::string key;
  std::vector<std::set<std::string>> seen;
};

/// The position of the quote that closes the string which opens at `open`.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  for (auto at = text.find('"', open + 1); at != std::string_view::npos; at = text.find('"', at + 1)) {
    const auto backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) return at;
  }
  return text.size();
}

/// The character that a backslash and `letter` stand for; 0 if they are no whole escape.
char unescaped(char letter) {
  switch (letter) {
    case 'n':
      return '\n';
    case 't':
      return '\t';
    case 'r':
      return '\r';
    case '"':
    case '\\':
      return letter;
    default:
      return 0;
  }
}

/// A text that is JSON exactly if `text` is, with the common escapes overwritten. After a string's first
/// escape, Boost.JSON reads it several times more slowly.
std::string with_escapes_blanked(std::string_view text) {
  std::string plain(text);
  for (auto at = text.find('\\'); at < text.size() - 1; at = text.find('\\', at + 2)) {
    if (unescaped(text[at + 1]) != 0) plain[at] = plain[at + 1] = '_';
  }
  return plain;
}

/// What stands between the commas and colons directly inside a container that starts with `opener`.
std::vector<std::string_view> top_level_parts(std::string_view text, char opener) {
  text = trim(text);
  std::vector<std::string_view> parts;
  if (!text.starts_with(opener)) return parts;
  constexpr std::size_t kUsualParts = 16;
  parts.reserve(kUsualParts);
  std::size_t start = 1;
  int depth = 0;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const char next = text[at];
    if (next == '"') at = closing_quote(text, at);
    if (next == '{' || next == '[') ++depth;
    if (next == '}' || next == ']') --depth;
    if (depth < 0 || (depth == 0 && (next == ',' || next == ':'))) {
      if (const auto part = trim(text.substr(start, at - start)); !part.empty()) parts.push_back(part);
      start = at + 1;
    }
  }
  return parts;
}

}  // namespace

Result<void> check_json(std::string_view text, DuplicateKeys duplicates) {
  std::string plain;
  if (duplicates == DuplicateKeys::allow && text.contains('\\')) text = plain = with_escapes_blanked(text);
  json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  json::basic_parser<Checker> parser(options, duplicates);
  json::error_code error;
  const auto used = parser.write_some(false, text.data(), text.size(), error);
  if (parser.handler().repeated) {
    constexpr std::size_t kQuotedBytes = 60;
    return failure("the key \"{}\" appears twice", one_line(parser.handler().key, kQuotedBytes));
  }
  if (!error && used < text.size()) error = json::error::extra_data;
  if (error) return failure("not valid JSON ({})", error.message());
  return {};
}

bool is_json_object(std::string_view text) {
  return trim(text).starts_with('{') && check_json(text);
}

std::vector<JsonMember> json_members(std::string_view object) {
  const auto parts = top_level_parts(object, '{');
  std::vector<JsonMember> members;
  members.reserve(parts.size() / 2);
  for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
    members.push_back({json_string_value(parts[at]).value_or(""), parts[at + 1]});
  }
  return members;
}

std::vector<std::string_view> json_elements(std::string_view array) {
  return top_level_parts(array, '[');
}

std::optional<std::string_view> json_member(std::string_view object, std::string_view key) {
  std::optional<std::string_view> last;
  for (const auto& member : json_members(object)) {
    if (member.key == key) last = member.value;
  }
  return last;
}

std::string_view raw_member(std::string_view object, std::string_view key) {
  return json_member(object, key).value_or("");
}

std::string text_member(std::string_view object, std::string_view key) {
  return json_string_value(raw_member(object, key)).value_or("");
}

std::optional<std::string> json_string_value(std::string_view value) {
  if (value.size() < 2 || !value.starts_with('"')) return std::nullopt;
  auto rest = value.substr(1, value.size() - 2);
  std::string text;
  text.reserve(rest.size());
  for (auto at = rest.find('\\'); at != std::string_view::npos; at = rest.find('\\')) {
    const char meant = at + 1 < rest.size() ? unescaped(rest[at + 1]) : '\0';
    if (meant == 0) {
      const auto parsed = parse_json(value);
      return parsed ? std::optional(std::string(parsed->get_string())) : std::nullopt;
    }
    text.append(rest.substr(0, at)).push_back(meant);
    rest.remove_prefix(at + 2);
  }
  text += rest;
  return text;
}

std::string compact_json(std::string_view value) {
  std::string out;
  out.reserve(value.size());
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (value[at] == '"') {
      const auto end = closing_quote(value, at);
      out += value.substr(at, end + 1 - at);
      at = end;
    } else if (static_cast<unsigned char>(value[at]) > ' ') {
      out += value[at];
    }
  }
  return out;
}

std::string json_quoted(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

std::string_view json_object_in(std::string_view reply) {
  const auto braced = [](std::string_view text) {
    text.remove_prefix(std::min(text.find('{'), text.size()));
    return text.substr(0, text.rfind('}') + 1);
  };
  // A fence may stand inside one of the object's strings, and a brace in the words around a fence.
  const auto opening = reply.find("```");
  const auto closing = reply.rfind("```");
  const bool is_fenced = opening < closing && !trim(reply).starts_with('{') && !is_json_object(braced(reply));
  return braced(is_fenced ? reply.substr(opening, closing - opening) : reply);
}

std::string json_array(std::span<const std::string> elements) {
  return fmt::format("[{}]", fmt::join(elements, ","));
}

void add_element(std::string& elements, std::string_view json) {
  elements.append(",").append(json);
}

std::string json_list(std::string_view elements) {
  return fmt::format("[{}]", elements.substr(elements.empty() ? 0 : 1));
}

void JsonObjectText::begin(std::string_view key) {
  if (out_.size() > 1) out_ += ',';
  append_json_string(out_, key);
  out_ += ':';
}

JsonObjectText& JsonObjectText::raw(std::string_view key, std::string_view json) {
  begin(key);
  out_ += json;
  return *this;
}

JsonObjectText& JsonObjectText::text(std::string_view key, std::string_view text) {
  begin(key);
  append_json_string(out_, text);
  return *this;
}

JsonObjectText& JsonObjectText::integer(std::string_view key, std::int64_t number) {
  return raw(key, fmt::to_string(number));
}

JsonObjectText& JsonObjectText::flag(std::string_view key, bool flag) {
  return raw(key, flag ? "true" : "false");
}

std::string JsonObjectText::finish() {
  out_ += '}';
  return std::exchange(out_, "{");
}

std::string with_json_member(std::string_view object, std::string_view key,
                             std::optional<std::string_view> value) {
  JsonObjectText out;
  for (const auto& member : json_members(object)) {
    if (member.key != key) {
      out.raw(member.key, member.value);
    } else if (value) {
      out.raw(key, *value);
      value.reset();
    }
  }
  if (value) out.raw(key, *value);
  return out.finish();
}

std::string child_pointer(std::string_view pointer, std::string_view key) {
  auto child = std::string(pointer) + '/';
  for (const char letter : key) {
    if (letter == '~' || letter == '/') {
      child += letter == '~' ? "~0" : "~1";
    } else {
      child += letter;
    }
  }
  return child;
}

}  // namespace foregone
