#include "clients.hpp"

#include <algorithm>

#include "message.hpp"

namespace foregone::gateway {
namespace {

// Neither client marks a success, and an extension of either may refuse a call in any words. Those words do
// not end in a line end, as nearly all output does, so only text that does is taken for a success.
constexpr std::string_view kShipped = R"json([
{"name": "pi",
 "match": {"tool": "bash", "arguments": ["command", "timeout"],
           "description": "\\AExecute a bash command in the current working directory\\. "},
 "tools": {
  "bash": {
   "command": "command",
   "refused": "\\A(?:Validation failed for tool \"|Tool execution was blocked\\z|No result provided\\z)",
   "failed": "(?:\\A|\\n\\n)Command (?:aborted|timed out after \\S+ seconds)\\z",
   "exitCode": "\\n\\nCommand exited with code ([1-9]\\d*)\\z",
   "success": "(?:\\n|\\A\\(no output\\))\\z"},
  "edit": {"success": "\\ASuccessfully replaced \\d+ block\\(s\\) in .*\\.\\z"},
  "write": {"success": "\\ASuccessfully wrote \\d+ bytes to .*\\z"},
  "read": {"success": "\\n\\z"}}},
{"name": "dsh",
 "match": {"tool": "bash", "arguments": ["command", "description"],
           "description": "\\AExecute a bash command \\(`bash -c`\\) and return its stdout/stderr\\. "},
 "tools": {
  "bash": {
   "command": "command",
   "refused": "\\AError: ",
   "failed": "(?m)^\\[(?:timed out after |killed by signal: |sandbox: )",
   "unknown": "\\[output truncated; |tool result middle pruned|Full formatted result stored at: ",
   "exitCode": "\\n\\[exit code: ([1-9]\\d*)\\]\\z",
   "success": "(?:\\n|\\A\\(no output\\))\\z",
   "stderr": "((?:\\A|\\n)\\[stderr\\]\\n)",
   "empty": "\\A\\(no output\\)\\z"},
  "edit": {
   "refused": "\\AError: ",
   "success": "\\AThe file .* has been updated(?: successfully|\\. All occurrences were successfully replaced)\\.\\z"},
  "write": {
   "refused": "\\AError: ",
   "success": "\\A<path>.*</path>\\n<type>file</type>\\n<content>\\n(?:Created|Updated) file\\n</content>\\z"},
  "read": {
   "refused": "\\AError: ",
   "unknown": "tool result middle pruned|\\(line truncated",
   "success": "(?s)\\A<path>.*\\n\\(End of file - total \\d+ lines\\)\\n</content>\\z"}}}
])json";

void lay_over(json::object& shipped, const json::object& row) {
  if (row.contains("match")) shipped["match"] = row.at("match");
  for (const auto& [tool, rule] : object_at(row, "tools")) shipped["tools"].as_object()[tool] = rule;
}

}  // namespace

Client::Client(const json::object& row)
    : name(text_at(row, "name")),
      tool_(text_at(object_at(row, "match"), "tool")),
      arguments_(texts_at(object_at(row, "match"), "arguments")),
      description_(object_at(row, "match"), "description") {
  if (tool_.empty()) throw UsageError("in the row gateway, the client {} needs a match", name);
  for (const auto& [tool, rule] : object_at(row, "tools")) rules.emplace(tool, ResultRule(rule.as_object()));
}

bool Client::is_marked_by(const ToolSpec& tool) const {
  if (tool.name != tool_ || (description_ && !description_.found_in(tool.description))) return false;
  const auto properties = Fields(tool.parameters).object("properties");
  return std::ranges::none_of(arguments_, [&](const auto& key) { return properties.raw(key).empty(); });
}

std::vector<Client> known_clients(const json::array& configured) {
  auto shipped = or_throw(parse_json(kShipped)).as_array();
  std::vector<Client> clients;
  for (const auto& row : configured) {
    auto* same =
        std::ranges::find_if(shipped, [&](auto& other) { return other.at("name") == row.at("name"); });
    if (same != shipped.end()) {
      lay_over(same->as_object(), row.as_object());
    } else {
      clients.emplace_back(row.as_object());
    }
  }
  for (const auto& row : shipped) clients.emplace_back(row.as_object());
  return clients;
}

}  // namespace foregone::gateway
