#include "editor_session.hpp"

#include "host/base/json_text.hpp"

namespace foregone::acp {
namespace {

bool ends_cut_short(const Conversation& conversation) {
  const auto& entries = conversation.entries();
  const auto* last = entries.empty() ? nullptr : std::get_if<AssistantMessage>(&entries.back());
  return last != nullptr && last->cut_short;
}

std::string_view stop_reason(const TurnResult& result, const Conversation& conversation) {
  if (result.end == TurnResult::End::answered) return "end_turn";
  if (result.end == TurnResult::End::interrupted) return "cancelled";
  if (result.end == TurnResult::End::step_limit) return "max_turn_requests";
  if (!result.text.empty() && ends_cut_short(conversation)) return "max_tokens";
  throw Error("{}", result.error);
}

}  // namespace

EditorSession::EditorSession(Connection& connection, const HostOptions& options, std::string resume,
                             bool takes_notices)
    : host_(options),
      reporter_(connection, agent_, takes_notices),
      agent_(host_, {.resume = std::move(resume),
                     .observer = [this](const Event& event) { reporter_.report(event); },
                     .approver = std::bind_front(&Reporter::ask, &reporter_)}) {}

Task<std::string> EditorSession::prompt(std::string text) {
  const auto occupied = occupy();
  cancelled_ = false;
  const auto result = co_await agent_.turn(std::move(text));
  JsonObjectText response;
  response.text("stopReason", cancelled_ ? "cancelled" : stop_reason(result, agent_.conversation()));
  co_return response.raw("_meta", JsonObjectText().raw("foregone", result_json(id(), result)).finish())
      .finish();
}

Task<> EditorSession::replay() {
  const auto occupied = occupy();
  co_await reporter_.replay();
  co_await agent_.close_open_calls();
}

void EditorSession::cancel() {
  cancelled_ = true;
  agent_.cancel();
}

Task<> EditorSession::stop() {
  cancel();
  while (busy_) co_await freed_.wait();
}

Registration EditorSession::occupy() {
  if (busy_)
    throw Refusal(Code::invalid_request, "session {} is busy: wait for it, or cancel its turn", id());
  busy_ = true;
  return Registration([this] {
    busy_ = false;
    freed_.notify();
  });
}

}  // namespace foregone::acp
