#include "session_feed.hpp"

#include <re2/re2.h>

#include "host/base/text.hpp"
#include "host/http/sse.hpp"
#include "host/plugin/host.hpp"
#include "host/session/entry_json.hpp"

namespace foregone::api {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{64} << 10U;
constexpr Duration kPollPeriod = std::chrono::milliseconds(200);

}  // namespace

SessionFeed::SessionFeed(SessionPool& pool, LiveSession& session, std::string_view last_id)
    : pool_(pool), session_(session) {
  if (last_id.empty()) return;
  const std::string id(last_id);
  const bool sound = RE2::FullMatch(id, R"((\d+))", &entries_) ||
                     RE2::FullMatch(id, R"((\d+)\.(\w+)\.(\d+)\.(\d+))", &entries_, &draft_.id,
                                    &draft_.reasoning, &draft_.text);
  if (!sound || entries_ > pool.host().sessions().find(session.id()).value_or(SessionInfo()).entries)
    throw UsageError("this session has no event \"{}\": leave Last-Event-ID out", one_line(id, 60));
}

Task<> SessionFeed::stream(Exchange& exchange) {
  co_await open_events(exchange);
  auto written = std::chrono::steady_clock::now();
  while (!deleted_) {
    auto piece = next_piece();
    if (piece.empty() && pool_.stopping() && !session_.running()) co_return;
    if (piece.empty() && std::chrono::steady_clock::now() - written >= kHeartbeat) piece = http::kSseComment;
    if (piece.empty()) {
      // Another process may be the writer, and its changes are not announced.
      const auto patience = session_.agent() == nullptr ? kPollPeriod : kHeartbeat;
      co_await within(patience, session_.changes().after(session_.changes().count()));
    } else {
      co_await exchange.write(piece);
      written = std::chrono::steady_clock::now();
    }
  }
}

std::string SessionFeed::next_piece() {
  std::string out;
  while (const auto entry = pool_.host().sessions().entry(session_.id(), entries_)) {
    out += http::sse_event(entry_json(*entry), std::to_string(++entries_));
    draft_ = {};
    if (out.size() >= kPieceBytes) return out;
  }
  if (!pool_.exists(session_.id())) {
    deleted_ = true;
    out += http::sse_event(R"({"type":"deleted"})");
    return out;
  }
  if (state_ != session_.state_json()) out += http::sse_event(state_ = session_.state_json());
  append_draft(out);
  return out;
}

void SessionFeed::append_draft(std::string& out) {
  const auto& draft = session_.draft();
  if (draft_.id != draft.id) {
    if (!draft_.id.empty()) out += http::sse_event(R"({"type":"draft_dropped"})", std::to_string(entries_));
    draft_ = {draft.id};
  }
  const auto append_rest = [&]<class Delta>(std::string_view whole, std::size_t& sent) {
    if (sent >= whole.size()) return;
    const Delta rest{whole.substr(sent)};
    sent = whole.size();
    out += http::sse_event(event_json(rest),
                           fmt::format("{}.{}.{}.{}", entries_, draft_.id, draft_.reasoning, draft_.text));
  };
  append_rest.operator()<ReasoningDelta>(draft.reasoning, draft_.reasoning);
  append_rest.operator()<TextDelta>(draft.text, draft_.text);
}

}  // namespace foregone::api
