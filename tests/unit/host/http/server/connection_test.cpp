#include "host/http/server/connection.hpp"

#include <doctest/doctest.h>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

namespace foregone {
namespace {

using asio::ip::tcp;

std::string head(std::string_view line, std::string_view more = "") {
  return fmt::format("{} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer secret\r\n{}\r\n", line, more);
}

/// A client on loopback, and the server's end of its connection.
struct Link {
  Link() {
    tcp::acceptor acceptor(event_loop(), {asio::ip::address_v4::loopback(), 0});
    client.connect(acceptor.local_endpoint());
    server = std::make_shared<ServerConnection>(acceptor.accept(), site);
  }

  /// Runs `script` as the client, and returns once the server has seen it leave.
  void play(const std::function<Task<>()>& script) {
    const auto both = [&]() -> Task<> {
      TaskGroup serving;
      serving.spawn(server->run());
      co_await script();
      client.close();
      co_await serving.join();
    };
    REQUIRE(block_on(within(std::chrono::seconds(60), both())));
  }

  Task<> send(std::string bytes) {
    co_await asio::async_write(client, asio::buffer(bytes), asio::use_awaitable);
  }

  /// What arrives until it ends in `last`, or the server closes.
  Task<std::string> read_until(std::string last) {
    std::string received;
    std::vector<char> chunk(65536);
    for (boost::system::error_code error; !error && !received.ends_with(last);) {
      const auto got = co_await client.async_read_some(asio::buffer(chunk),
                                                       asio::redirect_error(asio::use_awaitable, error));
      received.append(chunk.data(), got);
    }
    co_return received;
  }

  Routes routes;
  ServerSite site{routes, Fence("secret", {}), std::chrono::seconds(60)};
  tcp::socket client{event_loop()};
  std::shared_ptr<ServerConnection> server;
};

Task<> echo(Exchange& exchange) {
  const auto& request = exchange.request();
  return exchange.reply({.body = fmt::format("<{}|{}|{}>", request.parameters.get("id"),
                                             request.query.get("q"), request.body)});
}

TEST_CASE_FIXTURE(Link, "a handler gets decoded parameters, and a large body after 100 Continue") {
  const std::string body(std::size_t{4} << 20U, 'a');
  const auto route =
      routes.add({.method = "POST", .path = "/a/{id}", .body_limit = body.size(), .handle = echo});
  play([&]() -> Task<> {
    co_await send(head("POST /a/x%2Fy+?q=1%262",
                       fmt::format("Content-Length: {}\r\nExpect: 100-continue\r\n", body.size())));
    CHECK(co_await read_until("\r\n\r\n") == "HTTP/1.1 100 Continue\r\n\r\n");
    co_await send(body);
    CHECK((co_await read_until(">")).ends_with("<x/y+|1&2|" + body + ">"));
    co_await send(head("POST /a/b", "Transfer-Encoding: chunked\r\n") + "2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n");
    CHECK((co_await read_until(">")).ends_with("<b||hello>"));
  });
}

TEST_CASE_FIXTURE(Link, "a stream is sent in chunks, HEAD gets its head alone, and the connection lives on") {
  const auto route = routes.add({.path = "/", .handle = [](Exchange& exchange) -> Task<> {
                                   co_await exchange.open_stream({.body = "one"});
                                   co_await exchange.write("");
                                   co_await exchange.write("two");
                                 }});
  play([&]() -> Task<> {
    co_await send(head("HEAD /"));
    CHECK((co_await read_until("\r\n\r\n")).ends_with("transfer-encoding: chunked\r\n\r\n"));
    co_await send(head("GET /"));
    const auto reply = co_await read_until("\r\n0\r\n\r\n");
    CHECK(reply.starts_with("HTTP/1.1 200"));
    CHECK(reply.ends_with("\r\n\r\n3\r\none\r\n3\r\ntwo\r\n0\r\n\r\n"));
  });
}

TEST_CASE_FIXTURE(Link, "a stream whose handler throws is cut, not ended") {
  const auto route = routes.add({.path = "/", .handle = [](Exchange& exchange) -> Task<> {
                                   co_await exchange.open_stream({.body = "one"});
                                   throw RequestRefused(502, "lost");
                                 }});
  play([&]() -> Task<> {
    co_await send(head("GET /"));
    CHECK((co_await read_until("never")).ends_with("3\r\none\r\n"));
  });
}

TEST_CASE_FIXTURE(Link, "a handler that waits on something else is cancelled") {
  bool entered = false;
  bool unwound = false;
  const auto route = routes.add({.path = "/", .handle = [&](Exchange&) -> Task<> {
                                   const Registration leave([&] { unwound = true; });
                                   entered = true;
                                   co_await sleep_for(std::chrono::hours(1));
                                 }});
  play([&]() -> Task<> {
    co_await send(head("GET /"));
    while (!entered) co_await yield_now();
    CHECK(!unwound);
    SUBCASE("when its client hangs up") {
      client.close();
      while (!unwound) co_await yield_now();
    }
    SUBCASE("at shutdown, with a 503") {
      server->cancel_handler();
      CHECK((co_await read_until("}}")).starts_with("HTTP/1.1 503"));
    }
  });
  CHECK(unwound);
}

TEST_CASE_FIXTURE(Link, "a client that does not read holds its handler back") {
  constexpr int kPieces = 256;
  const std::string piece(std::size_t{1} << 20U, 'a');
  int written = 0;
  const auto route = routes.add({.path = "/", .handle = [&](Exchange& exchange) -> Task<> {
                                   co_await exchange.open_stream({});
                                   for (; written < kPieces; ++written) co_await exchange.write(piece);
                                 }});
  play([&]() -> Task<> {
    co_await send(head("GET /"));
    co_await read_until("a");
    for (int turn = 0; turn < 10 * kPieces; ++turn) co_await yield_now();
    CHECK(written < kPieces / 2);
  });
}

TEST_CASE_FIXTURE(Link, "a header that would break out of its line is never sent") {
  const auto route = routes.add({.path = "/", .handle = [](Exchange& exchange) {
                                   return exchange.reply(redirect_reply("/\r\nset-cookie: a=b"));
                                 }});
  play([&]() -> Task<> {
    co_await send(head("GET /"));
    const auto reply = co_await read_until("}}");
    CHECK(reply.starts_with("HTTP/1.1 500"));
    CHECK(!reply.contains("set-cookie"));
  });
}

TEST_CASE("the most exact route wins, a fallback loses, and a removed one is gone") {
  Routes routes;
  const auto found = [&](std::string path) {
    ServerRequest request{.method = "GET", .path = std::move(path)};
    const auto route = routes.find(request);
    return route ? fmt::format("{}{}", (*route)->path, (*route)->fallback ? "?" : "") : "none";
  };
  const auto any = routes.add({.path = "/a/{id}"});
  const auto last = routes.add({.path = "/a/last"});
  const auto fallback = routes.add({.path = "/", .fallback = true});
  auto root = routes.add({.path = "/"});
  CHECK_THROWS_AS((void)routes.add({.path = "/"}), Error);
  CHECK(found("/a/last") == "/a/last");
  CHECK(found("/a/b") == "/a/{id}");
  CHECK(found("/a/") == "none");
  CHECK(found("/") == "/");
  root = {};
  CHECK(found("/") == "/?");
}

}  // namespace
}  // namespace foregone
