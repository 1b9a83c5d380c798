#include "session_pool.hpp"

#include "host/base/text.hpp"
#include "host/plugin/host.hpp"
#include "operations.hpp"

namespace foregone::api {

Task<> SessionPool::run() {
  work_.spawn(sweep());
  co_await work_.join();
}

Task<> SessionPool::sweep() {
  const Registration stopped([this] {
    stopping_ = true;
    for (const auto& [id, session] : sessions_) session->changes().announce();
  });
  while (true) {
    while (sessions_.empty()) co_await added_.wait();
    co_await sleep_for(std::chrono::seconds(1));
    const auto stale = std::chrono::steady_clock::now() - limits_.idle;
    for (const auto& [id, session] : sessions_) {
      if (session->idle() && session->last_used() <= stale) session->release();
    }
    std::erase_if(sessions_,
                  [](const auto& row) { return !row.second->agent() && row.second.use_count() == 1; });
  }
}

void SessionPool::check_open() const {
  if (stopping_) throw RequestRefused(503, "the server is shutting down");
}

std::shared_ptr<LiveSession> SessionPool::create() {
  auto session = std::make_shared<LiveSession>("");
  hold(*session);
  sessions_[session->id()] = session;
  added_.notify();
  return session;
}

bool SessionPool::exists(std::string_view id) const {
  const auto* live = find(id);
  return (live != nullptr && live->agent() != nullptr) || host_.sessions().find(id);
}

std::shared_ptr<LiveSession> SessionPool::at(const std::string& id) {
  if (!exists(id)) throw RequestRefused(404, fmt::format("there is no session \"{}\"", one_line(id, 60)));
  auto& session = sessions_[id];
  if (!session) session = std::make_shared<LiveSession>(id);
  added_.notify();
  return session;
}

const LiveSession* SessionPool::find(std::string_view id) const {
  const auto found = sessions_.find(id);
  return found != sessions_.end() ? found->second.get() : nullptr;
}

void SessionPool::hold(LiveSession& session, const std::string& model) {
  if (auto* agent = session.agent()) {
    if (!model.empty()) agent->set_model(model);
    return;
  }
  std::size_t held = 0;
  LiveSession* stalest = nullptr;
  for (const auto& [id, other] : sessions_) {
    held += other->agent() != nullptr ? 1 : 0;
    if (other->idle() && (stalest == nullptr || other->last_used() < stalest->last_used()))
      stalest = other.get();
  }
  if (held >= limits_.agents && stalest == nullptr) {
    throw RequestRefused(429,
                         fmt::format("the limit of {} is reached: wait, or raise maxAgents in the row api",
                                     counted(held, "running turn")));
  }
  try {
    session.hold(host_, model);
  } catch (const Error& error) {
    rethrow_as_conflict(error);
  }
  if (held >= limits_.agents) stalest->release();
}

}  // namespace foregone::api
