import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { openEditor } from "../support/editor.js";
import { World, until } from "../support/world.js";

const select = (optionId) => ({ outcome: { outcome: "selected", optionId } });
const escalation = (command) => ({ calls: [{ tool: "bash", args: { command, escalate: "it needs the network" } }] });

test("calls carry their kind, file and diff, and those with no model are marked", async (t) => {
  const world = new World(t, { "sum.py": "def add(a, b):\n    return a - b" });
  const then = [{ run: "cat sum.py" }, { tool: "write", args: { path: "NEWS", content: "Fixed.\n" } }, { say: "Fixed the sign." }];
  const flags = world.script([
    { calls: [{ tool: "read", args: { path: "sum.py", offset: 2 } }, { tool: "bash", args: { command: "exit 3" } }] },
    { calls: [{ tool: "edit", args: { path: "sum.py", old_string: "a - b", new_string: "a + b", then } }] },
  ]);
  const editor = await openEditor(world, flags, { permit: () => select("allow_once") });
  const session = await editor.open();
  const response = await editor.prompt(session, "Fix sum.py");

  const calls = editor.calls(session);
  assert.deepEqual(
    calls.map((call) => [call.title, call.kind, call.status, call._meta?.foregone.origin]),
    [
      ["read sum.py", "read", "completed", undefined],
      ["$ exit 3", "execute", "failed", undefined],
      ["edit sum.py", "edit", "completed", undefined],
      ["↻ $ cat sum.py [no model]", "execute", "completed", "reuse"],
      ["↻ write NEWS [no model]", "edit", "completed", "reuse"],
    ],
  );
  const path = world.path("sum.py");
  assert.deepEqual(calls[0].locations, [{ path, line: 2 }]);
  assert.deepEqual(calls[2].content, [{ type: "diff", path, oldText: "def add(a, b):\n    return a - b", newText: world.read("sum.py") }]);
  assert.match(calls[3].content[0].content.text, /return a \+ b/);
  assert.deepEqual(calls[4].content, [{ type: "diff", path: world.path("NEWS"), newText: "Fixed.\n" }]);
  assert.equal(editor.text(session), "Fixed the sign.");
  assert.match(editor.text(session, "agent_thought_chunk"), /written in advance/);
  assert.equal(response._meta.foregone.model_requests, 2);
});

test("a call that needs permission is shown whole, and runs only if the user allows it", async (t) => {
  const world = new World(t);
  const long = `touch allowed # ${"x".repeat(300)} the end`;
  const answers = [() => select("allow_once"), () => select("reject_once"), () => select("made up"), () => Promise.reject(new Error("no dialog"))];
  const flags = world.script([escalation(long), ...answers.slice(1).map(() => escalation("touch denied")), { text: "Done." }]);
  const editor = await openEditor(world, flags, { permit: () => answers.shift()() });
  const session = await editor.open();
  assert.equal((await editor.prompt(session, "Go out")).stopReason, "end_turn");

  const shown = editor.questions()[0].toolCall.content[0].content.text;
  assert.ok(shown.includes(long) && shown.includes("it needs the network"), shown);
  assert.deepEqual(editor.calls(session).map((call) => call.status), ["completed", "failed", "failed", "failed"]);
  assert.deepEqual([world.exists("allowed"), world.exists("denied")], [true, false]);
});

test("cancelling while a permission request is open runs nothing, whatever is answered later", async (t) => {
  const world = new World(t);
  let answer;
  const permit = () => new Promise((resolve) => (answer = resolve));
  const editor = await openEditor(world, world.script([escalation("touch ran"), escalation("touch ran"), { text: "Fine." }]), { permit });
  const sessionId = await editor.open();

  let turn = editor.prompt(sessionId, "Go out");
  await until(() => answer);
  await editor.agent.notify("session/cancel", { sessionId });
  assert.equal((await turn).stopReason, "cancelled");
  answer(select("allow_once"));

  answer = undefined;
  turn = editor.prompt(sessionId, "Go out again");
  (await until(() => answer))({ outcome: { outcome: "cancelled" } });
  assert.equal((await turn).stopReason, "cancelled");

  assert.equal((await editor.prompt(sessionId, "Leave it")).stopReason, "end_turn");
  assert.deepEqual(editor.calls(sessionId).map((call) => call.status), ["failed", "failed"]);
  assert.equal(world.exists("ran"), false);
});

test("the editor's MCP servers serve that session and no other", async (t) => {
  const world = new World(t);
  const script = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
  const server = { name: "all", command: process.execPath, args: [script, "stdio"], env: [{ name: "GREETING", value: "from the ${editor}" }] };
  const flags = world.script([{ calls: [{ tool: "mcp__all__get-env" }] }, { text: "Done." }]);
  const editor = await openEditor(world, flags, { permit: () => select("allow_once") });
  const sessions = [await editor.open({ mcpServers: [server] }), await editor.open()];
  for (const session of sessions) await editor.prompt(session, "Show the environment");

  const [served, bare] = sessions.map((session) => editor.calls(session)[0].content[0].content.text);
  assert.match(served, /from the \${editor}/);
  assert.match(bare, /no tool named/);
  assert.equal((await editor.hangUp()).code, 0);
});
