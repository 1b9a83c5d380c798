#include "server.hpp"

#include <algorithm>
#include <set>

#include "handshake.hpp"
#include "host/base/json_text.hpp"
#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "messages.hpp"
#include "tool_mapping.hpp"

namespace foregone::mcp {
namespace {

using namespace std::chrono_literals;

/// A server that hangs at its start must not hold up every turn.
constexpr auto kPauseAfterHanging = 5min;
constexpr int kMaxListingsInARow = 3;
constexpr int kMaxInputRounds = 8;

double seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

/// The `tools` arrays of all pages.
Task<std::vector<std::string>> list_tools(Connection& connection) {
  std::vector<std::string> pages;
  std::set<std::string> cursors;
  std::string params = "{}";
  for (std::size_t bytes = 0; bytes <= kMaxMessageBytes;) {
    const auto page = co_await connection.request("tools/list", params);
    pages.emplace_back(raw_member(page, "tools"));
    const auto cursor = text_member(page, "nextCursor");
    if (cursor.empty() || !cursors.insert(cursor).second) co_return pages;
    params = JsonObjectText().text("cursor", cursor).finish();
    bytes += page.size();
  }
  throw Error("its list of tools is over 32 MB");
}

Task<std::string> call_tool(Connection& connection, std::string params, http::ClientHeaders headers,
                            bool accepts_defaults) {
  for (int round = 0; round < kMaxInputRounds; ++round) {
    auto result = co_await connection.request("tools/call", params, headers);
    const auto type = text_member(result, "resultType");
    if (type.empty() || type == "complete") co_return result;
    if (type != "input_required") throw Error("its result has the unknown type {}", one_line(type, 40));
    params = compact_json(or_throw(with_inputs(params, result, accepts_defaults)));
  }
  throw Error("it keeps asking for input");
}

/// Any answer will do: it shows that what the server sent before it has been read.
Task<> round_trip(Connection& connection) {
  try {
    co_await connection.request(connection.is_modern() ? "server/discover" : "ping");
  } catch (const Error& error) {
    log::debug("an MCP server did not answer a ping: {}", error.what());
  }
}

}  // namespace

Server::~Server() {
  if (connection_) connection_->close("the host is stopping");
}

void Server::hang_up() {
  if (is_running()) connection_->hang_up();
}

bool Server::should_start() const {
  return updating_ || (!is_running() && std::chrono::steady_clock::now() >= next_try_);
}

bool Server::is_stale() const {
  return is_running() && (updating_ || connection_->tools_stale);
}

Task<> Server::update() {
  // Sessions that wait for one update share its outcome, or each would sit out a time-out of its own.
  const bool shared = updating_;
  while (updating_) co_await updated_.wait();
  if (is_running() && !connection_->tools_stale) co_return;
  if (!shared || failure_.empty()) co_await attempt_update();
  if (!failure_.empty()) throw Error("MCP server {} is not available: {}", config_.name, failure_);
}

Task<> Server::attempt_update() {
  updating_ = true;
  failure_.clear();
  bool finished = false;
  const Registration release([&] {
    // Its tools are now unknown. They are listed again, and compared, before any of them runs.
    if (!finished && connection_) connection_->close("its tools could not be listed");
    updating_ = false;
    updated_.notify();
  });
  try {
    finished = co_await within(config_.start_limit, start_and_list());
    if (finished) co_return;
    next_try_ = std::chrono::steady_clock::now() + kPauseAfterHanging;
    failure_ = fmt::format("it listed no tools within {:g} s (startSeconds)", seconds(config_.start_limit));
  } catch (const Error& error) {
    failure_ = error.what();
  }
}

Task<> Server::start() {
  std::optional<std::string> capabilities;
  if (survives_probe_) {
    connection_ = Connection::open(config_);
    try {
      capabilities = co_await negotiate(*connection_, config_);
    } catch (const Error&) {
      if (connection_->is_open()) throw;
    }
  }
  if (!capabilities) {
    // Some older servers die of any request that comes before `initialize`.
    connection_ = Connection::open(config_);
    capabilities = co_await initialize(*connection_, config_);
    survives_probe_ = false;
  }
  tools_capability_ = raw_member(*capabilities, "tools");
  if (!connection_->is_modern() || raw_member(tools_capability_, "listChanged") == "true")
    connection_->listen();
}

Task<> Server::start_and_list() {
  if (is_running()) {
    try {
      co_await list_until_settled();
      co_return;
    } catch (const SessionExpired& expired) {
      connection_->close(expired.what());
    }
  }
  co_await start();
  co_await list_until_settled();
}

Task<> Server::list_until_settled() {
  std::vector<std::string> pages;
  for (int listings = 0; listings < kMaxListingsInARow && connection_->tools_stale; ++listings) {
    connection_->tools_stale = false;
    if (!tools_capability_.empty()) pages = co_await list_tools(*connection_);
  }
  if (pages != pages_) publish(pages);
  pages_ = std::move(pages);
}

void Server::publish(const std::vector<std::string>& pages) {
  offered_.clear();
  for (const auto& page : pages) {
    for (const auto listing : json_elements(page)) {
      const auto name = text_member(listing, "name");
      if (name.empty() || (config_.tools && std::ranges::count(*config_.tools, name) == 0)) continue;
      if (text_member(raw_member(listing, "execution"), "taskSupport") == "required") continue;
      auto tool = tool_from(config_.name, listing);
      const Offer offer{name, tool.spec, tool.effect};
      if (catalogue_.find(offer.spec.name)) {
        log::warn("MCP server {}: a second tool named {} is left out", config_.name, offer.spec.name);
        continue;
      }
      tool.run = [this, offer](ToolRun& run) { return call(offer, run); };
      offered_.emplace(offer.spec.name, Offered{offer, catalogue_.add(std::move(tool))});
    }
  }
}

Task<ToolResult> Server::call(Offer offer, ToolRun& run) {
  const auto arguments = compact_json(run.arguments);
  for (bool first_try = true;; first_try = false) {
    co_await update();
    const auto now = offered_.find(offer.spec.name);
    if (now == offered_.end() || now->second.offer != offer) {
      throw Error("MCP server {} has changed or withdrawn this tool, so nothing ran", config_.name);
    }
    const auto connection = connection_;
    try {
      co_return co_await call_on(*connection, offer, arguments);
    } catch (const Error& error) {
      const bool expired = dynamic_cast<const SessionExpired*>(&error) != nullptr;
      if (expired) connection->close(error.what());
      if (expired && first_try) continue;
      throw Error("MCP server {}: {}{}", config_.name, error.what(),
                  connection->is_open() ? "" : "; the call may have had effects; the next one reconnects");
    }
  }
}

Task<ToolResult> Server::call_on(Connection& connection, const Offer& offer, std::string_view arguments) {
  auto params = JsonObjectText().text("name", offer.name).raw("arguments", arguments).finish();
  http::ClientHeaders headers;
  if (connection.is_modern()) headers = call_headers(offer.name, offer.spec.parameters, arguments);
  const auto result =
      co_await within(config_.call_limit,
                      call_tool(connection, std::move(params), std::move(headers), config_.accepts_defaults));
  if (!result) {
    const auto reason = fmt::format("no answer within {:g} s (callSeconds)", seconds(config_.call_limit));
    connection.close(reason);
    throw Error("{}", reason);
  }
  co_await catch_up_with(connection);
  co_return result_from(*result);
}

/// The news that a call changed the tools may trail its result, yet must be known before the next decision.
Task<> Server::catch_up_with(Connection& connection) {
  if (raw_member(tools_capability_, "listChanged") != "true") co_return;
  // HTTP streams keep no order among themselves, so there only a new listing is sure.
  const bool ordered = config_.url.empty() && answers_pings_;
  if (ordered) answers_pings_ = co_await within(1s, round_trip(connection));
  if (!ordered || !answers_pings_) connection.tools_stale = true;
}

}  // namespace foregone::mcp
