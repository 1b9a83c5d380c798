#include "routine.hpp"

#include <algorithm>

#include "host/base/embedded.hpp"
#include "host/base/json.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::routines {
namespace {

/// A string in quotes, with escapes for all that a reviewer would not see. JSON's escapes are YAML's too.
std::string in_quotes(std::string_view text) {
  const auto json = json_quoted(text);
  std::string out;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(json[index]); };
    const bool is_c1 = byte(at) == 0xC2 && byte(at + 1) < 0xA0;
    if (is_c1) ++at;
    out += is_c1 || byte(at) == 0x7F ? fmt::format("\\u{:04x}", byte(at)) : std::string(1, json[at]);
  }
  return out;
}

std::string indented(std::string_view text, std::string_view indent) {
  std::string out;
  for (const auto line : lines_of(text)) out += fmt::format("\n{}{}", line.empty() ? "" : indent, line);
  return out;
}

bool reads_as(std::string_view scalar, std::string_view text) {
  const auto document = parse_yaml(fmt::format("key: {}\nnext: 0\n", scalar), "");
  return document && json_string_value(raw_member(document->json, "key")) == text;
}

/// The plainest spelling that the reader takes for this very text.
std::string scalar(std::string_view text, const std::string& indent) {
  if (printable(text) != text) return in_quotes(text);
  const auto* block = text.ends_with('\n') ? "|" : "|-";
  auto plain = text.contains('\n') ? block + indented(text, indent) : std::string(text);
  return reads_as(plain, text) ? plain : in_quotes(text);
}

/// A JSON value as YAML blocks. Its first line is left without `indent`; it follows a `- ` or a line end.
std::string yaml_of(std::string_view value, const std::string& indent) {
  if (const auto text = json_string_value(value)) return scalar(*text, indent);
  const auto deeper = indent + "  ";
  std::vector<std::string> lines;
  for (const auto element : json_elements(value)) lines.push_back("- " + yaml_of(element, deeper));
  for (const auto& [key, member] : json_members(value)) {
    const bool is_word =
        !key.empty() && std::ranges::all_of(key, [](char c) { return c >= '_' && c <= 'z' && c != '`'; });
    const bool is_block = member.size() > 2 && (member.starts_with('{') || member.starts_with('['));
    lines.push_back(fmt::format("{}:{}{}", is_word && key != "null" ? key : in_quotes(key),
                                is_block ? "\n" + deeper : " ", yaml_of(member, deeper)));
  }
  return lines.empty() ? std::string(value) : fmt::to_string(fmt::join(lines, "\n" + indent));
}

}  // namespace

std::string Routine::explain(const StepFault& fault) const {
  return fmt::format("{}: {}", document.where("/steps" + fault.pointer), fault.why);
}

Result<Routine> parse_routine(std::string_view text, std::string name, std::string file) {
  static const Schema schema{std::string(embedded("schemas/routine.json"))};
  auto document = parse_checked_yaml(text, std::move(file), schema);
  if (!document) {
    const bool wants_text = document.error().contains("string");
    return failure("{}{}", document.error(), wants_text ? "; put the text in quotes" : "");
  }

  Routine routine{std::move(name), text_member(document->json, "description"),
                  std::string(raw_member(document->json, "steps"))};
  routine.document = std::move(*document);
  return routine;
}

Result<std::string> routine_yaml(std::string_view description, std::string_view steps) {
  const auto file =
      JsonObjectText().integer("version", 1).text("description", description).raw("steps", steps).finish();
  auto yaml = yaml_of(file, "") + '\n';
  const auto again = parse_yaml(yaml, "the routine");
  if (!again) return std::unexpected(again.error());
  if (yaml_of(again->json, "") + '\n' != yaml)
    return failure("its arguments cannot be written exactly as YAML");
  return yaml;
}

}  // namespace foregone::routines
