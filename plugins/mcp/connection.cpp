#include "connection.hpp"

#include <boost/asio/this_coro.hpp>

#include "host/base/json_text.hpp"
#include "host/base/log.hpp"
#include "host/base/registration.hpp"
#include "host/base/text.hpp"
#include "messages.hpp"

namespace foregone::mcp {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kQuotedBytes = 2000;
constexpr std::size_t kMaxAnswersInFlight = 64;

JsonObjectText envelope() {
  JsonObjectText message;
  message.text("jsonrpc", "2.0");
  return message;
}

std::string result_of(std::string_view response) {
  if (const auto sound = check_json(response); !sound) throw Error("its answer is {}", sound.error());
  if (const auto result = raw_member(response, "result"); result.starts_with('{')) return std::string(result);
  if (const auto error = raw_member(response, "error"); error.starts_with('{')) throw Refused(error);
  throw Error("its answer has no result");
}

}  // namespace

Refused::Refused(std::string_view error)
    : Error("{} (error {})", one_line(text_member(error, "message"), kQuotedBytes),
            one_line(raw_member(error, "code"), 20)),
      error(error) {}

std::shared_ptr<Connection> Connection::open(const ServerConfig& config) {
  auto connection = std::make_shared<Connection>();
  connection->over_http_ = !config.url.empty();
  connection->accepts_defaults_ = config.accepts_defaults;
  Inbox inbox{std::bind_front(&Connection::receive, connection.get()),
              std::bind_front(&Connection::close, connection.get())};
  connection->transport_ = (connection->over_http_ ? open_http : open_stdio)(config, std::move(inbox));
  return connection;
}

bool Connection::is_modern() const {
  return version_ == kModernVersion;
}

http::ClientHeaders Connection::with_version(http::ClientHeaders headers) const {
  if (!version_.empty()) headers.emplace_back("MCP-Protocol-Version", version_);
  return headers;
}

Task<std::string> Connection::request(std::string method, std::string params, http::ClientHeaders headers) {
  if (closed_) throw Error("{}", *closed_);
  const auto alive = shared_from_this();
  const auto id = std::to_string(++last_id_);
  const auto& response = responses_[id];
  const Registration forget([&] { responses_.erase(id); });
  if (is_modern()) {
    params = with_modern_meta(params, accepts_defaults_);
    headers.emplace_back("Mcp-Method", method);
  }
  Outgoing outgoing{.message = envelope().raw("id", id).text("method", method).raw("params", params).finish(),
                    .headers = with_version(std::move(headers)),
                    .answered = [&] { return !response.empty(); },
                    .opens_session = method == "initialize"};
  try {
    co_await transport_->send(std::move(outgoing));
    while (response.empty() && !closed_) co_await changed_.wait();
    if (response.empty()) throw Error("{}", *closed_);
    co_return result_of(response);
  } catch (const std::exception& error) {
    // To a modern HTTP server, the closing of the stream has said it.
    if (!is_cancellation(error) || method != "tools/call" || closed_ || (over_http_ && is_modern())) throw;
  }
  co_await asio::this_coro::reset_cancellation_state();
  co_await within(1s, withdraw(id));
  throw_cancellation();
}

Task<> Connection::withdraw(std::string id) {
  try {
    co_await notify("notifications/cancelled", JsonObjectText().raw("requestId", id).finish());
  } catch (const Error& error) {
    log::debug("an MCP call could not be cancelled: {}", error.what());
  }
}

Task<> Connection::notify(std::string method, std::string params) {
  return transport_->send(
      {envelope().text("method", method).raw("params", params).finish(), with_version({})});
}

void Connection::listen() {
  if (is_modern()) return tasks_.spawn(subscribe(shared_from_this()));
  transport_->listen(with_version({}));
}

Task<> Connection::subscribe(Self /*alive*/) {
  while (!closed_) {
    try {
      co_await request("subscriptions/listen", R"({"notifications":{"toolsListChanged":true}})");
    } catch (const Refused&) {
      co_return;
    } catch (const Error& error) {
      log::debug("an MCP subscription ended: {}", error.what());
    }
    tools_stale = true;
    co_await sleep_for(1s);
  }
}

void Connection::close(std::string reason) {
  if (closed_) return;
  closed_ = std::move(reason);
  transport_->close();
  changed_.notify();
  tasks_.cancel();
}

void Connection::receive(std::string_view text) {
  const auto repaired = valid_utf8(trim(without_bom(text)));
  if (!repaired.starts_with('[')) return handle(repaired);
  for (const auto message : json_elements(repaired)) handle(message);
}

/// Whatever is no message is passed over: many servers print a banner.
void Connection::handle(std::string_view message) {
  const auto id = raw_member(message, "id");
  const auto method = text_member(message, "method");
  if (method.empty()) {
    const auto awaited = responses_.find(json_string_value(id).value_or(std::string(id)));
    if (awaited == responses_.end()) return;
    awaited->second = message;
    changed_.notify();
  } else if (!id.empty()) {
    if (tasks_.running() < kMaxAnswersInFlight && check_json(message)) {
      tasks_.spawn(answer(shared_from_this(), std::string(message)));
    }
  } else if (method == "notifications/tools/list_changed" ||
             method == "notifications/subscriptions/acknowledged") {
    // What changed before a subscription began was announced to nobody.
    tools_stale = true;
  }
}

Task<> Connection::answer(Self /*alive*/, std::string request) {
  auto response = envelope();
  response.raw("id", raw_member(request, "id"));
  if (const auto result = answer_to(request, accepts_defaults_)) {
    response.raw("result", compact_json(*result));
  } else {
    response.raw("error", R"({"code":-32601,"message":"Method not found"})");
  }
  Outgoing outgoing{response.finish(), with_version({})};
  try {
    co_await transport_->send(std::move(outgoing));
  } catch (const Error& error) {
    log::debug("an MCP server's request could not be answered: {}", error.what());
  }
}

}  // namespace foregone::mcp
