#include "host/agent/front_end.hpp"

#include <unistd.h>
#include <array>

#include "host/agent/progress.hpp"
#include "host/base/console.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone {
namespace {

constexpr std::size_t kMaxPromptBytes = std::size_t{8} << 20U;

Task<std::string> read_whole_input() {
  std::string bytes;
  while (bytes.size() <= kMaxPromptBytes) {
    const auto more = co_await read_input();
    if (more.empty()) co_return bytes;
    bytes += more;
  }
  throw UsageError("the prompt is over 8 MiB: save it in the workspace and name the file");
}

}  // namespace

Stage set_stage(const Invocation& invocation) {
  auto options = invocation.host_options();
  std::string resume;
  if (invocation.has(kResumeOption.name)) {
    const auto here = resolve_workspace(options.workspace);
    const auto session = SessionLog(*options.home).resolve(invocation.value(kResumeOption.name), here);
    if (!invocation.has("-C")) options.workspace = session.workspace;
    resume = session.id;
  }
  return {std::make_unique<Host>(options), resume};
}

Task<std::string> read_input() {
  std::array<char, 16384> chunk{};
  while (true) {
    co_await wait_readable(STDIN_FILENO);
    const auto got = ::read(STDIN_FILENO, chunk.data(), chunk.size());
    if (got >= 0) co_return std::string(chunk.data(), got);
    if (errno != EAGAIN && errno != EINTR) throw Error("cannot read stdin: {}", errno_text());
  }
}

Task<std::string> read_prompt(const Invocation& invocation, std::string_view name) {
  auto words = invocation.values(name);
  std::string input;
  if (!words.empty() && words.back() == "-") {
    words.pop_back();
    input = co_await read_whole_input();
  }
  const auto whole = fmt::format("{}\n\n{}", fmt::join(words, " "), without_bom(input));
  const auto prompt = trim(without_bom(whole));
  if (prompt.empty())
    throw UsageError("the prompt is empty: say what to do, or pass - to read it from stdin");
  co_return valid_utf8(prompt);
}

Observer observer_for(const Invocation& invocation) {
  if (!invocation.json()) return progress_lines(STDERR_FILENO);
  return [](const Event& event) { console::json_line(event_json(event)); };
}

void announce_session(const Invocation& invocation, std::string_view session) {
  if (invocation.json())
    console::json_line(JsonObjectText().text("type", "session").text("session", session).finish());
}

ExitCode report_turn(const Invocation& invocation, std::string_view session, const TurnResult& result) {
  if (invocation.json()) {
    console::json_line(result_json(session, result));
  } else if (!result.text.empty()) {
    console::out_line(result.text);
  }
  if (result.end == TurnResult::End::interrupted) {
    console::err("foregone: interrupted: go on with --resume {}", session);
  } else if (!result.error.empty()) {
    console::complain(result.error);
  } else if (!invocation.json()) {
    console::err("{} (session {})", turn_summary(result), session);
  }
  return result.exit_code;
}

}  // namespace foregone
