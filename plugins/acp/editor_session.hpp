#pragma once

#include <string>

#include "host/plugin/host.hpp"
#include "reporter.hpp"

namespace foregone::acp {

/// A session that the editor has open: a host for its folder and servers, and an agent on that.
class EditorSession {
 public:
  /// `resume` is a stored session's id, or empty for a new one.
  EditorSession(Connection& connection, const HostOptions& options, std::string resume, bool takes_notices);

  [[nodiscard]] const std::string& id() const { return agent_.id(); }

  // One of these runs at a time; another is refused.
  /// Runs a turn, and gives the response to `session/prompt`.
  Task<std::string> prompt(std::string text);
  Task<> replay();

  void cancel();
  /// Cancels what runs, and waits for its end.
  Task<> stop();

 private:
  Registration occupy();

  Host host_;
  Reporter reporter_;
  Agent agent_;
  bool busy_ = false;
  bool cancelled_ = false;
  Wakeup freed_;
};

}  // namespace foregone::acp
