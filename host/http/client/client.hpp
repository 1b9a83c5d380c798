// A streaming HTTP/1.1 client. It verifies TLS, keeps connections alive, goes through the proxy that the
// environment names, and follows no redirect.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/error.hpp"

namespace boost::asio::ip {
class address;
}

namespace foregone::http {

using ClientHeaders = std::vector<std::pair<std::string, std::string>>;

/// Its message names a host and port, but never a path, a query or a header's value.
class ClientError : public Error {
 public:
  enum class Kind : std::uint8_t {
    invalid,      ///< A bad URL, header or proxy setting. Nothing was sent.
    forbidden,    ///< `admits` refused an address. Nothing was sent.
    unreachable,  ///< No connection could be made. Nothing was sent.
    untrusted,    ///< TLS could not be set up, or the certificate failed. Nothing was sent.
    timed_out,
    broken,  ///< The connection was lost, or what came was not HTTP.
  };
  ClientError(Kind kind, std::string_view message) : Error("{}", message), kind(kind) {}

  Kind kind;
};

struct ClientRequest {
  std::string method = "GET";
  std::string url;
  /// `Host` and `Content-Length` are the client's to write; `User-Agent` is added if it is absent.
  ClientHeaders headers;
  /// Sent in order, with no copy. The bytes must stay in place until `send` returns.
  std::vector<std::string_view> body;

  /// For name lookup, connection, proxy and TLS together.
  Duration connect_limit = std::chrono::seconds(10);
  /// The longest that the server may go without taking or giving a byte. For a total, use `within`.
  Duration silence_limit = std::chrono::seconds(60);
  /// Sending it twice does no harm, so it may go again if a kept-alive connection dies before any answer.
  bool repeatable = false;
  /// If set, it must accept every address of the host before one is connected to, and no kept-alive
  /// connection is used. Behind a proxy the host is looked up here too, for this check alone.
  std::function<bool(const asio::ip::address&)> admits;
};

class Transfer;

/// A response whose body is read only as fast as it is asked for. Destroying it before the body has ended
/// closes the connection. Reads throw `ClientError`.
class ClientResponse {
 public:
  explicit ClientResponse(std::unique_ptr<Transfer> transfer);
  ClientResponse(ClientResponse&&) noexcept;
  ClientResponse& operator=(ClientResponse&&) noexcept;
  ~ClientResponse();

  [[nodiscard]] int status() const;
  /// With names in lower case.
  [[nodiscard]] const ClientHeaders& headers() const;
  /// The first value under the lower-case `name`; empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const;

  /// The next bytes of the body; empty at its end.
  Task<std::string> read();
  /// The same, with a limit of its own in place of the request's `silence_limit`.
  Task<std::string> read(Duration limit);
  /// The rest of the body, or its first `most` bytes.
  Task<std::string> read_up_to(std::size_t most);

  /// Says that all of interest has been read and the body is about to end, so that the connection may be
  /// kept alive without waiting for that.
  void expect_end();

 private:
  std::unique_ptr<Transfer> transfer_;
};

/// Sends the request, and returns once the response's headers are in. Throws `ClientError`.
Task<ClientResponse> send(ClientRequest request);

}  // namespace foregone::http
