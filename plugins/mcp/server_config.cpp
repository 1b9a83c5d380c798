#include "server_config.hpp"

#include <cstdlib>

#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "host/config/yaml.hpp"
#include "host/plugin/plugin.hpp"
#include "host/plugin/row_schema.hpp"

namespace foregone::mcp {
namespace {

json::object servers_in_file(const std::string& file, const Plugin& plugin) {
  const auto text = or_throw<UsageError>(read_file(file, kMaxYamlBytes));
  const auto document = or_throw<UsageError>(parse_yaml(text, file));
  const auto fields = parse_json_object(document.json).value_or(json::object());
  const std::string key = fields.contains("mcpServers") ? "mcpServers" : "servers";
  if (!fields.contains(key)) throw UsageError("{}: expected an object with the key mcpServers", file);
  if (const auto fault = check_config_value(plugin, "servers", fields.at(key))) {
    throw UsageError("{}: {}", document.where("/" + key + fault->pointer), fault->message);
  }
  return fields.at(key).get_object();
}

/// A file's servers run outside the sandbox, so a repository or the agent must not get to write it unseen.
void require_out_of_reach(const fs::path& file, const std::string& origin, const fs::path& workspace) {
  if (origin.starts_with("--")) return;
  if (file.is_absolute() && !is_within(fs::weakly_canonical(file), workspace)) return;
  throw UsageError("{}: files must be absolute paths outside the workspace; pass {} with --mcp-config",
                   origin, file.string());
}

/// Other programs have keys of their own in the same files, so an unknown one is no error.
void warn_of_unknown_keys(std::string_view name, const json::object& fields, const Plugin& plugin) {
  static const auto known = or_throw(parse_json(plugin.config_schema))
                                .at_pointer("/properties/servers/additionalProperties/properties")
                                .as_object();
  for (const auto& field : fields) {
    const std::string_view key = field.key();
    if (!known.contains(key))
      log::warn("MCP server {}: the key \"{}\" is unknown, and has no effect", name, key);
  }
}

ServerConfig server_from(const json::object& fields, const fs::path& workspace) {
  const auto word = [&](const json::value& value) {
    return value.is_string() ? or_throw(expand_variables(value.get_string(), workspace)) : json_text(value);
  };
  if (text_at(fields, "type") == "sse") throw Error("HTTP+SSE is not supported; use its Streamable HTTP URL");
  if (fields.contains("command") && fields.contains("url")) throw Error("it has both a command and a url");
  ServerConfig server;
  if (const auto* url = fields.if_contains("url")) server.url = word(*url);
  if (const auto* command = fields.if_contains("command")) server.argv.push_back(word(*command));
  for (const auto& argument : array_at(fields, "args")) server.argv.push_back(word(argument));
  for (const auto& variable : object_at(fields, "env"))
    server.environment[variable.key()] = word(variable.value());
  for (const auto& header : object_at(fields, "headers")) server.headers[header.key()] = word(header.value());
  server.folder = fields.contains("cwd") ? workspace / word(fields.at("cwd")) : workspace;
  const auto tools = texts_at(fields, "tools");
  if (fields.contains("tools") && tools != std::vector<std::string>{"*"}) server.tools = tools;
  server.accepts_defaults = text_at(fields, "elicitation") == "defaults";
  return server;
}

Duration seconds_at(const json::object& values, std::string_view key) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(number_at(values, key).value()));
}

Result<std::string> variable_value(std::string_view reference, const fs::path& workspace) {
  if (reference == "workspaceFolder") return workspace.string();
  if (reference.starts_with("env:")) reference.remove_prefix(4);
  const auto fallback = reference.find(":-");
  const std::string name(reference.substr(0, fallback));
  const char* value = std::getenv(name.c_str());
  if (fallback != std::string_view::npos && (value == nullptr || *value == '\0')) {
    return std::string(reference.substr(fallback + 2));
  }
  if (value == nullptr) return failure("the variable {} is not set", name);
  return value;
}

}  // namespace

Result<std::string> expand_variables(std::string_view text, const fs::path& workspace) {
  std::string out;
  while (true) {
    const auto open = text.find("${");
    const auto close = text.find('}', open);
    if (close == std::string_view::npos) return out += text;
    const auto before = text.substr(0, open);
    out += before;
    if (before.ends_with('$')) {
      out += '{';
      text.remove_prefix(open + 2);
      continue;
    }
    auto value = variable_value(text.substr(open + 2, close - open - 2), workspace);
    if (!value) return value;
    out += *value;
    text.remove_prefix(close + 1);
  }
}

std::vector<ServerConfig> configured_servers(const Row& row, const fs::path& workspace) {
  auto entries = object_at(row.values, "servers");
  for (const auto& file : texts_at(row.values, "files")) {
    require_out_of_reach(file, row.origins.at("files"), workspace);
    for (const auto& entry : servers_in_file(file, *row.plugin)) entries[entry.key()] = entry.value();
  }
  std::vector<ServerConfig> servers;
  for (const auto& entry : entries) {
    const std::string name = entry.key();
    const auto& fields = entry.value().get_object();
    if (flag_at(fields, "disabled")) continue;
    warn_of_unknown_keys(name, fields, *row.plugin);
    try {
      auto& server = servers.emplace_back(server_from(fields, workspace));
      server.name = name;
      server.start_limit = seconds_at(row.values, "startSeconds");
      server.call_limit = seconds_at(row.values, "callSeconds");
    } catch (const Error& error) {
      log::warn("MCP server {} is left out: {}", name, error.what());
    }
  }
  return servers;
}

}  // namespace foregone::mcp
