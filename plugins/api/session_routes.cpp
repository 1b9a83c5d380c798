#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/plugin/host.hpp"
#include "routes.hpp"
#include "session_feed.hpp"

namespace foregone::api {
namespace {

/// A session with no turn yet is not stored.
SessionInfo info_of(SessionPool& pool, const LiveSession& session) {
  return pool.host()
      .sessions()
      .find(session.id())
      .value_or(SessionInfo{.id = session.id(), .workspace = valid_utf8(pool.host().workspace().string())});
}

std::string described(SessionPool& pool, const LiveSession& session) {
  return with_json_member(session_json(info_of(pool, session)), "state", session.state_json());
}

std::shared_ptr<LiveSession> at_rest(SessionPool& pool, const Call& call) {
  auto session = pool.at(call.parameter("id"));
  if (session->running()) throw RequestRefused(409, "a turn is running: wait for it, or cancel it");
  return session;
}

Task<> list(SessionPool& pool, Call& call) {
  const auto sessions = pool.host().sessions().list(pool.host().workspace(), call.limit());
  return call.reply_list("sessions", sessions, [&](const SessionInfo& session) {
    const auto* live = pool.find(session.id);
    const auto activity = fmt::format("\"{}\"", live != nullptr ? live->activity() : "idle");
    return with_json_member(session_json(session), "activity", activity);
  });
}

Task<> create(SessionPool& pool, Call& call) {
  return call.reply(described(pool, *pool.create()), 201);
}

Task<> read(SessionPool& pool, Call& call) {
  return call.reply(described(pool, *pool.at(call.parameter("id"))));
}

Task<> release(SessionPool& pool, Call& call) {
  at_rest(pool, call)->release();
  return call.reply("{}");
}

Task<> erase(SessionPool& pool, Call& call) {
  const auto session = at_rest(pool, call);
  session->release();
  try {
    if (pool.exists(session->id())) pool.host().delete_session(session->id());
  } catch (const Error& error) {
    rethrow_as_conflict(error);
  }
  return call.reply("{}");
}

Task<> start_turn(SessionPool& pool, Call& call) {
  pool.check_open();
  const auto session = at_rest(pool, call);
  if (const auto info = info_of(pool, *session);
      info.workspace != valid_utf8(pool.host().workspace().string()))
    throw RequestRefused(409,
                         fmt::format("this session belongs to {}: start a server there", info.workspace));
  std::optional<std::string> prompt;
  if (call.body.contains("prompt")) prompt = trim(text_at(call.body, "prompt"));
  if (prompt && prompt->empty()) throw UsageError("the prompt is empty: say what to do");

  pool.hold(*session, std::string(text_at(call.body, "model")));
  const auto answerer = text_at(call.body, "answerer") == "model" ? Answerer::model : Answerer::anyone;
  pool.spawn(session->begin_turn(std::move(prompt), answerer));
  if (flag_at(call.body, "wait")) co_return co_await call.reply(co_await session->result());
  co_await call.reply(JsonObjectText().text("turn", session->turn()).finish(), 202);
}

Task<> cancel(SessionPool& pool, Call& call) {
  const auto session = pool.at(call.parameter("id"));
  const bool running = session->running();
  if (running) {
    session->agent()->cancel();
    co_await session->result();
  }
  co_await call.reply(JsonObjectText().flag("cancelled", running).finish());
}

Task<> approve(SessionPool& pool, Call& call) {
  using enum Approval::Choice;
  const auto choice = text_at(call.body, "choice");
  Approval approval{deny, std::string(text_at(call.body, "reason"))};
  if (choice == "once") approval.choice = once;
  if (choice == "session") approval.choice = session;
  if (!pool.at(call.parameter("id"))->answer(call.parameter("approval"), std::move(approval)))
    throw RequestRefused(404, "no such approval is waiting: it has been answered, or its turn has ended");
  return call.reply("{}");
}

Task<> follow(SessionPool& pool, Call& call) {
  const auto session = pool.at(call.parameter("id"));
  SessionFeed feed(pool, *session, last_event_id(call.exchange.request()));
  co_await feed.stream(call.exchange);
}

}  // namespace

Operations session_operations(SessionPool& pool) {
  const auto with = [&](Task<> (*handler)(SessionPool&, Call&)) {
    return std::bind_front(handler, std::ref(pool));
  };
  return {
      {"listSessions", with(list)},      {"createSession", with(create)}, {"readSession", with(read)},
      {"deleteSession", with(erase)},    {"startTurn", with(start_turn)}, {"cancelTurn", with(cancel)},
      {"answerApproval", with(approve)}, {"followSession", with(follow)}, {"releaseSession", with(release)}};
}

}  // namespace foregone::api
