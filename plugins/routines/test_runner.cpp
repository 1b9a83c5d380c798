#include "test_runner.hpp"

#include <fnmatch.h>
#include <algorithm>

#include "host/agent/agent.hpp"
#include "host/base/console.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/model/call_id.hpp"
#include "host/services/routine_engine.hpp"
#include "host/services/sandbox.hpp"

namespace foregone::routines {
namespace {

constexpr std::string_view kToolName = "guarded_run";
constexpr std::size_t kMostFiles = 8;
constexpr std::size_t kSummaryBytes = 3000;

const json::object& config_of(const Host& host) {
  return host.config().row(kPluginId).values;
}

bool matches(const std::string& pattern, const fs::path& file) {
  return ::fnmatch(pattern.c_str(), (pattern.contains('/') ? file : file.filename()).c_str(), 0) == 0;
}

/// The path from the workspace, with links resolved, of a file that may be run. Throws `UsageError`.
std::string admit(const std::string& given, const fs::path& workspace,
                  const std::vector<std::string>& patterns) {
  const auto refuse = [&](std::string_view why) {
    return UsageError("\"{}\" {}; nothing was run", one_line(given, 200), why);
  };
  std::error_code unreachable;
  const auto file = fs::weakly_canonical(workspace / given, unreachable);
  const auto relative = file.lexically_relative(workspace);
  if (given.starts_with('-') || relative.string().starts_with('-')) throw refuse("looks like an option");
  if (!unreachable && !is_within(file, workspace)) throw refuse("is outside the workspace");
  if (unreachable || given.contains('\0') || !fs::is_regular_file(file, unreachable))
    throw refuse("is not a file");
  if (std::ranges::none_of(patterns, [&](const auto& pattern) { return matches(pattern, relative); })) {
    throw refuse(fmt::format("matches none of testPatterns ({})", fmt::join(patterns, ", ")));
  }
  return relative.string();
}

std::vector<std::string> admit_all(std::vector<std::string> files, Agent& agent) {
  if (files.empty() || files.size() > kMostFiles)
    throw UsageError("give 1 to {} test files, not {}", kMostFiles, files.size());
  const auto patterns = texts_at(config_of(agent.host()), "testPatterns");
  for (auto& file : files) file = admit(file, fs::canonical(agent.workspace()), patterns);
  return files;
}

/// Why the receipt does not show a pass; empty if it does.
std::string fault_in(const Receipt& receipt) {
  if (!receipt.error.empty()) return receipt.error;
  if (receipt.timed_out) return "timed out";
  if (receipt.signal) return fmt::format("killed by signal {}", *receipt.signal);
  return receipt.return_code == 0 ? "" : fmt::format("exit {}", receipt.return_code.value_or(-1));
}

/// `receipts` are those of the first files; only the last of them can be a failure.
ToolResult report(const std::vector<std::string>& files, const std::vector<Receipt>& receipts) {
  const auto fault = fault_in(receipts.back());
  std::vector<std::string> results;
  std::string errors;
  for (std::size_t at = 0; at < files.size(); ++at) {
    const bool ran = at < receipts.size();
    const bool failed = at + 1 == receipts.size() && !fault.empty();
    const auto* outcome = ran ? "pass" : "not_run";
    JsonObjectText one;
    one.text("file", valid_utf8(files[at])).text("outcome", failed ? "fail" : outcome);
    if (failed) one.text("why", valid_utf8(fault));
    results.push_back(one.finish());
    if (ran && !trim(receipts[at].err).empty())
      errors += fmt::format("{}: {}\n", files[at], trim(receipts[at].err));
  }
  JsonObjectText out;
  out.flag("passed", fault.empty()).integer("steps_run", std::ssize(receipts));
  out.raw("results", json_array(results));
  out.text("stderr_summary", excerpt(valid_utf8(errors), kSummaryBytes));
  if (!fault.empty()) out.text("stdout_summary", excerpt(valid_utf8(receipts.back().out), kSummaryBytes));
  auto result = ToolResult::success(out.finish());
  result.receipt.return_code = fault.empty() ? 0 : 1;
  return result;
}

Task<ToolResult> guarded_run(ToolRun& call) {
  auto& host = call.agent.host();
  const auto files = admit_all(texts_at(call.parsed(), "files"), call.agent);
  std::vector<Receipt> receipts;
  for (const auto& file : files) {
    SandboxCommand command{
        .argv = texts_at(config_of(host), "testCommand"),
        .read_only = true,
        .timeout = std::chrono::seconds(integer_at(config_of(host), "testTimeout").value())};
    // With `./`, no runner takes the path for an option or an `@file` of arguments.
    command.argv.push_back("./" + file);
    receipts.push_back((co_await host.get<Sandbox>().run(call.agent, std::move(command))).receipt);
    if (!fault_in(receipts.back()).empty()) break;
  }
  co_return report(files, receipts);
}

void print_report(const json::object& report) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& result : array_at(report, "results")) {
    auto& row = rows.emplace_back();
    for (const auto* key : {"outcome", "file", "why"}) row.emplace_back(text_at(result.as_object(), key));
  }
  for (const auto* key : {"stdout_summary", "stderr_summary"}) {
    if (const auto text = trim(text_at(report, key)); !text.empty()) console::err_line(text);
  }
  console::table(rows);
  console::err("{} of {} run", integer_at(report, "steps_run").value(), counted(rows.size(), "file"));
}

Task<ExitCode> test(Invocation& invocation) {
  auto& host = invocation.host();
  Agent agent(host, {});
  const auto offered = agent.tool(kToolName) ? Registration() : host.tools().add(guarded_run_tool(host));
  const auto files = admit_all(invocation.values("FILE"), agent);
  const auto arguments = json_text(json::object{{"files", json::array(files.begin(), files.end())}});
  agent.append(UserMessage{valid_utf8(fmt::format("Run the tests in {}", fmt::join(files, " ")))});
  AssistantMessage message{.origin = std::string(RoutineEngine::kOrigin)};
  message.calls.push_back({.id = new_call_id(),
                           .name = std::string(kToolName),
                           .arguments = valid_utf8(arguments),
                           .heading = "[guarded_run]"});
  co_await agent.act(std::move(message));

  const auto& receipt = std::get<ToolResult>(agent.conversation().entries().back()).receipt;
  if (receipt.is_error()) throw Error("{}", receipt.error);
  if (invocation.json()) {
    console::json_line(receipt.out);
  } else {
    print_report(or_throw(parse_json_object(receipt.out)));
  }
  co_return receipt.return_code == 0 ? ExitCode::done : ExitCode::failed;
}

}  // namespace

Tool guarded_run_tool(Host& host) {
  const auto& config = config_of(host);
  const auto description = fmt::format(
      "Run test files ({}) one by one with `{}`, read-only, until one fails.",
      fmt::join(texts_at(config, "testPatterns"), " "), fmt::join(texts_at(config, "testCommand"), " "));
  const bool confined = host.get<Sandbox>().mode() != SandboxMode::full_access;
  return {
      .spec =
          {std::string(kToolName), description,
           fmt::format(
               R"({{"type":"object","properties":{{"files":{{"type":"array","items":{{"type":"string"}},"maxItems":{}}}}},"required":["files"]}})",
               kMostFiles)},
      .effect = confined ? Effect::reads : Effect::changes_workspace,
      .run = guarded_run};
}

Command test_command() {
  return {.name = "routines test",
          .summary = "Run up to 8 test files on a read-only workspace, until one fails",
          .options = {{"FILE", "A test file, by its path from the workspace", Option::Kind::list, true}},
          .run = test};
}

}  // namespace foregone::routines
