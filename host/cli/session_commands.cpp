#include <set>

#include "host/base/clock.hpp"
#include "host/base/console.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/plugin/host.hpp"
#include "host/session/entry_json.hpp"

namespace foregone {
namespace {

constexpr std::int64_t kDefaultListed = 50;

Task<ExitCode> list(Invocation& invocation) {
  auto& host = invocation.host();
  const auto limit =
      invocation.integer("--limit", 1, 1'000'000).value_or(invocation.json() ? -1 : kDefaultListed);
  const auto sessions =
      host.sessions().list(invocation.has("-C") ? host.workspace() : "", limit, invocation.has("--all"));
  if (invocation.json()) {
    for (const auto& session : sessions) console::json_line(session_json(session));
  } else if (sessions.empty()) {
    console::err("There are no sessions yet.");
  } else {
    std::vector<std::vector<std::string>> rows{{"ID", "UPDATED (UTC)", "WORKSPACE", "PROMPT"}};
    for (const auto& session : sessions) {
      rows.push_back({session.id, to_the_minute(session.updated), session.workspace, session.title});
    }
    console::table(rows);
    if (std::ssize(sessions) == limit) console::err("These are the newest {}; --limit shows more.", limit);
  }
  co_return ExitCode::done;
}

void print_indented(std::string_view text) {
  std::string block;
  for (const auto line : lines_of(text)) block.append(block.empty() ? "" : "\n").append("    ").append(line);
  if (!block.empty()) console::out_line(block);
}

void print_entry(const Entry& entry) {
  std::visit(Match{
                 [](const Prefix& prefix) {
                   console::out("-- {}, {}", prefix.model.empty() ? "no model" : prefix.model,
                                counted(prefix.tools.size(), "tool"));
                 },
                 [](const UserMessage& message) { console::out("\nuser: {}", message.text); },
                 [](const AssistantMessage& message) {
                   const auto author =
                       message.from_model() ? "model" : fmt::format("{} [no model]", message.origin);
                   if (!message.text.empty()) console::out("{}: {}", author, message.text);
                   for (const auto& call : message.calls)
                     console::out("{}: {} {}", author, call.name, call.arguments);
                 },
                 [](const ToolResult& result) { print_indented(result.text); },
                 [](const Note& note) { print_indented(note.text); },
                 [](const Resumption&) { console::out("-- resumed"); },
                 [](const Aside& aside) { console::out("-- a model request for {}", aside.purpose); },
                 [](const Compaction& compaction) {
                   console::out("-- {}", compaction.dropped > 0 ? "summarised" : "tool output shortened");
                   print_indented(compaction.summary);
                 },
             },
             entry);
}

Task<ExitCode> show(Invocation& invocation) {
  auto& host = invocation.host();
  const auto session = host.sessions().resolve(invocation.value("ID"), host.workspace());
  if (invocation.json()) {
    host.sessions().read(session.id, 0, console::json_line);
  } else {
    console::out("Session {} in {}, started {}", session.id, session.workspace, session.created);
    host.sessions().read(session.id, 0, [](std::string_view json) { print_entry(parse_entry(json)); });
  }
  co_return ExitCode::done;
}

Task<ExitCode> erase(Invocation& invocation) {
  auto& host = invocation.host();
  // All names are resolved first, so that a mistyped one deletes nothing.
  std::set<std::string> ids;
  for (const auto& name : invocation.values("ID"))
    ids.insert(host.sessions().resolve(name, host.workspace()).id);
  for (const auto& id : ids) {
    host.delete_session(id);
    if (invocation.json()) {
      console::json_line(JsonObjectText().text("deleted", id).finish());
    } else {
      console::out("Deleted session {}.", id);
    }
  }
  co_return ExitCode::done;
}

}  // namespace

std::vector<Command> session_commands() {
  constexpr std::string_view kId = "A session's id, a unique start of one, or `last`";
  return {
      {.name = "sessions list",
       .summary = "List sessions, newest first; with -C, those of that workspace",
       .options = {{"--limit", "How many (default 50; all with --json)"},
                   {"--all", "Also those of task roles and of run_routine calls", Option::Kind::flag}},
       .run = list},
      {.name = "sessions show",
       .summary = "Print a session's log",
       .options = {{"ID", kId, Option::Kind::value, true}},
       .run = show},
      {.name = "sessions delete",
       .summary = "Erase sessions, and their arguments in the audit log",
       .options = {{"ID", kId, Option::Kind::list, true}},
       .run = erase},
  };
}

}  // namespace foregone
