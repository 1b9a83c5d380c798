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
class Transfer {
 public:
  explicit Transfer(std::string peer) : connection(std::move(peer)) {}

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
std::deque<std::unique_ptr<Transfer>>& idle_connections() {
  static auto* const idle = new std::deque<std::unique_ptr<Transfer>>();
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
Task<std::unique_ptr<Transfer>> take_idle(std::string key) {
  prune_idle();
  auto& idle = idle_connections();
  for (;;) {
    const auto found =
        std::find_if(idle.rbegin(), idle.rend(), [&](auto& one) { return one->pool_key == key; });
    if (found == idle.rend()) co_return nullptr;
    auto transfer = std::move(*found);
    idle.erase(std::next(found).base());
    if (co_await transfer->is_reusable()) co_return transfer;
  }
}

Task<> open_tunnel(Transfer& transfer, const Destination& destination) {
  const auto head = tunnel_head(destination);
  co_await transfer.ask(std::vector<std::string_view>(1, head), true);
  if (const int status = transfer.parser->status; status >= 300) {
    throw ClientError(Kind::unreachable,
                      fmt::format("{} refused a tunnel to {} with status {}: check HTTPS_PROXY{}",
                                  transfer.connection.peer(), destination.server.authority(), status,
                                  status == 407 ? " and its user and password" : ""));
  }
  // They would otherwise pass for the start of the server's answer, which only TLS may bring.
  if (transfer.has_surplus()) {
    throw ClientError(Kind::untrusted,
                      fmt::format("{} put bytes of its own into the tunnel", transfer.connection.peer()));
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

Task<std::unique_ptr<Transfer>> connect(const ClientRequest& request, const Destination& destination) {
  const auto deadline = after(request.connect_limit);
  std::vector<asio::ip::address> addresses;
  if (request.admits || !destination.proxy) addresses = co_await look_up(destination.server, deadline);
  if (request.admits) vet(request, destination.server, addresses);
  if (destination.proxy) addresses = co_await look_up(*destination.proxy, deadline);

  const auto& first_hop = destination.proxy ? *destination.proxy : destination.server;
  auto transfer = std::make_unique<Transfer>((destination.proxy ? "the proxy " : "") + first_hop.authority());
  co_await transfer->connection.open(std::move(addresses), first_hop.port, deadline);
  try {
    transfer->silence_limit = deadline - std::chrono::steady_clock::now();
    if (destination.proxy && destination.server.tls) co_await open_tunnel(*transfer, destination);
    if (destination.server.tls) co_await transfer->connection.start_tls(destination.server, deadline);
  } catch (const ClientError& error) {
    throw ClientError(error.kind == Kind::untrusted ? error.kind : Kind::unreachable, error.what());
  }
  co_return transfer;
}

}  // namespace

Task<ClientResponse> send(ClientRequest request) {
  const auto destination = destination_of(request.url);
  const auto head = request_head(request, destination);
  request.body.insert(request.body.begin(), head);
  const auto key =
      request.admits ? "" : fmt::format("{} {}", destination.server.tls, destination.server.authority());

  auto transfer = co_await take_idle(key);
  for (;;) {
    const bool reused = transfer != nullptr;
    if (!reused) transfer = co_await connect(request, destination);
    transfer->pool_key = key;
    transfer->silence_limit = request.silence_limit;
    try {
      co_await transfer->ask(request.body, request.method == "HEAD");
      co_return ClientResponse(std::move(transfer));
    } catch (const ClientError& error) {
      if (!reused || !request.repeatable || transfer->answered || error.kind != Kind::broken) throw;
      transfer.reset();
    }
  }
}

ClientResponse::ClientResponse(std::unique_ptr<Transfer> transfer) : transfer_(std::move(transfer)) {}
ClientResponse::ClientResponse(ClientResponse&&) noexcept = default;
ClientResponse& ClientResponse::operator=(ClientResponse&&) noexcept = default;

ClientResponse::~ClientResponse() {
  if (!transfer_ || transfer_->pool_key.empty() || !transfer_->parser->keep_alive()) return;
  if (!transfer_->parser->is_done() && !transfer_->ending) return;
  transfer_->idle_since = std::chrono::steady_clock::now();
  idle_connections().push_back(std::move(transfer_));
  prune_idle();
}

int ClientResponse::status() const {
  return transfer_->parser->status;
}

const ClientHeaders& ClientResponse::headers() const {
  return transfer_->parser->headers;
}

std::string_view ClientResponse::header(std::string_view name) const {
  const auto found = std::ranges::find(headers(), name, &ClientHeaders::value_type::first);
  return found != headers().end() ? std::string_view(found->second) : std::string_view();
}

Task<std::string> ClientResponse::read() {
  return read(transfer_->silence_limit);
}

Task<std::string> ClientResponse::read(Duration limit) {
  const auto deadline = after(limit);
  auto& parser = *transfer_->parser;
  while (parser.body.empty() && !parser.is_done()) co_await transfer_->advance(deadline);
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
  transfer_->ending = true;
}

}  // namespace foregone::http
