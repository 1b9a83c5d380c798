#pragma once

#include <map>
#include <memory>
#include <string>

#include "connection.hpp"
#include "editor_session.hpp"

namespace foregone::acp {

/// The methods of an agent in version 1 of the Agent Client Protocol. Results are JSON text.
class Server {
 public:
  Server(Connection& connection, const HostOptions& options) : connection_(connection), options_(options) {}

  Task<std::string> handle(std::string method, json::object params);

 private:
  std::string initialize(const json::object& params);
  std::string list(const json::object& params);
  std::shared_ptr<EditorSession> open(const HostOptions& options, std::string resume);
  Task<std::shared_ptr<EditorSession>> reopen(const json::object& params);
  Task<> close(std::shared_ptr<EditorSession> session);
  [[nodiscard]] std::shared_ptr<EditorSession> session_in(const json::object& params) const;
  [[nodiscard]] HostOptions options_for(const json::object& params) const;

  Connection& connection_;
  const HostOptions& options_;
  bool takes_notices_ = false;
  std::map<std::string, std::shared_ptr<EditorSession>, std::less<>> sessions_;
};

}  // namespace foregone::acp
