#include "host/http/client/client.hpp"

#include <algorithm>
#include <boost/beast/http/basic_parser.hpp>
#include <deque>
#include <limits>

#include "host/base/text.hpp"
#include "host/http/client/connection.hpp"

namespace foregone::http {
namespace {

namespace beast = boost::beast;
using namespace std::chrono_literals;
using Kind = ClientError::Kind;

constexpr std::size_t kMaxHeadBytes = std::size_t{64} << 10U;
constexpr std::size_t kMaxIdleConnections = 256;
/// Routers forget a silent connection without a word, and a request on it would then hang.
constexpr Duration kLongestIdle = 55s;
/// How long after `expect_end` the end may come: less than a new TLS connection would cost.
constexpr Duration kEndGrace = 50ms;

class ResponseParser final : public beast::http::basic_parser<false> {
 public:
  explicit ResponseParser(bool bodiless) {
    header_limit(kMaxHeadBytes);
    body_limit(std::numeric_limits<std::uint64_t>::max());
    skip(bodiless);
  }

  int status = 0;
  ClientHeaders headers;
  std::string body;  ///< What has been parsed and not yet handed on.

 private:
  using Text = beast::string_view;
  using Code = beast::error_code;

  void on_response_impl(int code, Text, int, Code&) override { status = code; }
  void on_field_impl(beast::http::field, Text name, Text value, Code&) override {
    headers.emplace_back(ascii_lower(name), value);
  }
  std::size_t on_body_impl(Text bytes, Code&) override {
    body.append(bytes.data(), bytes.size());
    return bytes.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t, Text bytes, Code& code) override {
    return on_body_impl(bytes, code);
  }
  void on_request_impl(beast::http::verb, Text, Text, int, Code&) override {}
  void on_header_impl(Code&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, Code&) override {}
  void on_chunk_header_impl(std::uint64_t, Text, Code&) override {}
  void on_finish_impl(Code&) override {}
};

}  // namespace

/// A connection, and the response that is or was last on it.
class Exchange {
 public:
  explicit Exchange(std::string peer) : connection(std::move(peer)) {}

  /// Sends a request, and reads until the head of its final response is in.
  Task<> ask(std::vector<std::string_view> parts, bool bodiless) {
    ending = answered = false;
    try {
      co_await connection.write(std::move(parts), silence_limit);
    } catch (const ClientError& error) {
      // A server may refuse a request, and close, before it has taken all of it. Its answer says why.
      if (error.kind != Kind::broken) throw;
    }
    const auto deadline = after(silence_limit);
    do {
      parser.emplace(bodiless);
      while (!parser->is_header_done()) co_await advance(deadline);
    } while (parser->status < 200);
  }

  /// Parses what has come, or else waits for more.
  Task<> advance(Deadline deadline) {
    if (parse()) co_return;
    if (co_await connection.read(unparsed_, deadline)) {
      answered = true;
      parse();
      co_return;
    }
    if (!parser->is_header_done() || !parser->need_eof()) fail("closed the connection too early");
    beast::error_code error;
    parser->put_eof(error);
  }

  /// Whether another request can go on this connection.
  Task<bool> is_reusable() {
    try {
      while (!parser->is_done() && parser->body.size() < kMaxHeadBytes) {
        co_await advance(std::max(idle_since + kEndGrace, after(1ms)));
      }
    } catch (const ClientError&) {
      co_return false;
    }
    co_return parser->is_done() && !has_surplus() && connection.is_quiet();
  }

  /// Whether bytes have come after the end of the response.
  [[nodiscard]] bool has_surplus() const { return !unparsed_.empty(); }

  Connection connection;
  std::optional<ResponseParser> parser;
  Duration silence_limit{};
  bool answered = false;  ///< A byte of the response has come.
  bool ending = false;
  std::string pool_key;  ///< Empty if the connection is not to be kept.
  Deadline idle_since;

 private:
  /// False if it could use nothing.
  bool parse() {
    std::size_t used = 0;
    beast::error_code error;
    while (!error && used < unparsed_.size() && !parser->is_done()) {
      used += parser->put(asio::buffer(unparsed_) + used, error);
    }
    unparsed_.erase(0, used);
    unparsed_.shrink_to_fit();
    if (unparsed_.size() > kMaxHeadBytes) error = beast::http::error::header_limit;
    if (error && error != beast::http::error::need_more) {
      fail(fmt::format("did not answer in HTTP ({})", error.message()));
    }
    return used > 0;
  }

  [[noreturn]] void fail(std::string_view what) const {
    throw ClientError(Kind::broken, fmt::format("{} {}", connection.peer(), what));
  }

