#include "host/http/server/server.hpp"

#include <sys/resource.h>
#include <sys/socket.h>
#include <algorithm>
#include <boost/asio/use_awaitable.hpp>
#include <set>

#include "host/base/console.hpp"
#include "host/base/file.hpp"
#include "host/base/log.hpp"
#include "host/http/server/connection.hpp"

namespace foregone {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

constexpr std::size_t kShortestPublicToken = 16;

/// Raises the descriptor limit, and gives how many connections fit. Half are left for what handlers open.
std::size_t connections_that_fit(std::size_t wanted) {
  constexpr std::size_t kReserve = 128;
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::clamp<rlim_t>(2 * wanted + kReserve, limit.rlim_cur, limit.rlim_max);
  ::setrlimit(RLIMIT_NOFILE, &limit);
  return std::min<std::size_t>(wanted, limit.rlim_cur / 2);
}

/// Sockets are made here and not by Asio, which would let child processes inherit them.
tcp::acceptor listen_on(const tcp::endpoint& address) {
  try {
    const int fd = ::socket(address.protocol().family(), SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0) throw boost::system::system_error(errno, boost::system::system_category());
    tcp::acceptor acceptor(event_loop(), address.protocol(), fd);
    acceptor.set_option(tcp::acceptor::reuse_address(true));
    acceptor.bind(address);
    acceptor.listen();
    return acceptor;
  } catch (const boost::system::system_error& error) {
    throw Error("cannot listen on {} port {}: {}; choose another with --port (0 picks a free one) or --bind",
                address.address().to_string(), address.port(), error.code().message());
  }
}

asio::ip::address parse_address(const std::string& text) {
  boost::system::error_code error;
  auto address = asio::ip::make_address(text == "localhost" ? "127.0.0.1" : text, error);
  if (error) throw UsageError("cannot listen on \"{}\": give an IP address, such as 127.0.0.1", text);
  return address;
}

/// How a client on this machine names the address in a URL.
std::string host_name(const asio::ip::address& address) {
  if (address.is_unspecified()) return address.is_v6() ? "[::1]" : "127.0.0.1";
  return address.is_v6() ? fmt::format("[{}]", address.to_string()) : address.to_string();
}

/// A listening socket and its connections.
class Listening {
 public:
  Listening(tcp::acceptor acceptor, ServerSite site, std::size_t max_connections)
      : acceptor_(std::move(acceptor)), site_(std::move(site)), max_connections_(max_connections) {}

  Task<> serve(Duration shutdown_limit) {
    tasks_.spawn(accept_connections());
    tasks_.spawn(enforce_deadlines());
    try {
      co_await stopped_accepting_.wait();
    } catch (const boost::system::system_error&) {
      log::debug("the server was told to stop");
    }
    site_.stopping = true;
    co_await asio::this_coro::reset_cancellation_state();
    co_await within(shutdown_limit, until_idle());
    for (const auto& connection : snapshot()) connection->cancel_handler();
    co_await within(250ms, until_idle());
    tasks_.cancel();
    co_await tasks_.join();
  }

 private:
  Task<> accept_connections() {
    const Registration failed([this] { stopped_accepting_.notify(); });
    const auto protocol = acceptor_.local_endpoint().protocol();
    while (true) {
      Fd client(::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
      if (!client && errno == EAGAIN) {
        co_await acceptor_.async_wait(tcp::acceptor::wait_read, asio::use_awaitable);
      } else if (!client) {
        log::warn("cannot accept a connection: {}", errno_text());
        co_await sleep_for(100ms);
      } else {
        admit(std::move(client), protocol);
        co_await yield_now();
      }
    }
  }

  void admit(Fd client, tcp protocol) {
    if (connections_.size() >= max_connections_) {
      const auto reply = error_reply(503, "too many connections: see maxConnections in the row serve");
      const auto bytes = reply_head(reply, Framing::length, false) + reply.body;
      ::send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      return;
    }
    tcp::socket socket(event_loop(), protocol, client.release());
    tasks_.spawn(attend(std::make_shared<ServerConnection>(std::move(socket), site_)));
  }

  Task<> attend(std::shared_ptr<ServerConnection> connection) {
    connections_.insert(connection);
    arrived_.notify();
    const Registration forget([&] { connections_.erase(connection); });
    co_await connection->run();
  }

  /// One sweep for all connections spares each read and write a timer.
  Task<> enforce_deadlines() {
    while (true) {
      while (connections_.empty()) co_await arrived_.wait();
      co_await sleep_for(500ms);
      for (const auto& connection : snapshot()) connection->enforce_deadline();
    }
  }

  Task<> until_idle() {
    while (std::ranges::any_of(connections_, &ServerConnection::busy)) co_await sleep_for(10ms);
  }

  [[nodiscard]] std::vector<std::shared_ptr<ServerConnection>> snapshot() const {
    return {connections_.begin(), connections_.end()};
  }

  tcp::acceptor acceptor_;
  ServerSite site_;
  std::size_t max_connections_;
  std::set<std::shared_ptr<ServerConnection>> connections_;
  Wakeup arrived_;
  Wakeup stopped_accepting_;
  TaskGroup tasks_;
};

}  // namespace

Task<> HttpServer::serve(Home& home, ListenOptions options) {
  const auto address = parse_address(options.bind.empty() ? settings_.bind : options.bind);
  auto token = host_token(home);
  if (!address.is_loopback()) {
    if (token.size() < kShortestPublicToken) {
      throw UsageError("other machines can reach {}, so the token needs at least {} characters",
                       address.to_string(), kShortestPublicToken);
    }
    log::warn("other machines can reach {}, and plain HTTP shows them the token: put TLS in front",
              address.to_string());
  }
  auto acceptor = listen_on({address, options.port.value_or(settings_.port)});
  auto hosts = settings_.allowed_hosts;
  hosts.push_back(host_name(address));
  ServerSite site{routes_, Fence(std::move(token), hosts), settings_.idle_limit};
  console::out_line(
      site.fence.link(fmt::format("{}:{}", hosts.back(), acceptor.local_endpoint().port()), options.page));
  console::err("Open the link in a browser. It holds your token, so keep it to yourself. Ctrl-C stops.");
  if (!options.advice.empty()) console::err("{}", options.advice);
  Listening listening(std::move(acceptor), std::move(site), connections_that_fit(settings_.max_connections));
  co_await listening.serve(settings_.shutdown_limit);
}

}  // namespace foregone
