#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/http/sse.hpp"
#include "host/plugin/host.hpp"
#include "host/services/tasks.hpp"
#include "routes.hpp"

namespace foregone::api {
namespace {

Tasks& tasks_of(SessionPool& pool) {
  return pool.host().get<Tasks>();
}

std::string snapshot_of(SessionPool& pool, const std::string& id) {
  if (auto snapshot = tasks_of(pool).snapshot(id)) return std::move(*snapshot);
  throw RequestRefused(404, fmt::format("there is no task \"{}\"", one_line(id, 60)));
}

std::string known_id(SessionPool& pool, const Call& call) {
  auto id = call.parameter("id");
  snapshot_of(pool, id);
  return id;
}

Task<> list(SessionPool& pool, Call& call) {
  return call.reply_list("tasks", tasks_of(pool).list(pool.host().workspace(), call.limit()),
                         std::identity());
}

Task<> start(SessionPool& pool, Call& call) {
  pool.check_open();
  const auto out = text_at(call.body, "out");
  const auto id =
      tasks_of(pool).start({.goal = std::string(trim(text_at(call.body, "goal"))),
                            .out = out.empty() ? "" : (pool.host().workspace() / out).lexically_normal(),
                            .allow_fetch = flag_at(call.body, "allow_fetch"),
                            .model = std::string(text_at(call.body, "model"))});
  return call.reply(snapshot_of(pool, id), 201);
}

Task<> read(SessionPool& pool, Call& call) {
  return call.reply(snapshot_of(pool, call.parameter("id")));
}

template <void (Tasks::*change)(std::string_view)>
Task<> unless_running(SessionPool& pool, Call& call) {
  pool.check_open();
  const auto id = known_id(pool, call);
  try {
    (tasks_of(pool).*change)(id);
  } catch (const Error& error) {
    rethrow_as_conflict(error);
  }
  return call.reply("{}");
}

Task<> cancel(SessionPool& pool, Call& call) {
  return call.reply(JsonObjectText().flag("cancelled", tasks_of(pool).cancel(known_id(pool, call))).finish());
}

std::int64_t events_seen(const ServerRequest& request, std::string_view snapshot) {
  const auto last = last_event_id(request);
  const auto seen = last.empty() ? 0 : whole_number(last);
  if (seen && seen <= whole_number(raw_member(snapshot, "events"))) return *seen;
  throw UsageError("this task has no event \"{}\": leave Last-Event-ID out", one_line(last, 60));
}

Task<> follow(SessionPool& pool, Call& call) {
  const auto id = call.parameter("id");
  auto seen = events_seen(call.exchange.request(), snapshot_of(pool, id));
  co_await open_events(call.exchange);
  while (true) {
    const auto events = co_await within(kHeartbeat, tasks_of(pool).events(id, seen));
    if (events && events->empty()) co_return;
    std::string piece(events ? "" : http::kSseComment);
    for (const auto& event : events.value_or(std::vector<std::string>()))
      piece += http::sse_event(event, std::to_string(++seen));
    co_await call.exchange.write(piece);
  }
}

/// A model chose the bytes, so no browser is to take them for a page, whatever they look like.
Task<> download(SessionPool& pool, Call& call) {
  auto bytes = co_await tasks_of(pool).artifact(call.parameter("id"), call.parameter("sha256"));
  if (!bytes) throw RequestRefused(404, "there is no such task, or it has no artifact with that hash");
  ServerReply reply{
      .type = "application/octet-stream",
      .body = std::move(*bytes),
      .headers = {{"content-disposition", "attachment"},
                  {"content-security-policy", "default-src 'none'; frame-ancestors 'none'; sandbox"}}};
  co_await call.exchange.reply(std::move(reply));
}

}  // namespace

Operations task_operations(SessionPool& pool) {
  const auto with = [&](Task<> (*handler)(SessionPool&, Call&)) {
    return std::bind_front(handler, std::ref(pool));
  };
  return {{"listTasks", with(list)},
          {"startTask", with(start)},
          {"readTask", with(read)},
          {"deleteTask", with(unless_running<&Tasks::erase>)},
          {"resumeTask", with(unless_running<&Tasks::resume>)},
          {"cancelTask", with(cancel)},
          {"followTask", with(follow)},
          {"readArtifact", with(download)}};
}

}  // namespace foregone::api
