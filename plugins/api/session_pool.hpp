#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "live_session.hpp"

namespace foregone::api {

/// The sessions that this server holds or streams, and the work that outlives the request that began it.
class SessionPool {
 public:
  struct Limits {
    std::size_t agents = 0;
    Duration idle{};
  };
  SessionPool(Host& host, Limits limits) : host_(host), limits_(limits) {}

  /// Lets idle agents go. Once cancelled, it cancels all that was spawned, and waits.
  Task<> run();
  /// `work` throws nothing but a cancellation. Call `check_open` first.
  void spawn(Task<> work) { work_.spawn(std::move(work)); }
  [[nodiscard]] bool stopping() const { return stopping_; }
  void check_open() const;

  std::shared_ptr<LiveSession> create();
  /// Whether the session is stored, or new and held.
  [[nodiscard]] bool exists(std::string_view id) const;
  /// Refuses with 404 unless it exists.
  std::shared_ptr<LiveSession> at(const std::string& id);
  /// Null if it is neither held nor streamed.
  [[nodiscard]] const LiveSession* find(std::string_view id) const;
  /// Gives the session an agent, if it has none, in place of the longest idle one if need be. An empty
  /// `model` leaves the choice to the agent.
  void hold(LiveSession& session, const std::string& model = "");

  Host& host() { return host_; }

 private:
  Task<> sweep();

  Host& host_;
  Limits limits_;
  bool stopping_ = false;
  std::map<std::string, std::shared_ptr<LiveSession>, std::less<>> sessions_;
  Wakeup added_;
  TaskGroup work_;
};

}  // namespace foregone::api
