#include "skill.hpp"

#include <algorithm>

#include "host/base/json.hpp"
#include "host/base/text.hpp"
#include "host/config/yaml.hpp"

namespace foregone::instructions {
namespace {

constexpr std::size_t kNameBytes = 64;
constexpr std::size_t kDescriptionBytes = 1024;

/// Text from a web page has no-break spaces, and text from a terminal colours; either would hide a key.
std::string plain(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  auto out = printable(text);
  for (auto at = out.find(kNoBreakSpace); at != std::string::npos; at = out.find(kNoBreakSpace, at))
    out.replace(at, kNoBreakSpace.size(), " ");
  return out;
}

/// Many skills say `description: Use when: ...`, which YAML refuses. Such a value becomes a block scalar.
std::string as_yaml(std::string_view line) {
  constexpr std::string_view kKey = "description:";
  const auto value = line.starts_with(kKey) ? trim(line.substr(kKey.size())) : "";
  const bool needs_help = value.contains(": ") && !value.starts_with('"') && !value.starts_with('\'');
  return needs_help ? fmt::format("{} >\n {}\n", kKey, value) : fmt::format("{}\n", line);
}

}  // namespace

Result<Skill> parse_skill(std::string_view text, std::string_view folder_name) {
  const auto cleaned = plain(text);
  const auto lines = lines_of(cleaned);
  const auto is_fence = [](std::string_view line) { return trim(line) == "---"; };
  const bool opens = !lines.empty() && is_fence(lines.front());
  const auto end = opens ? std::find_if(lines.begin() + 1, lines.end(), is_fence) : lines.end();
  if (end == lines.end()) return failure("it does not start with a name and a description between --- lines");

  std::string yaml = "\n";
  std::for_each(lines.begin() + 1, end, [&](std::string_view line) { yaml += as_yaml(line); });
  const auto document = parse_yaml(yaml, "SKILL.md");
  if (!document) return std::unexpected(document.error());
  const auto fields = parse_json_object(document->json).value_or(json::object());
  const auto name = trim(text_at(fields, "name"));
  Skill skill{one_line(name.empty() ? folder_name : name, kNameBytes),
              one_line(text_at(fields, "description"), kDescriptionBytes)};
  if (skill.description.empty()) return failure("its front matter has no `description`");
  return skill;
}

}  // namespace foregone::instructions
