#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "connection.hpp"
#include "host/tools/tool_registry.hpp"

namespace foregone::mcp {

/// One configured server: it is started when needed, and its tools are kept in the catalogue.
class Server {
 public:
  Server(ServerConfig config, ToolRegistry& catalogue) : config_(std::move(config)), catalogue_(catalogue) {}
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] const std::string& name() const { return config_.name; }
  /// It is not running, and is worth a try.
  [[nodiscard]] bool should_start() const;
  /// It is running, and the catalogue may be behind.
  [[nodiscard]] bool is_stale() const;
  /// Starts it if need be, and brings the catalogue up to date. Throws an `Error` that names it.
  Task<> update();
  /// Asks it to leave, ahead of destruction, so that several can leave at once.
  void hang_up();

 private:
  /// What a call was checked and approved against.
  struct Offer {
    std::string name;  ///< The server's own.
    ToolSpec spec;
    Effect effect;

    bool operator==(const Offer&) const = default;
  };
  struct Offered {
    Offer offer;
    Registration registration;
  };

  [[nodiscard]] bool is_running() const { return connection_ && connection_->is_open(); }
  Task<> attempt_update();
  Task<> start();
  Task<> start_and_list();
  Task<> list_until_settled();
  void publish(const std::vector<std::string>& pages);
  Task<ToolResult> call(Offer offer, ToolRun& run);
  Task<ToolResult> call_on(Connection& connection, const Offer& offer, std::string_view arguments);
  Task<> catch_up_with(Connection& connection);

  ServerConfig config_;
  ToolRegistry& catalogue_;
  std::shared_ptr<Connection> connection_;
  std::string tools_capability_;
  bool survives_probe_ = true;
  bool answers_pings_ = true;
  bool updating_ = false;
  Wakeup updated_;
  std::string failure_;  ///< Of the last update; empty if it succeeded or was cancelled.
  std::chrono::steady_clock::time_point next_try_;
  std::vector<std::string> pages_;
  std::map<std::string, Offered> offered_;  ///< By the name in the catalogue.
};

}  // namespace foregone::mcp
