#include "clients.hpp"

#include <algorithm>

#include "message.hpp"

namespace foregone::gateway {
namespace {

// Neither client marks a shell's success, so text with no failure marker is one. A marker that is not at the
// end may be output, or may have had text added. pi passes on an extension's refusal as it is worded, with no
// mark and no line end, so there text without one proves nothing, unless it is a number or a word of success.
// Nor does pi mark death by a signal: a command that sends one, or a crash's last words, are all there is to
// see.
constexpr std::string_view kShipped = R"json([
{"name": "pi",
 "match": {"tool": "bash", "arguments": ["command", "timeout"],
           "description": "\\AExecute a bash command in the current working directory"},
 "tools": {
  "bash": {
   "command": "command",
   "refused": "\\A(?:Validation failed for tool \"|Tool execution was blocked\\z|No result provided\\z|Tool \\S+ not found\\z|Working directory does not exist: |No bash shell found|Custom shell path not found: |spawn .*\\bE[A-Z0-9]+\\z)",
   "failed": "(?:\\A|\\n\\n)Command (?:aborted|timed out after \\S+ seconds)\\z",
   "exitCode": "\\n\\nCommand exited with code ([1-9]\\d*)\\z",
   "unknown": "Command (?:exited with code [^0]|aborted|timed out after )|\\A(?:Command failed: |Extension failed)|(?m:^(?:Fatal Python error: |FATAL ERROR: |fatal runtime error: |terminate called |\\*\\*\\* .* \\*\\*\\*: terminated|(?:free|malloc|realloc)\\(\\): |double free or corruption)|: Assertion .* failed\\.$)",
   "unknownCommand": "\\b(?:p?kill|killall|ulimit)\\b|\\bfuser\\b.* -\\w*k|\\btimeout +(?:-\\S+ +(?:[A-Z]+ +)?)*(?:-k|--kill|(?:-s ?|--signal[= ])(?:9|\\w*KILL))",
   "success": "\\n(?:\\x1b\\[[0-9;?]*[A-Za-z])*\\z|\\A\\(no output\\)\\z|\\n\\n\\[Showing .*Full output: .*\\]\\z|\\A(?i:[\\d.]+|ok|done|true|success|(?:\\d+ )?passed)\\z"},
  "edit": {"success": "\\ASuccessfully replaced \\d+ block\\(s\\) in .*\\.\\z"},
  "write": {"success": "\\ASuccessfully wrote \\d+ bytes to .*\\z"},
  "read": {"success": "\\n\\z"}}},
{"name": "dsh",
 "match": {"tool": "bash", "arguments": ["command", "description"],
           "description": "\\AExecute a bash command \\(`bash -c`\\) and return its stdout/stderr"},
 "tools": {
  "bash": {
   "command": "command",
   "refused": "\\AError: ",
   "failed": "(?m)^\\[(?:timed out after |killed by signal: |sandbox: )",
   "unknown": "\\Astarted background job |\\[exit code: [^0]|\\[output truncated; |tool result middle pruned|Full formatted result stored at: ",
   "exitCode": "\\n\\[exit code: ([1-9]\\d*)\\]\\z",
   "success": "\\A(?s:.)",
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
  for (const auto& [tool, rule] : object_at(row, "tools")) {
    auto& laid = shipped["tools"].as_object().emplace(tool, json::object()).first->value().as_object();
    for (const auto& [key, pattern] : rule.as_object()) laid[key] = pattern;
  }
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
