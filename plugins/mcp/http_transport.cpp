#include <algorithm>

#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "host/http/sse.hpp"
#include "transport.hpp"

namespace foregone::mcp {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kErrorBodyBytes = 64 << 10;
constexpr std::size_t kQuotedBytes = 300;
constexpr int kNotFound = 404;

/// Where a stream of events stands, for taking it up again once the server has closed it.
struct Cursor {
  std::string last_id;
  std::chrono::milliseconds pause = 1s;
};

bool is_event_stream(const http::ClientResponse& response) {
  return response.status() / 100 == 2 &&
         ascii_lower(response.header("content-type")).starts_with(http::kEventStream);
}

Error refusal(int status, std::string_view body) {
  if (status == 401 || status == 403)
    return Error("it answered HTTP {}: check the token in its headers", status);
  if (status / 100 == 3) return Error("it answered HTTP {}, a redirect: configure the final URL", status);
  return Error("it answered HTTP {} {}", status, one_line(body, kQuotedBytes));
}

class HttpTransport final : public Transport, public std::enable_shared_from_this<HttpTransport> {
 public:
  HttpTransport(const ServerConfig& config, Inbox inbox)
      : url_(config.url), headers_(config.headers.begin(), config.headers.end()), inbox_(std::move(inbox)) {}

  Task<> send(Outgoing outgoing) override {
    try {
      co_await exchange(outgoing);
    } catch (const http::ClientError& error) {
      if (!closed_) inbox_.lose(error.what());
      throw;
    }
  }

  void listen(http::ClientHeaders headers) override {
    tasks_.spawn(keep_listening(shared_from_this(), std::move(headers)));
  }

  void close() override {
    closed_ = true;
    tasks_.cancel();
  }

 private:
  [[nodiscard]] http::ClientRequest request(std::string method, http::ClientHeaders headers) const {
    headers.insert(headers.end(), headers_.begin(), headers_.end());
    headers.emplace_back("Accept", "application/json, text/event-stream");
    if (!session_.empty()) headers.emplace_back("Mcp-Session-Id", session_);
    // Callers set the deadlines.
    return {.method = std::move(method), .url = url_, .headers = std::move(headers), .silence_limit = 24h};
  }

  void deliver(std::string_view message) const {
    if (!closed_) inbox_.receive(message);
  }

  Task<> exchange(const Outgoing& outgoing) {
    auto post = request("POST", outgoing.headers);
    post.headers.emplace_back("Content-Type", "application/json");
    post.body = {outgoing.message};
    auto response = co_await http::send(std::move(post));
    const int status = response.status();
    if (status == kNotFound && !session_.empty()) throw SessionExpired();
    if (outgoing.opens_session) session_ = response.header("mcp-session-id");
    if (is_event_stream(response)) {
      if (outgoing.answered) co_await follow(std::move(response), outgoing);
      co_return;
    }
    const bool accepted = status / 100 == 2;
    const auto body = co_await response.read_up_to(accepted ? kMaxMessageBytes + 1 : kErrorBodyBytes);
    if (body.size() > kMaxMessageBytes) throw Error("it sent a message of over 32 MB");
    if (outgoing.answered) deliver(body);
    if (outgoing.answered ? outgoing.answered() : accepted) co_return;
    // Many servers say 400 to a session that they do not know.
    if (status == 400 && !session_.empty() && !closed_) inbox_.lose(refusal(status, body).what());
    throw refusal(status, body);
  }

  /// Reads a request's stream up to its response, resuming the stream if the server lets it end early.
  Task<> follow(http::ClientResponse response, const Outgoing& outgoing) {
    Cursor cursor;
    co_await read_events(response, cursor, outgoing.answered);
    while (!outgoing.answered()) {
      if (cursor.last_id.empty()) throw Error("its stream ended before the answer");
      co_await sleep_for(cursor.pause);
      response = co_await get_stream(outgoing.headers, cursor);
      if (!is_event_stream(response))
        throw Error("its stream ended before the answer, and cannot be resumed");
      co_await read_events(response, cursor, outgoing.answered);
    }
    response.expect_end();
  }

  Task<http::ClientResponse> get_stream(http::ClientHeaders headers, const Cursor& cursor) const {
    if (!cursor.last_id.empty()) headers.emplace_back("Last-Event-ID", cursor.last_id);
    auto get = request("GET", std::move(headers));
    get.repeatable = true;
    return http::send(std::move(get));
  }

  /// Reads until `done`, or until the stream ends or breaks.
  Task<> read_events(http::ClientResponse& response, Cursor& cursor, std::function<bool()> done) const {
    http::SseParser parser;
    try {
      while (!done()) {
        const auto bytes = co_await response.read();
        if (bytes.empty()) break;
        for (const auto& event : parser.feed(bytes)) deliver(event.data);
      }
    } catch (const http::ClientError& error) {
      log::debug("an MCP stream broke: {}", error.what());
    }
    if (!parser.last_id().empty()) cursor.last_id = parser.last_id();
    if (parser.retry()) cursor.pause = std::max<std::chrono::milliseconds>(*parser.retry() * 1ms, 50ms);
  }

  /// A server need not offer this stream, so its refusal is no fault.
  Task<> keep_listening(std::shared_ptr<HttpTransport> /*alive*/, http::ClientHeaders headers) {
    Cursor cursor;
    while (true) {
      auto response = co_await get_stream(headers, cursor);
      if (!is_event_stream(response)) co_return;
      co_await read_events(response, cursor, [] { return false; });
      co_await sleep_for(cursor.pause);
    }
  }

  std::string url_;
  http::ClientHeaders headers_;
  Inbox inbox_;
  std::string session_;
  bool closed_ = false;
  TaskGroup tasks_;
};

}  // namespace

std::shared_ptr<Transport> open_http(const ServerConfig& config, Inbox inbox) {
  return std::make_shared<HttpTransport>(config, std::move(inbox));
}

}  // namespace foregone::mcp
