#include "host/tools/tool.hpp"

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone {

json::object ToolRun::parsed() const {
  return or_throw(parse_json_object(understood_arguments(arguments, tool)));
}

std::string understood_arguments(std::string_view arguments, const Tool* tool) {
  if (tool == nullptr || !tool->null_is_absent || !arguments.contains("null") || !is_json_object(arguments))
    return std::string(arguments);
  // A key that is there twice stays so, to be refused: the user may have been shown its other value.
  if (!check_json(arguments, DuplicateKeys::refuse)) return std::string(arguments);
  JsonObjectText kept;
  for (const auto& [key, value] : json_members(arguments)) {
    if (value != "null") kept.raw(key, value);
  }
  return kept.finish();
}

std::string describe_call(const ToolCall& call, const Tool* tool) {
  constexpr std::size_t kBytes = 120;
  const auto arguments = understood_arguments(call.wire_arguments(), tool);
  const auto headline = tool != nullptr ? json_member(arguments, tool->headline) : std::nullopt;
  auto detail =
      headline ? json_string_value(*headline).value_or(std::string(*headline)) : compact_json(arguments);
  if (detail == "{}") detail.clear();
  return one_line((headline && tool->is_shell ? "$" : call.name) + ' ' + detail, kBytes);
}

}  // namespace foregone
