#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "transport.hpp"

namespace foregone::mcp {

/// The server answered a request with an error.
class Refused : public Error {
 public:
  explicit Refused(std::string_view error);
  std::string error;  ///< The JSON-RPC error object.
};

/// JSON-RPC with one run of a server. Its background tasks keep it alive, so its owner must `close` it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  static std::shared_ptr<Connection> open(const ServerConfig& config);

  /// Requests from now on are made in this version of the protocol; empty for none yet.
  void speak(std::string version) { version_ = std::move(version); }
  [[nodiscard]] bool is_modern() const;

  /// The result, as JSON text. Cancelling the task cancels the request at the server too.
  Task<std::string> request(std::string method, std::string params = "{}", http::ClientHeaders headers = {});
  Task<> notify(std::string method, std::string params = "{}");
  /// Starts to hear what the server sends of its own accord.
  void listen();

  /// Whether the server's tools may differ from what it last listed.
  bool tools_stale = true;

  void hang_up() { transport_->hang_up(); }
  /// Fails the waiting and all later requests with `reason`.
  void close(std::string reason);
  [[nodiscard]] bool is_open() const { return !closed_; }

 private:
  using Self = std::shared_ptr<Connection>;

  void receive(std::string_view text);
  void handle(std::string_view message);
  [[nodiscard]] http::ClientHeaders with_version(http::ClientHeaders headers) const;
  Task<> answer(Self alive, std::string request);
  Task<> subscribe(Self alive);
  Task<> withdraw(std::string id);

  std::shared_ptr<Transport> transport_;
  bool over_http_ = false;
  bool accepts_defaults_ = false;
  std::string version_;
  std::int64_t last_id_ = 0;
  std::map<std::string, std::string, std::less<>> responses_;  ///< By id; empty while it is awaited.
  std::optional<std::string> closed_;
  Wakeup changed_;
  TaskGroup tasks_;
};

}  // namespace foregone::mcp