  std::string unparsed_;
};

namespace {

/// Oldest first. Never destroyed, since OpenSSL may have cleaned up by then.
std::deque<std::unique_ptr<Exchange>>& idle_connections() {
  static auto* const idle = new std::deque<std::unique_ptr<Exchange>>();
  return *idle;
}

void prune_idle() {
  auto& idle = idle_connections();
  while (!idle.empty() &&
         (idle.size() > kMaxIdleConnections || idle.front()->idle_since < after(-kLongestIdle))) {
    idle.pop_front();
  }
}

/// The newest kept-alive connection under `key` that is still good; null if there is none.
Task<std::unique_ptr<Exchange>> take_idle(std::string key) {
  prune_idle();
  auto& idle = idle_connections();
  for (;;) {
    const auto found =
        std::find_if(idle.rbegin(), idle.rend(), [&](auto& one) { return one->pool_key == key; });
    if (found == idle.rend()) co_return nullptr;
    auto exchange = std::move(*found);
    idle.erase(std::next(found).base());
    if (co_await exchange->is_reusable()) co_return exchange;
  }
}

Task<> open_tunnel(Exchange& exchange, const Route& route) {
  const auto head = tunnel_head(route);
  co_await exchange.ask(std::vector<std::string_view>(1, head), true);
  if (const int status = exchange.parser->status; status >= 300) {
    throw ClientError(Kind::unreachable,
                      fmt::format("{} refused a tunnel to {} with status {}: check HTTPS_PROXY{}",
                                  exchange.connection.peer(), route.server.authority(), status,
                                  status == 407 ? " and its user and password" : ""));
  }
  // They would otherwise pass for the start of the server's answer, which only TLS may bring.
  if (exchange.has_surplus()) {
    throw ClientError(Kind::untrusted,
                      fmt::format("{} put bytes of its own into the tunnel", exchange.connection.peer()));
  }
}

void vet(const ClientRequest& request, const Location& server,
         const std::vector<asio::ip::address>& addresses) {
  for (const auto& address : addresses) {
    if (request.admits(address)) continue;
    throw ClientError(Kind::forbidden, fmt::format("{} has the address {}, which is not allowed", server.host,
                                                   address.to_string()));
  }
}

Task<std::unique_ptr<Exchange>> connect(const ClientRequest& request, const Route& route) {
  const auto deadline = after(request.connect_limit);
  std::vector<asio::ip::address> addresses;
  if (request.admits || !route.proxy) addresses = co_await look_up(route.server, deadline);
  if (request.admits) vet(request, route.server, addresses);
  if (route.proxy) addresses = co_await look_up(*route.proxy, deadline);

  const auto& first_hop = route.proxy ? *route.proxy : route.server;
  auto exchange = std::make_unique<Exchange>((route.proxy ? "the proxy " : "") + first_hop.authority());
  co_await exchange->connection.open(std::move(addresses), first_hop.port, deadline);
  try {
    exchange->silence_limit = deadline - std::chrono::steady_clock::now();
    if (route.proxy && route.server.tls) co_await open_tunnel(*exchange, route);
    if (route.server.tls) co_await exchange->connection.start_tls(route.server, deadline);
  } catch (const ClientError& error) {
    throw ClientError(error.kind == Kind::untrusted ? error.kind : Kind::unreachable, error.what());
  }
  co_return exchange;
}

}  // namespace

Task<ClientResponse> send(ClientRequest request) {
  const auto route = route_to(request.url);
  const auto head = request_head(request, route);
  request.body.insert(request.body.begin(), head);
  const auto key = request.admits ? "" : fmt::format("{} {}", route.server.tls, route.server.authority());

  auto exchange = co_await take_idle(key);
  for (;;) {
    const bool reused = exchange != nullptr;
    if (!reused) exchange = co_await connect(request, route);
    exchange->pool_key = key;
    exchange->silence_limit = request.silence_limit;
    try {
      co_await exchange->ask(request.body, request.method == "HEAD");
      co_return ClientResponse(std::move(exchange));
    } catch (const ClientError& error) {
      if (!reused || !request.repeatable || exchange->answered || error.kind != Kind::broken) throw;
      exchange.reset();
    }
  }
}

ClientResponse::ClientResponse(std::unique_ptr<Exchange> exchange) : exchange_(std::move(exchange)) {}
ClientResponse::ClientResponse(ClientResponse&&) noexcept = default;
ClientResponse& ClientResponse::operator=(ClientResponse&&) noexcept = default;

ClientResponse::~ClientResponse() {
  if (!exchange_ || exchange_->pool_key.empty() || !exchange_->parser->keep_alive()) return;
  if (!exchange_->parser->is_done() && !exchange_->ending) return;
  exchange_->idle_since = std::chrono::steady_clock::now();
  idle_connections().push_back(std::move(exchange_));
  prune_idle();
}

int ClientResponse::status() const {
  return exchange_->parser->status;
}

const ClientHeaders& ClientResponse::headers() const {
  return exchange_->parser->headers;
}

std::string_view ClientResponse::header(std::string_view name) const {
  const auto found = std::ranges::find(headers(), name, &ClientHeaders::value_type::first);
  return found != headers().end() ? std::string_view(found->second) : std::string_view();
}

Task<std::string> ClientResponse::read() {
  return read(exchange_->silence_limit);
}

Task<std::string> ClientResponse::read(Duration limit) {
  const auto deadline = after(limit);
  auto& parser = *exchange_->parser;
  while (parser.body.empty() && !parser.is_done()) co_await exchange_->advance(deadline);
  co_return std::exchange(parser.body, {});
}

Task<std::string> ClientResponse::read_up_to(std::size_t most) {
  std::string body;
  while (body.size() < most) {
    const auto piece = co_await read();
    if (piece.empty()) break;
    body.append(piece, 0, most - body.size());
  }
  co_return body;
}

void ClientResponse::expect_end() {
  exchange_->ending = true;
}

}  // namespace foregone::http
