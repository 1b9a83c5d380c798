#include "host/base/console.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/plugin/host.hpp"

namespace foregone {
namespace {

/// `value` without what may be a credential: the values in any map named `env` or `headers`.
json::value redacted(json::value value, std::string_view key) {
  if (auto* map = value.if_object()) {
    const bool secret = key == "env" || key == "headers";
    for (auto& member : *map)
      member.value() = secret ? "(hidden)" : redacted(std::move(member.value()), member.key());
  } else if (auto* list = value.if_array()) {
    for (auto& item : *list) item = redacted(std::move(item), key);
  }
  return value;
}

json::object row_json(const Row& row) {
  json::object origins;
  for (const auto& [key, origin] : row.origins) origins[key] = valid_utf8(origin);
  if (!row.disabled_origin.empty()) origins["disabled"] = valid_utf8(row.disabled_origin);
  return {{"id", row.plugin->id},
          {"disabled", row.disabled},
          {"config", redacted(row.values, "")},
          {"origins", origins}};
}

/// Prints the row as YAML that `--patch` accepts.
void print_row(const Row& row) {
  const auto line = [](const std::string& text, std::string_view comment) {
    console::out("{:<44} # {}", text, comment);
  };
  line(fmt::format("- id: {}", row.plugin->id), row.plugin->summary);
  if (!row.disabled_origin.empty()) line(fmt::format("  disabled: {}", row.disabled), row.disabled_origin);
  if (!row.values.empty()) console::out("  config:");
  for (const auto& member : row.values) {
    const std::string_view key = member.key();
    line(fmt::format("    {}: {}", key, json_text(redacted(member.value(), key))),
         row.origins.find(key)->second);
  }
}

Task<ExitCode> print_config(Invocation& invocation) {
  json::array rows;
  for (const auto& row : invocation.host().config().rows()) {
    if (invocation.json()) {
      rows.push_back(row_json(row));
    } else {
      print_row(row);
    }
  }
  if (invocation.json()) console::json_line(json_text(rows));
  co_return ExitCode::done;
}

}  // namespace

Command config_command() {
  return {.name = "config",
          .summary = "Print the effective configuration, and where each value came from",
          .runs_turns = true,
          .run = print_config};
}

}  // namespace foregone
