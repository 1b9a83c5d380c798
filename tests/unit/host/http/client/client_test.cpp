#include "host/http/client/client.hpp"

#include <doctest/doctest.h>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <deque>

#include "host/http/client/connection.hpp"

namespace foregone::http {
namespace {

using asio::ip::tcp;
using Kind = ClientError::Kind;

/// Answers each request with the next of `answers`. An empty one closes the connection instead.
class CannedServer {
 public:
  explicit CannedServer(std::deque<std::string> answers)
      : state_(std::make_shared<State>(std::move(answers))) {
    tasks_.spawn(serve(state_));
  }

  [[nodiscard]] ClientRequest request() const {
    return {.url = fmt::format("http://127.0.0.1:{}/", state_->acceptor.local_endpoint().port())};
  }
  [[nodiscard]] int connections() const { return state_->connections; }

 private:
  struct State {
    std::deque<std::string> answers;
    tcp::acceptor acceptor{event_loop(), {asio::ip::address_v4::loopback(), 0}};
    int connections = 0;
  };

  static Task<> serve(std::shared_ptr<State> state) {
    while (!state->answers.empty()) {
      auto socket = co_await state->acceptor.async_accept(asio::use_awaitable);
      ++state->connections;
      while (!state->answers.empty()) {
        std::string head;
        co_await asio::async_read_until(socket, asio::dynamic_buffer(head), "\r\n\r\n", asio::use_awaitable);
        const auto answer = state->answers.front();
        state->answers.pop_front();
        if (answer.empty()) break;
        co_await asio::async_write(socket, asio::buffer(answer), asio::use_awaitable);
      }
    }
  }

  std::shared_ptr<State> state_;
  TaskGroup tasks_;
};

std::string body_of(const ClientRequest& request) {
  auto response = block_on(send(request));
  return block_on(response.read_up_to(1000));
}

std::optional<Kind> failure_of(const ClientRequest& request) {
  try {
    body_of(request);
  } catch (const ClientError& error) {
    return error.kind;
  }
  return std::nullopt;
}

constexpr auto kPlain = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi";

TEST_CASE("a body is read however it is framed, on one connection") {
  const CannedServer server(
      {kPlain, "HTTP/1.1 204 No Content\r\n\r\n",
       "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
       "1\r\na\r\n2\r\nbc\r\n0\r\n\r\n",
       "HTTP/1.0 200 OK\r\n\r\nto the end"});
  for (const auto* expected : {"hi", "", "abc", "to the end"}) CHECK(body_of(server.request()) == expected);
  CHECK(server.connections() == 1);
}

TEST_CASE("a cut body, or an answer that is not HTTP, is an error") {
  for (const auto* answer : {"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhi", "SSH-2.0\r\n\r\n",
                             "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n"}) {
    const CannedServer server({answer});
    CHECK(failure_of(server.request()) == Kind::broken);
  }
}

TEST_CASE("only a repeatable request goes again when a kept-alive connection dies under it") {
  const CannedServer server({kPlain, "", kPlain, "", kPlain});
  auto request = server.request();
  request.repeatable = true;
  CHECK(body_of(request) == "hi");
  CHECK(body_of(request) == "hi");
  CHECK(failure_of(server.request()) == Kind::broken);
  CHECK(server.connections() == 2);
}

TEST_CASE("a refused address is not connected to, even where a connection is kept alive") {
  const CannedServer server({kPlain, kPlain});
  auto request = server.request();
  CHECK(body_of(request) == "hi");
  request.admits = [](const asio::ip::address& address) { return !address.is_loopback(); };
  CHECK(failure_of(request) == Kind::forbidden);
  CHECK(server.connections() == 1);
}

TEST_CASE("what is not a plain address is looked up by the system") {
  // It reads this short form itself, and so asks no name server.
  const auto found =
      block_on(look_up({.host = "127.1"}, std::chrono::steady_clock::now() + std::chrono::minutes(1)));
  CHECK(found == std::vector{asio::ip::make_address("127.0.0.1")});
}

TEST_CASE("silence ends at the limit") {
  const CannedServer server({"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhi", kPlain});
  auto request = server.request();
  request.silence_limit = std::chrono::milliseconds(20);
  CHECK(failure_of(request) == Kind::timed_out);
}

}  // namespace
}  // namespace foregone::http
