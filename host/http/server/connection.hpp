#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "host/http/server/fence.hpp"
#include "host/http/server/routes.hpp"
#include "host/http/server/wire.hpp"

namespace foregone {

/// What all connections of a server have in common. It outlives them.
struct ServerSite {
  const Routes& routes;
  Fence fence;
  Duration idle_limit;
  bool stopping = false;
};

/// One client's socket: reads requests in turn, and takes each through the fence to its route.
class ServerConnection final : public Exchange, public std::enable_shared_from_this<ServerConnection> {
 public:
  ServerConnection(asio::ip::tcp::socket socket, const ServerSite& site);

  /// Serves until the connection ends. A client's faults do not throw.
  Task<> run();
  /// Whether a request is on its way in or being answered.
  [[nodiscard]] bool busy() const { return busy_; }
  /// Ends the connection if the client has kept it waiting past the limit.
  void enforce_deadline();
  /// Cancels the handler, if one runs. Its client gets 503, unless its reply has begun.
  void cancel_handler() { handler_.cancel(); }

  ServerRequest& request() override { return parser_->request(); }
  Task<> reply(ServerReply reply) override;
  Task<> open_stream(ServerReply start) override;
  Task<> write(std::string_view bytes) override;

 private:
  enum class Progress : std::uint8_t { unanswered, sending, streaming, answered };
  using Clock = std::chrono::steady_clock;

  Task<> serve_request();
  Task<std::optional<ServerReply>> dispatch();
  Task<> read_body(std::size_t limit);
  Task<> run_handler(const Route& route);
  void watch_for_hangup();
  std::string begin_reply(const ServerReply& reply, Framing framing);
  Task<> send(std::string_view first, std::string_view second = {}, std::string_view third = {});
  Task<> receive();
  void take_input();
  Task<> linger();
  void close();

  asio::ip::tcp::socket socket_;
  const ServerSite& site_;
  std::string input_;
  std::optional<RequestParser> parser_;
  TaskGroup handler_;
  Clock::time_point deadline_ = Clock::time_point::max();
  Progress progress_ = Progress::unanswered;
  bool keep_alive_ = true;
  bool busy_ = false;
  bool watching_ = false;
};

}  // namespace foregone
