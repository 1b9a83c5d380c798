#include "host/config/yaml.hpp"

#include <yaml-cpp/yaml.h>
#include <set>

#include "host/base/json.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone {
namespace {

// Aliases can make a small file stand for a huge value.
constexpr std::size_t kMaxValues = 100'000;
constexpr std::size_t kMaxJsonBytes = 8 * kMaxYamlBytes;
constexpr int kMaxDepth = 64;

/// YAML 1.2's reading of a scalar, except that a number is one only as JSON writes it: `010` stays text.
void append_scalar(std::string& out, const YAML::Node& node) {
  const auto& text = node.Scalar();
  if (node.Tag() == "?" && !text.empty()) {
    if (const auto lower = ascii_lower(text); lower == "true" || lower == "false") {
      out += lower;
      return;
    }
    if (std::string_view("-0123456789").contains(text.front()) && check_json(text)) {
      out += text;
      return;
    }
  }
  append_json_string(out, valid_utf8(text));
}

/// yaml-cpp takes a lone CR for no line end, so an opening comment would swallow the whole file.
std::string without_lone_cr(std::string text) {
  const bool is_utf16 = text.contains('\0');
  for (auto at = text.find('\r'); !is_utf16 && at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

/// A common slip in a text that has been refused, since yaml-cpp's own words name none of them.
std::string likely_slip(std::string_view text) {
  std::size_t number = 0;
  for (const auto line : lines_of(without_bom(text))) {
    ++number;
    const auto* slip = line.starts_with('\t')          ? "is indented with a tab: YAML needs spaces"
                       : line.contains("\u00A0")       ? "has a no-break space: retype it"
                       : trim(line).starts_with("//")  ? "has a // comment: remove it"
                       : trim(line).starts_with("```") ? "has a Markdown fence: remove it"
                                                       : nullptr;
    if (slip != nullptr) return fmt::format("; line {} {}", number, slip);
  }
  return "";
}

class Converter {
 public:
  explicit Converter(YamlDocument& document) : document_(document), out_(document.json) {}

  void append(const YAML::Node& node, const std::string& pointer, int depth) {
    document_.lines.try_emplace(pointer, node.Mark().line + 1);
    if (depth > kMaxDepth || document_.lines.size() > kMaxValues || out_.size() > kMaxJsonBytes) {
      throw YAML::Exception(node.Mark(),
                            fmt::format("it nests deeper than {} levels, or has more than {} values or "
                                        "{} bytes",
                                        kMaxDepth, kMaxValues, kMaxJsonBytes));
    }
    if (node.IsMap()) {
      append_map(node, pointer, depth);
    } else if (node.IsSequence()) {
      append_list(node, pointer, depth);
    } else if (node.IsScalar()) {
      append_scalar(out_, node);
    } else {
      out_ += "null";
    }
  }

 private:
  void append_map(const YAML::Node& map, const std::string& pointer, int depth) {
    out_ += '{';
    std::set<std::string> seen;
    for (const auto& member : map) {
      if (!member.first.IsScalar()) throw YAML::Exception(member.first.Mark(), "a key must be plain text");
      const auto key = valid_utf8(member.first.Scalar());
      if (!seen.insert(key).second)
        throw YAML::Exception(member.first.Mark(), "the key \"" + key + "\" appears twice");
      if (seen.size() > 1) out_ += ',';
      append_json_string(out_, key);
      out_ += ':';
      const auto child = child_pointer(pointer, key);
      document_.lines.emplace(child, member.first.Mark().line + 1);
      append(member.second, child, depth + 1);
    }
    out_ += '}';
  }

  void append_list(const YAML::Node& list, const std::string& pointer, int depth) {
    out_ += '[';
    std::size_t index = 0;
    for (const auto& element : list) {
      if (index > 0) out_ += ',';
      append(element, fmt::format("{}/{}", pointer, index++), depth + 1);
    }
    out_ += ']';
  }

  YamlDocument& document_;
  std::string& out_;
};

}  // namespace

std::string YamlDocument::where(std::string_view pointer) const {
  if (lines.empty()) return name;
  while (!lines.contains(pointer) && pointer.contains('/')) pointer = pointer.substr(0, pointer.rfind('/'));
  const auto found = lines.find(pointer);
  return fmt::format("{}:{}", name, found != lines.end() ? std::max(found->second, 1) : 1);
}

Result<YamlDocument> parse_yaml(std::string_view text, std::string name) {
  YamlDocument document{.name = std::move(name)};
  if (text.size() > kMaxYamlBytes)
    return failure("{}:1: it is larger than {} bytes", document.name, kMaxYamlBytes);
  try {
    std::vector<YAML::Node> parts;
    for (const auto& part : YAML::LoadAll(without_lone_cr(std::string(text)))) {
      if (!part.IsNull()) parts.push_back(part);
    }
    if (parts.size() > 1)
      throw YAML::Exception(parts[1].Mark(), "a second document starts here; remove the `---`");
    Converter(document).append(parts.empty() ? YAML::Node() : parts.front(), "", 0);
  } catch (const YAML::Exception& error) {
    // yaml-cpp refuses some JSON, such as an emoji escaped as a surrogate pair. Its lines then stay unknown.
    if (check_json(without_bom(text), DuplicateKeys::refuse))
      return YamlDocument{document.name, compact_json(without_bom(text))};
    // These are yaml-cpp's words for nesting that would overflow its stack.
    const auto reason = error.msg == YAML::ErrorMsg::BAD_FILE
                            ? fmt::format("it nests deeper than {} levels", kMaxDepth)
                            : error.msg;
    return failure("{}:{}: not valid YAML: {}{}", document.name, error.mark.line + 1, reason,
                   likely_slip(text));
  }
  return document;
}

Result<YamlDocument> parse_checked_yaml(std::string_view text, std::string name, const Schema& schema) {
  auto document = parse_yaml(text, std::move(name));
  if (!document) return document;
  const auto verdict = schema.check(document->json);
  if (!verdict.valid()) return failure("{}: {}", document->where(verdict.pointer), verdict.reason);
  return document;
}

}  // namespace foregone
