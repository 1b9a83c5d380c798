// `foregone doctor`: tries what a turn stands on, and says what to mend.
#include <unistd.h>
#include <algorithm>
#include <array>
#include <utility>

#include "host/base/console.hpp"
#include "host/base/text.hpp"
#include "host/config/trust.hpp"
#include "host/plugin/host.hpp"
#include "host/services/sandbox.hpp"
#include "model_checks.hpp"

namespace foregone::doctor {
namespace {

constexpr std::size_t kDetailBytes = 2000;

/// Runs a check that says what it found, and throws at a problem.
Finding attempt(std::string_view check, const std::function<std::string()>& examine) {
  try {
    return {check, Status::ok, examine()};
  } catch (const std::exception& error) {
    return {check, Status::problem, error.what()};
  }
}

std::string examine_home(Home& home) {
  const auto folder = home.prepare("").parent_path();
  if (!fs::is_directory(folder) || ::access(folder.c_str(), R_OK | W_OK | X_OK) != 0)
    throw Error("{} is not a folder that you can write: make it one, or set FOREGONE_HOME", folder.string());
  if ((fs::status(folder).permissions() & (fs::perms::group_all | fs::perms::others_all)) != fs::perms::none)
    throw Error("others can reach {}: set FOREGONE_HOME to a folder of your own", folder.string());
  if (home.has_database()) {
    auto verdict = home.database().query("PRAGMA quick_check(1)");
    if (verdict.next() && verdict.text(0) != "ok") {
      throw Error("the database in {} is damaged ({}): restore it, or move it away to start afresh",
                  folder.string(), verdict.text(0));
    }
  }
  return folder.string();
}

/// Mounting lets each plugin read its row, and the files that the row names.
std::string examine_config(Invocation& invocation) {
  auto& host = invocation.host();
  host.mount(Role::agent);
  return "valid; `foregone config` shows it";
}

std::string examine_trust(Home& home, const fs::path& workspace) {
  const auto files = workspace_files(home, workspace);
  std::vector<std::string> ignored;
  for (const auto& file : files) {
    if (!read_trusted(home, file)) ignored.push_back(file.lexically_relative(workspace).string());
  }
  if (!ignored.empty()) {
    throw Error("ignored as new or changed: {}; read each, then run `foregone trust`",
                one_line(fmt::format("{}", fmt::join(ignored, ", ")), kDetailBytes / 2));
  }
  return files.empty() ? "the workspace has no files in .foregone/"
                       : counted(files.size(), "trusted file") + " in .foregone/";
}

Task<Finding> check_sandbox(Host& host) {
  auto* sandbox = host.find<Sandbox>();
  if (sandbox == nullptr) co_return Finding{"sandbox", Status::note, "its row is disabled"};
  const auto probed = co_await sandbox->probe();
  if (!probed) co_return Finding{"sandbox", Status::problem, probed.error()};
  const bool confines = sandbox->mode() != SandboxMode::full_access;
  co_return Finding{"sandbox", confines ? Status::ok : Status::note, *probed};
}

/// For when the user's own home or configuration cannot be used.
Task<Finding> check_default_sandbox(const HostOptions& options) {
  const ScratchFolder home;
  const ScratchFolder workspace;
  Host host({.plugins = options.plugins,
             .home = std::make_shared<Home>(home.path()),
             .workspace = workspace.path()});
  auto finding = co_await check_sandbox(host);
  finding.detail += " (tried with the default settings)";
  co_return finding;
}

Task<std::vector<Finding>> examine(Invocation& invocation) {
  const auto& options = invocation.host_options();
  const auto workspace = resolve_workspace(options.workspace);
  const auto home = attempt("home", [&] { return examine_home(*options.home); });
  const auto config = attempt("config", [&] { return examine_config(invocation); });
  std::vector findings{home, config,
                       attempt("trust", [&] { return examine_trust(*options.home, workspace); })};
  if (home.status == Status::ok && config.status == Status::ok) {
    findings.push_back(co_await check_sandbox(invocation.host()));
  } else {
    findings.push_back(co_await check_default_sandbox(options));
  }
  // The defaults are no stand-in here: they could send the key to a server that the user has replaced.
  auto of_model = skip_model("it needs a valid configuration");
  if (config.status == Status::ok)
    of_model = co_await check_model(invocation.host().models(), invocation.has("--offline"));
  findings.insert(findings.end(), of_model.begin(), of_model.end());
  co_return findings;
}

Task<ExitCode> doctor(Invocation& invocation) {
  constexpr std::array kStatusNames{"ok", "note", "problem", "skipped"};
  const auto findings = co_await examine(invocation);
  const bool well = std::ranges::find(findings, Status::problem, &Finding::status) == findings.end();
  json::array checks;
  for (const auto& finding : findings) {
    const auto* status = kStatusNames.at(std::to_underlying(finding.status));
    const auto detail = one_line(finding.detail, kDetailBytes);
    checks.push_back(json::object{{"check", finding.check}, {"status", status}, {"detail", detail}});
    if (!invocation.json()) console::out("{:<8} {:<8} {}", finding.check, status, detail);
  }
  if (invocation.json()) console::json_line(json_text(json::object{{"ok", well}, {"checks", checks}}));
  co_return well ? ExitCode::done : ExitCode::failed;
}

}  // namespace
}  // namespace foregone::doctor

namespace foregone {

const Plugin& doctor_plugin() {
  static const Plugin plugin{
      .id = "doctor",
      .summary = "The command foregone doctor",
      .role = Role::on_demand,
      .commands = {{.name = "doctor",
                    .summary = "Check home, configuration, sandbox, model and key, and say what to mend",
                    .options = {{"--offline", "Do not ask the model's server for its list of models",
                                 Option::Kind::flag}},
                    .runs_turns = true,
                    .run = doctor::doctor}},
  };
  return plugin;
}

}  // namespace foregone
