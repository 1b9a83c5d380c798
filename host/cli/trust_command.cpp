#include <unistd.h>

#include "host/base/console.hpp"
#include "host/base/hash.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/config/trust.hpp"
#include "host/config/yaml.hpp"
#include "host/plugin/host.hpp"

namespace foregone {
namespace {

/// On a terminal the user sees the very bytes that would be accepted. A script has said yes by calling.
bool accepted(const Invocation& invocation, const fs::path& file, std::string_view bytes) {
  if (invocation.has("--yes") || ::isatty(STDIN_FILENO) == 0) return true;
  console::err("--- {}\n{}\n---", file.string(), trim(bytes));
  return console::confirm("Let this file take effect?");
}

// It makes no host: a file that is trusted but broken must not stand in the way of mending that.
Task<ExitCode> trust_workspace(Invocation& invocation) {
  auto& home = *invocation.host_options().home;
  const auto workspace = resolve_workspace(invocation.host_options().workspace);
  if (invocation.has("--revoke")) {
    console::err("No longer trusted: {}.", counted(revoke_trust(home, workspace / ".foregone"), "file"));
    co_return ExitCode::done;
  }
  const auto files = workspace_files(home, workspace);
  if (files.empty())
    console::err("There is nothing to trust: {} has no files.", (workspace / ".foregone").string());
  auto code = ExitCode::done;
  for (const auto& file : files) {
    const auto bytes = or_throw(read_file(file, kMaxYamlBytes));
    if (read_trusted(home, file) != bytes && !accepted(invocation, file, bytes)) {
      code = ExitCode::failed;
      continue;
    }
    trust(home, file, bytes);
    if (invocation.json()) {
      console::json_line(
          JsonObjectText().text("path", valid_utf8(file.string())).text("sha256", sha256(bytes)).finish());
    } else {
      console::out("Trusted {} (sha256 {})", file.string(), sha256(bytes).substr(0, 12));
    }
  }
  co_return code;
}

}  // namespace

Command trust_command() {
  return {.name = "trust",
          .summary = "Let the files now in the workspace's .foregone/ take effect",
          .options = {{"--yes", "Do not show each file and ask", Option::Kind::flag},
                      {"--revoke", "Withdraw trust from all of them", Option::Kind::flag}},
          .run = trust_workspace};
}

}  // namespace foregone
