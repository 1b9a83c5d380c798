#include "host/http/server/connection.hpp"

#include <array>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "host/base/log.hpp"
#include "host/base/text.hpp"

namespace foregone {
namespace {

constexpr std::chrono::seconds kLingerLimit{2};

ServerReply shutting_down() {
  auto reply = error_reply(503, "the server is shutting down");
  reply.headers.emplace_back("retry-after", "1");
  return reply;
}

/// The query is left out, since it may hold the token.
std::string describe(const ServerRequest& request) {
  constexpr std::size_t kLongest = 200;
  return one_line(fmt::format("{} {}", request.method, request.path), kLongest);
}

ServerReply reply_to_failure(const ServerRequest& request, const std::exception& error) {
  if (is_cancellation(error)) return shutting_down();
  if (const auto* refused = dynamic_cast<const RequestRefused*>(&error)) {
    return error_reply(refused->status, error.what());
  }
  if (dynamic_cast<const UsageError*>(&error) != nullptr) return error_reply(400, error.what());
  log::error("{} failed: {}", describe(request), error.what());
  return error_reply(500, error.what());
}

}  // namespace

ServerConnection::ServerConnection(asio::ip::tcp::socket socket, const ServerSite& site)
    : socket_(std::move(socket)), site_(site) {}

Task<> ServerConnection::run() {
  const Registration closed([this] { close(); });
  try {
    socket_.non_blocking(true);
    socket_.set_option(asio::ip::tcp::no_delay(true));
    while (keep_alive_) co_await serve_request();
    co_await linger();
  } catch (const std::exception& error) {
    if (!is_cancellation(error)) log::debug("a connection ended: {}", error.what());
  }
}

Task<> ServerConnection::serve_request() {
  parser_.emplace();
  progress_ = Progress::unanswered;
  std::optional<ServerReply> refusal;
  try {
    refusal = co_await dispatch();
  } catch (const std::exception& error) {
    refusal = reply_to_failure(request(), error);
  }
  if (refusal && progress_ == Progress::unanswered) {
    co_await reply(std::move(*refusal));
  } else if (!refusal && progress_ == Progress::streaming && parser_->modern()) {
    co_await send("0\r\n\r\n");
  } else if (progress_ != Progress::answered) {
    keep_alive_ = false;
  }
  busy_ = false;
}

/// Gives the reply for a request that no handler is to answer.
Task<std::optional<ServerReply>> ServerConnection::dispatch() {
  // One deadline for the whole head, so that dribbling it out does not hold the connection.
  deadline_ = Clock::now() + site_.idle_limit;
  if (input_.empty()) co_await receive();
  busy_ = true;
  while (!parser_->read_head(input_)) co_await receive();
  if (site_.stopping) co_return shutting_down();
  if (auto instead = site_.fence.intercept(request(), site_.routes)) co_return instead;
  auto route = site_.routes.find(request());
  if (!route) co_return std::move(route.error());
  co_await read_body((*route)->body_limit);
  co_await run_handler(**route);
  co_return std::nullopt;
}

Task<> ServerConnection::read_body(std::size_t limit) {
  parser_->limit_body(limit);
  if (!parser_->done() && parser_->modern() &&
      ascii_lower(request().headers.get("expect")) == "100-continue") {
    co_await send("HTTP/1.1 100 Continue\r\n\r\n");
  }
  while (!parser_->read_body(input_)) {
    deadline_ = Clock::now() + site_.idle_limit;
    co_await receive();
  }
  deadline_ = Clock::time_point::max();
  input_.shrink_to_fit();
}

Task<> ServerConnection::run_handler(const Route& route) {
  handler_.spawn(route.handle(*this));
  watch_for_hangup();
  if (!co_await handler_.join()) throw_cancellation();
  if (progress_ == Progress::unanswered) throw Error("the route gave no reply");
}

/// Only reading shows that a client has gone. What it sends meanwhile is kept as its next request.
void ServerConnection::watch_for_hangup() {
  if (watching_ || handler_.running() == 0) return;
  watching_ = true;
  socket_.async_wait(asio::socket_base::wait_read,
                     [self = shared_from_this()](boost::system::error_code error) {
                       self->watching_ = false;
                       if (error || self->handler_.running() == 0) return;
                       self->take_input();
                       if (self->input_.size() <= kMaxRequestHead) self->watch_for_hangup();
                     });
}

std::string ServerConnection::begin_reply(const ServerReply& reply, Framing framing) {
  if (progress_ != Progress::unanswered) throw Error("the route replied twice");
  keep_alive_ = parser_->keep_alive() && !site_.stopping;
  auto head = reply_head(reply, framing, keep_alive_);
  progress_ = Progress::sending;
  if (log::enabled(log::Level::debug)) log::debug("{}: {}", describe(request()), reply.status);
  return head;
}

Task<> ServerConnection::reply(ServerReply reply) {
  const auto head = begin_reply(reply, Framing::length);
  if (request().method == "HEAD") reply.body.clear();
  co_await send(head, reply.body);
  progress_ = Progress::answered;
}

Task<> ServerConnection::open_stream(ServerReply start) {
  start.headers.emplace_back("x-accel-buffering", "no");  // Or nginx would hold the pieces back.
  const auto head = begin_reply(start, parser_->modern() ? Framing::chunks : Framing::until_close);
  co_await send(head);
  if (request().method == "HEAD") {
    progress_ = Progress::answered;
    throw_cancellation();
  }
  progress_ = Progress::streaming;
  co_await write(start.body);
}

Task<> ServerConnection::write(std::string_view bytes) {
  if (progress_ != Progress::streaming) throw Error("the route wrote to a stream that is not open and idle");
  if (bytes.empty()) co_return;
  const auto size = parser_->modern() ? fmt::format("{:x}\r\n", bytes.size()) : "";
  const std::string_view end = parser_->modern() ? "\r\n" : "";
  progress_ = Progress::sending;
  co_await send(size, bytes, end);
  progress_ = Progress::streaming;
}

Task<> ServerConnection::send(std::string_view first, std::string_view second, std::string_view third) {
  std::array<asio::const_buffer, 3> parts{asio::buffer(first), asio::buffer(second), asio::buffer(third)};
  while (asio::buffer_size(parts) > 0) {
    deadline_ = Clock::now() + site_.idle_limit;
    boost::system::error_code error;
    auto sent = co_await socket_.async_write_some(parts, asio::redirect_error(asio::use_awaitable, error));
    if (error) {
      close();
      throw_cancellation();
    }
    for (auto& part : parts) {
      const auto taken = std::min(sent, part.size());
      part += taken;
      sent -= taken;
    }
  }
  deadline_ = Clock::time_point::max();
}

/// Waits first and reads after, so that a waiting connection holds no buffer.
Task<> ServerConnection::receive() {
  if (!socket_.is_open()) throw_cancellation();
  co_await socket_.async_wait(asio::socket_base::wait_read, asio::use_awaitable);
  take_input();
}

void ServerConnection::take_input() {
  static std::array<char, std::size_t{64} << 10U> chunk;
  boost::system::error_code error;
  input_.append(chunk.data(), socket_.read_some(asio::buffer(chunk), error));
  if (error && error != asio::error::would_block) close();
}

/// Closing with bytes unread resets the connection, and a client that is still sending would lose the reply.
Task<> ServerConnection::linger() {
  socket_.shutdown(asio::socket_base::shutdown_send);
  deadline_ = Clock::now() + kLingerLimit;
  while (socket_.is_open()) {
    input_.clear();
    co_await receive();
  }
}

void ServerConnection::enforce_deadline() {
  if (Clock::now() >= deadline_) close();
}

void ServerConnection::close() {
  boost::system::error_code ignored;
  socket_.close(ignored);
  handler_.cancel();
}

}  // namespace foregone
