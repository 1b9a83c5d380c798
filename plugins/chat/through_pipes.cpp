#include "chat.hpp"
#include "host/base/console.hpp"
#include "surfaces.hpp"

namespace foregone::chat {
namespace {

constexpr std::size_t kMaxLineBytes = std::size_t{8} << 20U;

/// Takes the next line from `pending`, which it fills from stdin. Nothing at the end of the input.
Task<std::optional<std::string>> next_line(std::string& pending) {
  auto end = pending.find('\n');
  while (end == std::string::npos) {
    if (pending.size() > kMaxLineBytes)
      throw UsageError("a line is over 8 MiB: save it in a file and name that");
    const auto more = co_await read_input();
    if (more.empty() && pending.empty()) co_return std::nullopt;
    const auto searched = pending.size();
    pending += more.empty() ? "\n" : more;
    end = pending.find('\n', searched);
  }
  auto line = pending.substr(0, end);
  pending.erase(0, end + 1);
  co_return line;
}

}  // namespace

Task<ExitCode> chat_through_pipes(Invocation& invocation, const Stage& stage) {
  auto code = ExitCode::done;
  Chat chat(
      *stage.host, stage.resume,
      {.observer = observer_for(invocation),
       .say = invocation.json() ? console::err_line : console::out_line,
       .turn_ended = [&](Agent& agent,
                         const TurnResult& result) { code = report_turn(invocation, agent.id(), result); },
       .session_opened = [&](const Agent& agent) { announce_session(invocation, agent.id()); }});
  std::string pending;
  bool heard = false;
  while (code == ExitCode::done && !chat.has_ended()) {
    auto line = co_await next_line(pending);
    if (!line) break;
    heard = true;
    co_await chat.handle(std::move(*line));
  }
  if (!heard)
    console::err(
        "foregone: stdin is empty and no terminal: pipe in a prompt a line, or see `foregone --help`");
  co_return code;
}

}  // namespace foregone::chat
