// What a route's handler sees of one HTTP request, and how it answers.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/error.hpp"

namespace foregone {

/// Names with values, in the order in which they came.
struct NamedValues : std::vector<std::pair<std::string, std::string>> {
  using vector::vector;
  /// The first value of that name; empty if there is none.
  [[nodiscard]] std::string_view get(std::string_view name) const;
  [[nodiscard]] std::size_t count(std::string_view name) const;
};

struct ServerRequest {
  std::string method;
  std::string path;        ///< As sent, without the query.
  NamedValues query;       ///< Decoded, and valid UTF-8.
  NamedValues parameters;  ///< The route's `{name}` segments, likewise.
  NamedValues headers;     ///< Names are in lower case.
  std::string body;        ///< Bytes as sent. A long-lived handler should move them out or free them.
};

/// The server adds the framing, and whichever of its protective headers are not given here.
struct ServerReply {
  int status = 200;
  std::string type = "application/json";
  std::string body;
  NamedValues headers;  ///< Names are in lower case.
};

/// A reply in the form of schemas/http-error.json, which OpenAI clients understand too.
ServerReply error_reply(int status, std::string_view message);
ServerReply redirect_reply(std::string location);

/// Thrown by a handler to refuse a request. A `UsageError` gives 400, and any other exception 500.
class RequestRefused : public Error {
 public:
  RequestRefused(int status, std::string_view message) : Error("{}", message), status(status) {}
  int status;
};

/// One request that has passed the fence. The handler calls `reply`, or `open_stream` and then `write`, from
/// one task at a time. It is cancelled when the client hangs up or stops reading, and at shutdown.
class Exchange {
 public:
  virtual ~Exchange() = default;
  virtual ServerRequest& request() = 0;

  virtual Task<> reply(ServerReply reply) = 0;
  /// Sends `start`, whose body is the first piece. The stream ends when the handler returns. If it throws
  /// instead, the connection is cut, so that the client cannot take a part for the whole.
  virtual Task<> open_stream(ServerReply start) = 0;
  /// Returns once the system has taken the bytes, so a slow reader slows its handler and nothing else.
  virtual Task<> write(std::string_view bytes) = 0;
};

}  // namespace foregone
