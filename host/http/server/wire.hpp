// HTTP/1.1 as the server reads and writes it, with no I/O. Beast stands behind this header.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "host/http/server/exchange.hpp"

namespace foregone {

inline constexpr std::size_t kMaxRequestHead = std::size_t{32} << 10U;

/// Reads one request. What is malformed or too large throws `RequestRefused`.
class RequestParser {
 public:
  RequestParser();
  ~RequestParser();

  /// Consumes the start of `input`. True once the head is whole; `request()` then has all but the body.
  bool read_head(std::string& input);
  /// Call it between the head and the body.
  void limit_body(std::size_t bytes);
  /// Consumes the start of `input`. True once `request()` has the body.
  bool read_body(std::string& input);

  ServerRequest& request() { return request_; }
  /// Whether all of the request has been consumed.
  [[nodiscard]] bool done() const;
  /// Whether another request may follow: the client wants that, and it is certain where this one ended.
  [[nodiscard]] bool keep_alive() const;
  /// False for HTTP/1.0, which knows neither chunks nor `100 Continue`.
  [[nodiscard]] bool modern() const;

 private:
  std::size_t consume(std::string& input);
  struct Beast;
  std::unique_ptr<Beast> beast_;
  ServerRequest request_;
  std::size_t head_bytes_ = 0;
  std::size_t body_limit_ = 0;
  bool head_accepted_ = false;
};

enum class Framing : std::uint8_t { length, chunks, until_close };

/// The status line and headers. Throws if a header's value could break out of its line.
std::string reply_head(const ServerReply& reply, Framing framing, bool keep_alive);

}  // namespace foregone
