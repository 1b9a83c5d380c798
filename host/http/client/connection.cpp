#include "host/http/client/connection.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "host/base/file.hpp"

namespace foregone::http {
namespace {

using Kind = ClientError::Kind;
using asio::ip::tcp;
using boost::system::error_code;

Duration left_until(Deadline deadline) {
  return std::max(deadline - std::chrono::steady_clock::now(), Duration::zero());
}

std::string tls_fault() {
  const auto* reason = ERR_reason_error_string(ERR_get_error());
  return reason != nullptr ? reason : "the connection was closed";
}

/// Parsing the bundle of every authority takes longer than all the rest of a start, whereas the hashed folder
/// is read one certificate at a time. So the bundle is loaded only if it is named, or that folder is absent.
void load_authorities(SSL_CTX* context) {
  SSL_CTX_set_default_verify_dir(context);
  const auto is_hash = [](const fs::directory_entry& file) { return file.path().extension() == ".0"; };
  std::error_code absent;
  if (!environment("SSL_CERT_FILE").empty() ||
      std::ranges::none_of(fs::directory_iterator(X509_get_default_cert_dir(), absent), is_hash)) {
    SSL_CTX_set_default_verify_file(context);
  }
}

SSL_CTX* tls_context() {
  static SSL_CTX* const context = [] {
    auto* made = SSL_CTX_new(TLS_client_method());
    if (made == nullptr) throw ClientError(Kind::untrusted, "OpenSSL cannot start: " + tls_fault());
    SSL_CTX_set_min_proto_version(made, TLS1_2_VERSION);
    SSL_CTX_set_verify(made, SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_mode(made, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE);
    // Many servers close without TLS's farewell. HTTP's own framing shows whether a body was cut.
    SSL_CTX_set_options(made, SSL_OP_IGNORE_UNEXPECTED_EOF);
    load_authorities(made);
    return made;
  }();
  return context;
}

/// Shared with the resolver's thread, which cannot be interrupted and so may outlast whoever asked.
struct Lookup {
  tcp::resolver resolver{event_loop()};
  Wakeup done;
  std::vector<asio::ip::address> addresses;
  std::string fault = "no answer in time";
};

Task<> resolve(std::shared_ptr<Lookup> lookup, std::string host) {
  lookup->resolver.async_resolve(host, "", [lookup](error_code error, tcp::resolver::results_type found) {
    for (const auto& entry : found) lookup->addresses.push_back(entry.endpoint().address());
    lookup->fault = error == asio::error::host_not_found ? "there is no such host" : error.message();
    lookup->done.notify();
  });
  co_await lookup->done.wait();
}

/// Drops `count` bytes, and then any empty parts, from the front.
void consume(std::vector<std::string_view>& parts, std::size_t count) {
  while (!parts.empty() && parts.front().size() <= count) {
    count -= parts.front().size();
    parts.erase(parts.begin());
  }
  if (!parts.empty()) parts.front().remove_prefix(count);
}

}  // namespace

Task<std::vector<asio::ip::address>> look_up(const Location& location, Deadline deadline) {
  using Addresses = std::vector<asio::ip::address>;
  error_code is_name;
  if (const auto literal = asio::ip::make_address(location.host, is_name); !is_name)
    co_return Addresses{literal};
  if (location.host == "localhost") {
    co_return Addresses{asio::ip::address_v4::loopback(), asio::ip::address_v6::loopback()};
  }
  const auto lookup = std::make_shared<Lookup>();
  co_await within(left_until(deadline), resolve(lookup, location.host));
  if (lookup->addresses.empty()) {
    throw ClientError(Kind::unreachable, fmt::format("cannot look up {} ({})", location.host, lookup->fault));
  }
  co_return lookup->addresses;
}

Connection::Connection(std::string peer)
    : peer_(std::move(peer)), socket_(event_loop()), tls_(nullptr, SSL_free) {}

Task<> Connection::open(std::vector<asio::ip::address> addresses, std::uint16_t port, Deadline deadline) {
  std::string first_fault;
  for (std::size_t at = 0; at < addresses.size(); ++at) {
    const tcp::endpoint endpoint(addresses[at], port);
    // Asio's own sockets would be inherited by every child process.
    const int fd = ::socket(endpoint.protocol().family(), SOCK_STREAM | SOCK_CLOEXEC, 0);
    error_code error(fd < 0 ? errno : 0, boost::system::system_category());
    if (!error) {
      socket_ = tcp::socket(event_loop(), endpoint.protocol(), fd);
      const auto share = left_until(deadline) / static_cast<int>(addresses.size() - at);
      error = asio::error::timed_out;
      co_await within(share,
                      socket_.async_connect(endpoint, asio::redirect_error(asio::use_awaitable, error)));
    }
    if (!error) {
      socket_.non_blocking(true);
      socket_.set_option(tcp::no_delay(true));
      co_return;
    }
    if (first_fault.empty())
      first_fault = error == asio::error::operation_aborted ? "no answer" : error.message();
  }
  throw ClientError(Kind::unreachable, fmt::format("cannot connect to {} ({})", peer_, first_fault));
}

Task<> Connection::start_tls(const Location& server, Deadline deadline) {
  peer_ = server.authority();
  tls_.reset(SSL_new(tls_context()));
  auto* tls = tls_.get();
  const auto* host = server.host.c_str();
  const bool prepared = tls != nullptr && SSL_set_fd(tls, socket_.native_handle()) == 1 &&
                        (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host) == 1 ||
                         (SSL_set1_host(tls, host) == 1 && SSL_set_tlsext_host_name(tls, host) == 1));
  while (prepared) {
    ERR_clear_error();
    const int result = SSL_connect(tls);
    if (result == 1) co_return;
    const int need = SSL_get_error(tls, result);
    if (need == SSL_ERROR_SSL) break;
    co_await ready(tls_wait(result), deadline);
  }
  if (const auto verdict = prepared ? SSL_get_verify_result(tls) : X509_V_OK; verdict != X509_V_OK) {
    throw ClientError(Kind::untrusted,
                      fmt::format("the certificate of {} is not trusted ({}): check the address, or name "
                                  "your own authority in SSL_CERT_FILE",
                                  peer_, X509_verify_cert_error_string(verdict)));
  }
  throw ClientError(Kind::untrusted,
                    fmt::format("TLS with {} failed ({}): check that it serves https", peer_, tls_fault()));
}

Task<> Connection::write(std::vector<std::string_view> parts, Duration silence_limit) {
  for (std::size_t sent = 0; consume(parts, sent), !parts.empty();) {
    auto wait = Wait::wait_write;
    if (tls_) {
      ERR_clear_error();
      sent = 0;
      const int result = SSL_write_ex(tls_.get(), parts.front().data(), parts.front().size(), &sent);
      if (result != 1) wait = tls_wait(result);
    } else {
      std::vector<asio::const_buffer> buffers;
      for (const auto part : parts) buffers.emplace_back(part.data(), part.size());
      error_code error;
      sent = socket_.write_some(buffers, error);
      if (error && error != asio::error::would_block) lost(error.message());
    }
    if (sent == 0) co_await ready(wait, after(silence_limit));
  }
}

Task<bool> Connection::read(std::string& into, Deadline deadline) {
  // It holds a whole TLS record, so nothing is ever left inside OpenSSL. No wait comes between its filling
  // and its emptying, so one serves every connection.
  static std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> scratch;
  std::size_t got = 0;
  for (auto wait = Wait::wait_read; got == 0;) {
    // Waiting first, even when bytes are there, keeps one quick server from holding up the event loop.
    co_await ready(wait, deadline);
    if (tls_) {
      ERR_clear_error();
      const int result = SSL_read_ex(tls_.get(), scratch.data(), scratch.size(), &got);
      if (result != 1 && SSL_get_error(tls_.get(), result) == SSL_ERROR_ZERO_RETURN) co_return false;
      if (result != 1) wait = tls_wait(result);
    } else {
      error_code error;
      got = socket_.read_some(asio::buffer(scratch), error);
      if (error == asio::error::eof) co_return false;
      if (error && error != asio::error::would_block) lost(error.message());
    }
  }
  into.append(scratch.data(), got);
  co_return true;
}

bool Connection::is_quiet() {
  pollfd probe{.fd = socket_.native_handle(), .events = POLLIN};
  return ::poll(&probe, 1, 0) == 0;
}

Task<> Connection::ready(Wait wait, Deadline deadline) {
  error_code error;
  auto waiting = socket_.async_wait(wait, asio::redirect_error(asio::use_awaitable, error));
  if (!co_await within(left_until(deadline), std::move(waiting)) || error == asio::error::operation_aborted) {
    throw ClientError(Kind::timed_out, fmt::format("{} did not answer in time", peer_));
  }
}

Connection::Wait Connection::tls_wait(int result) {
  const int need = SSL_get_error(tls_.get(), result);
  if (need != SSL_ERROR_WANT_READ && need != SSL_ERROR_WANT_WRITE) lost(tls_fault());
  return need == SSL_ERROR_WANT_READ ? Wait::wait_read : Wait::wait_write;
}

void Connection::lost(std::string_view reason) const {
  throw ClientError(Kind::broken, fmt::format("the connection to {} was lost ({})", peer_, reason));
}

}  // namespace foregone::http
