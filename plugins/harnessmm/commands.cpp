#include "commands.hpp"

#include "host/base/console.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/plugin/host.hpp"
#include "host/services/reuse_status.hpp"
#include "record/verify.hpp"

namespace foregone::harnessmm {
namespace {

Task<ExitCode> status(Invocation& invocation) {
  auto& host = invocation.host();
  auto session = invocation.value("--session");
  try {
    if (!session.empty()) session = host.sessions().resolve(session, host.workspace()).id;
  } catch (const UsageError& unknown) {
    // A proxy's sessions have figures but no log, and an id that has neither gives zeros.
    console::err("foregone: {}", unknown.what());
  }
  console::json_line(host.get<ReuseStatus>().panel_json(session));
  co_return ExitCode::done;
}

std::string verification_json(const Verification& found) {
  JsonObjectText out;
  out.flag("ok", found.problem.empty())
      .integer("lines", found.lines)
      .integer("certificates", found.certificates);
  out.integer("chain_only", found.chain_only)
      .integer("of_routines", found.of_routines)
      .integer("unwritten", found.unwritten);
  if (found.problem.empty()) return out.finish();
  out.text("file", valid_utf8(found.file.string())).integer("line", found.line);
  return out.text("problem", found.problem).finish();
}

void print_success(const Verification& found) {
  if (found.lines == 0) {
    console::out("The audit log is empty.");
  } else {
    console::out("The chain holds: {}, {} checked against the session log.", counted(found.lines, "line"),
                 counted(found.certificates, "certificate"));
  }
  if (found.chain_only > 0) {
    console::out("Checked by chain only: {} of deleted sessions, or reported by a client.",
                 counted(found.chain_only, "certificate"));
  }
  if (found.of_routines > 0) {
    console::out("Of routines, which skip no request: {}.", counted(found.of_routines, "certificate"));
  }
  if (found.unwritten > 0) {
    console::out("Committed, and left for the next writer to append: {}.", counted(found.unwritten, "event"));
  }
}

Task<ExitCode> verify(Invocation& invocation) {
  auto& host = invocation.host();
  Tables tables(host.home());
  AuditLog log(host.home(), tables);
  const auto found = co_await verify_all(log, host.sessions());
  if (invocation.json()) console::json_line(verification_json(found));
  if (!found.problem.empty()) {
    throw Error("the audit log fails at line {} of {}: {}", found.line, found.file.string(), found.problem);
  }
  if (!invocation.json()) print_success(found);
  co_return ExitCode::done;
}

}  // namespace

std::vector<Command> commands() {
  return {
      {.name = "status",
       .summary = "Print the figures of decision reuse, as JSON",
       .options = {{"--session", "Of one session: its id, a unique start of one, or `last`"}},
       .run = status},
      {.name = "audit verify", .summary = "Check the audit log's chain and each certificate", .run = verify},
  };
}

}  // namespace foregone::harnessmm
