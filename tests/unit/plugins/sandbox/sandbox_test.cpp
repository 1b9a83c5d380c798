// What other plugins and front ends get from the sandbox and from approvals, with real commands.
#include "host/services/sandbox.hpp"

#include <doctest/doctest.h>
#include <cstdlib>

#include "host/model/call_id.hpp"
#include "tests/unit/scratch_host.hpp"

namespace foregone {

const Plugin& approval_plugin();
const Plugin& files_plugin();
const Plugin& sandbox_plugin();
const Plugin& shell_plugin();

namespace {

struct Rig {
  std::vector<Setting> settings;
  ScratchHost host{{&approval_plugin(), &files_plugin(), &sandbox_plugin(), &shell_plugin()}, settings};
  Sandbox& sandbox = host->get<Sandbox>();
  std::vector<std::string> asked;
  Approval answer;

  fs::path put(const fs::path& name) const {
    auto file = host.folder.path() / name;
    fs::create_directories(file.parent_path());
    or_throw(replace_file(file, "text", 0600));
    return file;
  }

  Receipt run(Agent& agent, SandboxCommand command) {
    return block_on(sandbox.run(agent, std::move(command))).receipt;
  }

  AgentOptions attended() {
    return {.approver = [this](ApprovalRequest request) -> Task<Approval> {
      asked.push_back(request.why);
      co_return answer;
    }};
  }
};

ToolResult call(Agent& agent, std::string tool, std::string arguments, std::string_view origin = "") {
  block_on(agent.act(
      {.calls = {{new_call_id(), std::move(tool), std::move(arguments)}}, .origin = std::string(origin)}));
  return std::get<ToolResult>(agent.conversation().entries().back());
}

TEST_CASE("the sandbox runs an argv with no shell, and can make the workspace read-only for it") {
  Rig rig;
  Agent agent(*rig.host, {});
  CHECK(rig.run(agent, {.argv = {"echo", "$HOME; x", ""}}).out == "$HOME; x \n");
  CHECK(rig.run(agent, {.argv = {"printenv", "OWN"}, .environment = {"OWN=1"}}).out == "1\n");
  CHECK(rig.run(agent, {.argv = {"no-such-program"}}).error.starts_with("cannot start no-such-program"));
  CHECK(rig.run(agent, {.argv = {"touch", "a"}, .read_only = true}).return_code == 1);
  CHECK(rig.run(agent, {.argv = {"touch", "a"}}).return_code == 0);
  CHECK(block_on(rig.sandbox.probe()) == "bubblewrap, workspace-write, network off");
}

TEST_CASE("an agent's options bind its commands and its file tools alike, in any mode") {
  const char* mode = "workspace-write";
  SUBCASE("confined") {}
  SUBCASE("unconfined") {
    mode = "danger-full-access";
  }
  Rig rig{{{"sandbox", "mode", mode}}};
  const auto shown = rig.put("shared/shown");
  const auto hidden = rig.put("shared/others/hidden");
  const auto own = rig.put("shared/others/mine/own");
  Agent agent(*rig.host, {.workspace = own.parent_path(),
                          .readable = {shown.parent_path()},
                          .hidden = {hidden.parent_path()},
                          .read_only = true});
  for (const auto& file : {shown, own}) {
    CHECK(rig.run(agent, {.argv = {"cat", file}}).out == "text");
    CHECK(rig.sandbox.locate(agent, file, FileAccess::read).name == file.filename());
  }
  CHECK(rig.run(agent, {.argv = {"touch", own}}).return_code == 1);
  CHECK_THROWS_AS(rig.sandbox.locate(agent, own, FileAccess::write), Error);
  CHECK(rig.run(agent, {.argv = {"cat", hidden}}).return_code == 1);
  CHECK_THROWS_AS(rig.sandbox.locate(agent, hidden, FileAccess::read), Error);
}

TEST_CASE("a clean environment leaves out the variables that the user has added") {
  ::setenv("SANDBOX_TEST_ADDED", "1", 1);
  Rig rig{{{"sandbox", "environment", json::array{"SANDBOX_TEST_ADDED"}}}};
  Agent agent(*rig.host, {});
  CHECK(rig.run(agent, {.argv = {"env"}}).out.contains("SANDBOX_TEST_ADDED"));
  CHECK_FALSE(
      rig.run(agent, {.argv = {"env"}, .clean_environment = true}).out.contains("SANDBOX_TEST_ADDED"));
}

TEST_CASE("approval: a change to the workspace is asked about until it is allowed for the session") {
  Rig rig;
  Agent agent(*rig.host, rig.attended());
  const std::string write = R"({"path":"a","content":"x"})";
  call(agent, "read", R"({"path":"a"})");
  CHECK(rig.asked.empty());

  rig.answer = {Approval::Choice::deny, "not there"};
  CHECK(call(agent, "write", write, AssistantMessage::kReuse).text.ends_with("denied this call: not there"));
  CHECK_FALSE(fs::exists(agent.workspace() / "a"));
  for (const auto choice : {Approval::Choice::once, Approval::Choice::session}) {
    rig.answer = {choice};
    CHECK(call(agent, "write", write).receipt.return_code == 0);
  }
  CHECK(call(agent, "bash", R"({"command":"rm a"})").receipt.return_code == 0);
  CHECK(rig.asked.size() == 3);
}

TEST_CASE("approval: leaving the sandbox for the session covers that one command") {
  Rig rig;
  Agent agent(*rig.host, rig.attended());
  rig.answer = {Approval::Choice::session};
  const std::string first = R"({"command":"touch ../a","escalate":"it is elsewhere"})";
  call(agent, "bash", first);
  call(agent, "bash", first);
  CHECK(rig.asked == std::vector<std::string>{"it leaves the sandbox: it is elsewhere"});
  CHECK(fs::exists(rig.host.folder.path() / "a"));

  rig.answer = {};
  CHECK(call(agent, "bash", R"({"command":"touch ../b","escalate":"so is this"})").fate ==
        ToolResult::Fate::denied);
}

TEST_CASE("approval: with nobody to ask, a tool leaves the sandbox only if the user's config allowed it") {
  for (const bool allowed : {false, true}) {
    Rig rig;
    const auto added = rig.host->tools().add(
        {.spec = {"outer", "", "{}"},
         .effect = Effect::leaves_sandbox,
         .run = [](ToolRun&) -> Task<ToolResult> { co_return ToolResult::success("ran"); },
         .allowed_unattended = allowed});
    Agent alone(*rig.host, {});
    CHECK((call(alone, "outer", "{}").text == "ran") == allowed);
    Agent watched(*rig.host, rig.attended());
    CHECK(call(watched, "outer", "{}").fate == ToolResult::Fate::denied);
  }
}

}  // namespace
}  // namespace foregone
