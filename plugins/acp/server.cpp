#include "server.hpp"

#include <re2/re2.h>
#include <charconv>

#include "content.hpp"
#include "host/base/json_text.hpp"
#include "host/base/version.hpp"

namespace foregone::acp {
namespace {

constexpr int kProtocolVersion = 1;
constexpr std::size_t kMaxSessions = 200;
constexpr std::uint32_t kPageSize = 100;
constexpr std::string_view kCapabilities =
    R"({"loadSession":true,"promptCapabilities":{"embeddedContext":true},"mcpCapabilities":{"http":true},)"
    R"("sessionCapabilities":{"list":{},"resume":{},"close":{}}})";

fs::path workspace_in(const json::object& params) {
  const fs::path folder = required_text(params, "cwd");
  std::error_code absent;
  if (!folder.is_absolute() || !fs::is_directory(folder, absent))
    throw Refusal(Code::invalid_params, "cwd must be the absolute path of a folder, not {}", folder.string());
  return resolve_workspace(folder);
}

const json::object& as_object(const json::value& value, std::string_view list) {
  if (!value.is_object()) throw Refusal(Code::invalid_params, "{} must be a list of objects", list);
  return value.get_object();
}

/// The editor's words are final, while the row `mcp` would expand a `${NAME}` in them.
json::value literal(std::string_view word) {
  const auto rest = word.substr(word.rfind('}') + 1);
  std::string escaped(word.substr(0, word.size() - rest.size()));
  RE2::GlobalReplace(&escaped, R"(\$\{)", "$${");
  return json::string(escaped.append(rest));
}

/// A list of `{name, value}` as a map.
json::object named_values(const json::object& server, std::string_view key) {
  json::object values;
  for (const auto& element : array_at(server, key)) {
    const auto& pair = as_object(element, key);
    values[required_text(pair, "name")] = literal(text_at(pair, "value"));
  }
  return values;
}

/// A server as the row `mcp` describes one.
json::object server_config(const json::object& server) {
  const auto type = text_at(server, "type");
  if (type == "http")
    return {{"url", literal(required_text(server, "url"))}, {"headers", named_values(server, "headers")}};
  if (!type.empty() && type != "stdio")
    throw Refusal(Code::invalid_params, "an MCP server must be of the type stdio or http, not {}", type);
  json::array arguments;
  for (const auto& word : texts_at(server, "args")) arguments.push_back(literal(word));
  return {{"command", literal(required_text(server, "command"))},
          {"args", arguments},
          {"env", named_values(server, "env")}};
}

}  // namespace

Task<std::string> Server::handle(std::string method, json::object params) {
  if (method == "initialize") co_return initialize(params);
  if (method == "session/list") co_return list(params);
  if (method == "session/new")
    co_return JsonObjectText().text("sessionId", open(options_for(params), "")->id()).finish();
  if (method == "session/prompt") {
    const auto session = session_in(params);
    co_return co_await session->prompt(prompt_text(required_array(params, "prompt")));
  }
  if (method == "session/load" || method == "session/resume") {
    const auto session = co_await reopen(params);
    if (method == "session/load") co_await session->replay();
  } else if (method == "session/cancel") {
    session_in(params)->cancel();
  } else if (method == "session/close") {
    co_await close(session_in(params));
  } else {
    throw Refusal(Code::method_not_found, "Foregone has no method {}", method);
  }
  co_return "{}";
}

std::string Server::initialize(const json::object& params) {
  if (!integer_at(params, "protocolVersion"))
    throw Refusal(Code::invalid_params, "protocolVersion must be a whole number");
  const auto* notices = object_at(object_at(params, "clientCapabilities"), "session").if_contains("notices");
  takes_notices_ = notices != nullptr && notices->is_object();
  const json::object info{{"name", "foregone"}, {"title", "Foregone"}, {"version", version()}};
  JsonObjectText result;
  result.integer("protocolVersion", kProtocolVersion).raw("agentCapabilities", kCapabilities);
  return result.raw("agentInfo", json_text(info)).raw("authMethods", "[]").finish();
}

std::string Server::list(const json::object& params) {
  const auto cursor = text_at(params, "cursor");
  std::uint32_t skipped = 0;
  if (!cursor.empty() &&
      std::from_chars(cursor.data(), cursor.data() + cursor.size(), skipped).ec != std::errc())
    throw Refusal(Code::invalid_params, "cursor must be the nextCursor of an earlier page");
  const auto end = std::int64_t{skipped} + kPageSize;
  const auto workspace = text_at(params, "cwd").empty() ? fs::path() : workspace_in(params);
  const auto stored = SessionLog(*options_.home).list(workspace, end + 1);
  json::array page;
  for (std::int64_t at = skipped; at < std::min<std::int64_t>(end, std::ssize(stored)); ++at) {
    const auto& one = stored[at];
    page.emplace_back(json::object{
        {"sessionId", one.id}, {"cwd", one.workspace}, {"title", one.title}, {"updatedAt", one.updated}});
  }
  json::object result{{"sessions", page}};
  if (std::ssize(stored) > end) result["nextCursor"] = std::to_string(end);
  return json_text(result);
}

std::shared_ptr<EditorSession> Server::open(const HostOptions& options, std::string resume) {
  if (sessions_.size() >= kMaxSessions)
    throw Refusal(Code::invalid_request, "{} sessions are open: close one first", kMaxSessions);
  auto session = std::make_shared<EditorSession>(connection_, options, std::move(resume), takes_notices_);
  sessions_[session->id()] = session;
  return session;
}

Task<std::shared_ptr<EditorSession>> Server::reopen(const json::object& params) {
  const std::string id(required_text(params, "sessionId"));
  const auto options = options_for(params);
  // A session is stored from its first prompt on.
  if (!SessionLog(*options_.home).find(id)) co_return session_in(params);
  if (sessions_.contains(id)) co_await close(session_in(params));
  co_return open(options, id);
}

Task<> Server::close(std::shared_ptr<EditorSession> session) {
  sessions_.erase(session->id());
  co_await session->stop();
}

std::shared_ptr<EditorSession> Server::session_in(const json::object& params) const {
  const auto id = required_text(params, "sessionId");
  const auto found = sessions_.find(id);
  if (found == sessions_.end())
    throw Refusal(Code::not_found, "there is no open session {}: start a new one, or load a stored one", id);
  return found->second;
}

HostOptions Server::options_for(const json::object& params) const {
  auto options = options_;
  options.workspace = workspace_in(params);
  json::object servers;
  for (const auto& element : array_at(params, "mcpServers")) {
    const auto& server = as_object(element, "mcpServers");
    servers[required_text(server, "name")] = server_config(server);
  }
  if (!servers.empty())
    options.settings.push_back({"mcp", "servers", std::move(servers), "the editor's mcpServers"});
  return options;
}

}  // namespace foregone::acp
