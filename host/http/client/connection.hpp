#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/http/client/destination.hpp"

struct ssl_st;

namespace foregone::http {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline after(Duration duration) {
  return std::chrono::steady_clock::now() + duration;
}

/// The addresses of the location's host. Throws `ClientError`.
Task<std::vector<asio::ip::address>> look_up(const Location& location, Deadline deadline);

/// A TCP connection, with or without TLS. OpenSSL works on the socket itself and frees its buffers between
/// records, so a connection that waits holds none. Operations throw `ClientError`.
class Connection {
 public:
  /// `peer` names the other end in messages.
  explicit Connection(std::string peer);

  /// Connects to the first address that answers.
  Task<> open(std::vector<asio::ip::address> addresses, std::uint16_t port, Deadline deadline);
  Task<> start_tls(const Location& server, Deadline deadline);

  Task<> write(std::vector<std::string_view> parts, Duration silence_limit);
  /// Appends what arrives next. False once the other end has closed.
  Task<bool> read(std::string& into, Deadline deadline);
  /// Whether nothing has arrived, not even a close.
  bool is_quiet();

  [[nodiscard]] const std::string& peer() const { return peer_; }

 private:
  using Wait = asio::socket_base::wait_type;
  Task<> ready(Wait wait, Deadline deadline);
  /// What an OpenSSL call that did not succeed waits for. Throws if it failed.
  Wait tls_wait(int result);
  [[noreturn]] void lost(std::string_view reason) const;

  std::string peer_;
  asio::ip::tcp::socket socket_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
};

}  // namespace foregone::http
