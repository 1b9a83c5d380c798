#include "admission.hpp"

#include <re2/re2.h>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "json_equality.hpp"

namespace foregone::harnessmm {
namespace {

constexpr std::size_t kDetailBytes = 240;

std::optional<std::string> placeholder_in_text(const std::string& text, bool is_command) {
  // Most values have none of these marks, and so spare the process from compiling the patterns.
  constexpr std::size_t kLongestWord = 16;
  if (text.size() > kLongestWord && text.find_first_of("<{") == std::string::npos) return std::nullopt;
  const auto word = ascii_lower(trim(text));
  if (word == "tbd" || word == "..." || word == "…") return text;
  if (text.find_first_of("<{") == std::string::npos) return std::nullopt;

  static const RE2 whole(R"(( *(?:<[A-Za-z][\w./ -]*\w>|\{\{[^{}\n]*\}\}) *))");
  static const RE2 reference(
      R"((\{\{ *(?:root|prev|[A-P]|(?:step_?)?\d+)\.(?:stdout|stderr|return_code|output|result)\b(?: *\}\})?))");
  static const RE2 in_command(
      R"((?:^|[^<])(<[A-Z][A-Z0-9_]+>|[{$]\{ *\w+\.(?:stdout|stderr|return_code)\b))");
  std::string found;
  const bool any = RE2::FullMatch(text, whole, &found) || RE2::PartialMatch(text, reference, &found) ||
                   (is_command && RE2::PartialMatch(text, in_command, &found));
  return any ? std::optional(found) : std::nullopt;
}

/// `command` is the key, in `value` itself, of a shell command.
std::optional<std::string> placeholder_in(std::string_view value,
                                          std::optional<std::string_view> command = {}) {
  if (const auto text = json_string_value(value)) return placeholder_in_text(*text, false);
  for (const auto element : json_elements(value)) {
    if (auto found = placeholder_in(element)) return found;
  }
  for (const auto& member : json_members(value)) {
    const auto line = member.key == command ? json_string_value(member.value) : std::nullopt;
    if (auto found = line ? placeholder_in_text(*line, true) : placeholder_in(member.value)) return found;
  }
  return std::nullopt;
}

bool repeats(const Action& action, const ToolCall& root, const Catalogue& tools) {
  if (action.after != kRoot || action.is_else() || action.tool != root.name) return false;
  const auto arguments = root.wire_arguments();
  if (!then_of(arguments, tools.find(root.name).get())) return same_json(action.arguments, arguments);
  return same_json(action.arguments, with_json_member(arguments, "then", std::nullopt));
}

/// Throws `Error` if the bank is invalid.
void validate(const Bank& bank, const ToolCall& root, const Catalogue& tools, const Limits& limits) {
  if (bank.actions.size() > limits.actions) throw Error("it has over {}", counted(limits.actions, "action"));
  for (const auto& action : bank.actions) {
    require_callable(action, tools);
    require_literal(action, tools);
    if (repeats(action, root, tools)) throw Error("its first action repeats the call itself");
  }
}

}  // namespace

std::optional<Obstacle> check_live(const Action& action, const Catalogue& tools) {
  if (action.say) return std::nullopt;
  const auto tool = tools.find(action.tool);
  if (!tool) return Obstacle{reason::kToolMissing, fmt::format("there is no tool named \"{}\"", action.tool)};
  const auto verdict = tool->check(action.arguments);
  if (verdict.valid()) return std::nullopt;
  if (verdict.invalid()) {
    return Obstacle{reason::kInvalidArguments,
                    fmt::format("arguments of {}: {}", action.tool, verdict.reason)};
  }
  return Obstacle{reason::kSchemaUnchecked, fmt::format("calls of {} cannot be checked ahead", action.tool)};
}

void require_callable(const Action& action, const Catalogue& tools) {
  const auto tool = action.say ? nullptr : tools.find(action.tool);
  if (tool && then_of(action.arguments, tool.get())) throw Error("a stored call has a then of its own");
  const auto obstacle = check_live(action, tools);
  if (obstacle && obstacle->reason != reason::kSchemaUnchecked) throw Error("{}", obstacle->detail);
}

void require_literal(const Action& action, const Catalogue& tools) {
  const auto tool = action.say ? nullptr : tools.find(action.tool);
  const auto command =
      tool && tool->is_shell ? std::optional<std::string_view>(tool->headline) : std::nullopt;
  if (const auto found = placeholder_in(action.arguments, command)) {
    throw Error("{} is a placeholder; arguments must be literal", *found);
  }
}

std::optional<Obstacle> admit(const WrittenBank& written, const ToolCall& root, const Catalogue& tools,
                              const Limits& limits) {
  try {
    if (!written.bank) throw Error("{}", written.bank.error());
    validate(*written.bank, root, tools, limits);
  } catch (const Error& error) {
    return Obstacle{reason::kInvalidBank, one_line(error.what(), kDetailBytes)};
  }
  if (written.form == Form::tag && written.bank->longest_chain() < limits.shortest_tag_chain) {
    return Obstacle{reason::kChainTooShort,
                    fmt::format("a plan needs a chain of {}", counted(limits.shortest_tag_chain, "action"))};
  }
  return std::nullopt;
}

}  // namespace foregone::harnessmm
