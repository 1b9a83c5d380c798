#include <unistd.h>
#include <array>
#include <cerrno>

#include "chat.hpp"
#include "host/agent/progress.hpp"
#include "host/base/console.hpp"
#include "host/base/json_text.hpp"
#include "surfaces.hpp"

namespace foregone::chat {
namespace {

constexpr std::size_t kMaxLineBytes = std::size_t{8} << 20U;

/// Takes the next line from `pending`, which it fills from stdin. Nothing at the end of the input.
Task<std::optional<std::string>> next_line(std::string& pending) {
  std::array<char, 16384> chunk{};
  auto end = pending.find('\n');
  while (end == std::string::npos) {
    if (pending.size() > kMaxLineBytes)
      throw UsageError("a line is over 8 MiB: save it in a file and name that");
    co_await wait_readable(STDIN_FILENO);
    const auto got = ::read(STDIN_FILENO, chunk.data(), chunk.size());
    if (got < 0 && errno != EAGAIN && errno != EINTR) throw Error("cannot read stdin: {}", errno_text());
    if (got == 0 && pending.empty()) co_return std::nullopt;
    const auto searched = pending.size();
    if (got >= 0) pending += got == 0 ? "\n" : std::string_view(chunk.data(), got);
    end = pending.find('\n', searched);
  }
  auto line = pending.substr(0, end);
  pending.erase(0, end + 1);
  co_return line;
}

}  // namespace

Task<ExitCode> chat_through_pipes(Invocation& invocation, const Stage& stage) {
  const bool json = invocation.json();
  auto code = ExitCode::done;
  Chat chat(
      *stage.host, stage.resume,
      {.observer = json ? json_lines() : progress_lines(STDERR_FILENO),
       .say = json ? console::err_line : console::out_line,
       .turn_ended = [&](Agent& agent,
                         const TurnResult& result) { code = report_turn(invocation, agent.id(), result); },
       .session_opened =
           [json](const Agent& agent) {
             if (json)
               console::json_line(
                   JsonObjectText().text("type", "session").text("session", agent.id()).finish());
           }});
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
