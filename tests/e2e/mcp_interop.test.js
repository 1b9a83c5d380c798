// Foregone against the MCP project's own servers and conformance suite.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";
import test from "node:test";
import { call, chatModel } from "../support/chat_model.js";
import { root, World } from "../support/world.js";

const programOf = (name) => createRequire(import.meta.url).resolve(`@modelcontextprotocol/${name}/dist/index.js`);

test("a bank chains tools of server-filesystem and server-everything with one request", async (t) => {
  const world = new World(t);
  const mcpServers = {
    files: { command: process.execPath, args: [programOf("server-filesystem"), "${workspaceFolder}"] },
    everything: { command: process.execPath, args: [programOf("server-everything")] },
  };
  const file = world.path("sum.txt");
  const then = [
    { tool: "mcp__files__read_text_file", args: { path: file }, expect: { json_equals: { path: ["content"], value: "2 + 3" } } },
    { tool: "mcp__everything__get-sum", args: { a: 2, b: 3 }, expect: { stdout_contains: "is 5" } },
    { tool: "mcp__everything__get-tiny-image", args: {} },
    { tool: "mcp__files__edit_file", args: { path: file, edits: [{ oldText: "3", newText: "3 = 5" }] } },
    { say: "It is 5." },
  ];
  const model = await chatModel(t, [{ calls: [call("mcp__files__write_file", { path: file, content: "2 + 3", then })] }]);
  const run = await world.turn(["--mcp-config", world.write("mcp.json", JSON.stringify({ mcpServers })), ...model.flags, "go"]);
  assert.deepEqual([run.result.text, run.result.model_requests, run.result.substitutions], ["It is 5.", 1, 5]);
  assert.equal(world.read("sum.txt"), "2 + 3 = 5");
  assert.match(run.results[3].text, /\[image image\/png, \d+ KB, not shown\]/);
  assert.equal((await world.foregone(["audit", "verify"])).code, 0);
});

const skip = Number.parseInt(process.versions.node) < 22 && "@modelcontextprotocol/conformance needs Node.js 22";
for (const scenario of ["initialize", "tools_call", "elicitation-sep1034-client-defaults", "sse-retry"]) {
  test(`the conformance scenario ${scenario} passes`, { skip }, (t) => {
    const command = `"${process.execPath}" "${path.join(root, "tests/support/mcp_conformance_client.js")}"`;
    const args = [programOf("conformance"), "client", "--scenario", scenario, "--command", command];
    const run = spawnSync(process.execPath, args, { cwd: new World(t).workspace, encoding: "utf8" });
    const report = run.stdout + run.stderr;
    assert.match(report, /Passed: [1-9]\d*\/\d+, 0 failed/);
    assert.equal(run.status, 0, report);
  });
}
