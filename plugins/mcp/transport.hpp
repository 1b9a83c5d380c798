// How messages reach a server. A transport's background tasks keep it alive, so its owner must `close` it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "host/base/async.hpp"
#include "host/http/client/client.hpp"
#include "server_config.hpp"

namespace foregone::mcp {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{32} << 20U;

/// The server has forgotten the session, and so did not act on the message.
class SessionExpired : public Error {
 public:
  SessionExpired() : Error("its session has expired") {}
};

struct Outgoing {
  std::string message;
  http::ClientHeaders headers;
  std::function<bool()> answered;  ///< For a request: whether its response has come.
  bool opens_session = false;
};

/// Neither is called after `close`.
struct Inbox {
  std::function<void(std::string_view message)> receive;
  std::function<void(std::string reason)> lose;  ///< The server is gone.
};

class Transport {
 public:
  virtual ~Transport() = default;

  /// The response goes to the inbox, before this returns or after.
  virtual Task<> send(Outgoing outgoing) = 0;
  /// Opens the way for messages that answer no request, if that is not open anyway.
  virtual void listen(http::ClientHeaders /*headers*/) {}
  /// Asks the server to leave. `close` then blocks for a moment to let it.
  virtual void hang_up() {}
  virtual void close() = 0;
};

std::shared_ptr<Transport> open_stdio(const ServerConfig& config, Inbox inbox);
std::shared_ptr<Transport> open_http(const ServerConfig& config, Inbox inbox);

}  // namespace foregone::mcp
