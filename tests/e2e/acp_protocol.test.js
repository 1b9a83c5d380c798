import assert from "node:assert/strict";
import { test } from "node:test";
import { chatModel, chunk, sse } from "../support/chat_model.js";
import { assertConforms, openEditor } from "../support/editor.js";
import { World, jsonLines, until } from "../support/world.js";

const line = (fields) => `${JSON.stringify({ jsonrpc: "2.0", ...fields })}\n`;
const initialize = { method: "initialize", params: { protocolVersion: 1 } };
const neverEnds = (response) => response.writeHead(200, { "content-type": "text/event-stream" }).write(chunk({ content: "Half" }));

test("it speaks version 1, and leaves cleanly when the editor hangs up", async (t) => {
  const editor = await openEditor(new World(t), []);
  assertConforms("InitializeResponse", editor.hello);
  assert.equal(editor.hello.agentCapabilities.loadSession, true);
  assert.equal((await editor.agent.request("initialize", { protocolVersion: 7 })).protocolVersion, 1);
  const { code, stderr } = await editor.hangUp();
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
});

test("thoughts and text arrive while the model is still writing, and once", async (t) => {
  let finish;
  const model = await chatModel(t, [
    (response) => {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(chunk({ reasoning_content: "Hm." }) + chunk({ content: "Héllo, " }));
      finish = () => response.end(chunk({ content: "world." }, "stop") + sse("[DONE]"));
    },
  ]);
  const editor = await openEditor(new World(t), model.flags);
  const session = await editor.open();
  const turn = editor.prompt(session, "Greet me");
  await until(() => editor.text(session) === "Héllo, ");
  finish();
  const response = await turn;
  assertConforms("PromptResponse", response);
  assert.equal(response.stopReason, "end_turn");
  assert.equal(response._meta.foregone.model_requests, 1);
  assert.equal(editor.text(session), "Héllo, world.");
  assert.equal(editor.text(session, "agent_thought_chunk"), "Hm.");
});

test("links and embedded resources reach the model as paths and text", async (t) => {
  const model = await chatModel(t, [{ text: "Done." }]);
  const editor = await openEditor(new World(t), model.flags);
  await editor.prompt(await editor.open(), [
    { type: "text", text: "Compare " },
    { type: "resource_link", name: "a b.py", uri: "file:///code/a%20b.py" },
    { type: "text", text: " with" },
    { type: "resource", resource: { uri: "file:///code/c.md#L1:2", text: "```\nx\n" } },
  ]);
  assert.equal(model.requests[0].messages.at(-1).content, "Compare `/code/a b.py` with `/code/c.md#L1:2`\n\n/code/c.md#L1:2:\n````\n```\nx\n````");
});

test("a cancelled turn ends as cancelled, and other sessions go on meanwhile", async (t) => {
  const model = await chatModel(t, [neverEnds, { text: "Other." }, { text: "Again." }]);
  const world = new World(t, { "second/file": "" });
  const editor = await openEditor(world, model.flags);
  const [first, second] = [await editor.open(), await editor.open({ cwd: world.path("second") })];
  const stuck = editor.prompt(first, "Take long");
  await until(() => editor.text(first));
  await assert.rejects(editor.prompt(first, "Hurry"), { code: -32600, message: /busy/ });

  assert.equal((await editor.prompt(second, "Be quick")).stopReason, "end_turn");
  assert.ok(model.requests[1].messages[0].content.includes(world.path("second")));
  await editor.agent.notify("session/cancel", { sessionId: first });
  assert.equal((await stuck).stopReason, "cancelled");
  assert.equal((await editor.prompt(first, "Once more")).stopReason, "end_turn");
  assert.deepEqual([editor.text(first), editor.text(second)], ["HalfAgain.", "Other."]);
});

test("a cancellation in the same write as its prompt is not lost", async (t) => {
  const model = await chatModel(t, () => neverEnds);
  const world = new World(t);
  const running = world.start(["acp", ...model.flags], { input: null });
  running.child.stdin.write(line({ id: 0, ...initialize }) + line({ id: 1, method: "session/new", params: { cwd: world.workspace, mcpServers: [] } }));
  const [, sessionId] = await until(() => running.stdout.match(/"sessionId":"(\w+)"/));
  const prompt = line({ id: "mine", method: "session/prompt", params: { sessionId, prompt: [{ type: "text", text: "Go on" }] } });
  running.child.stdin.write(prompt + line({ method: "session/cancel", params: { sessionId } }));
  await until(() => running.stdout.includes('"id":"mine","result":{"stopReason":"cancelled"'));
});

test("closing a session, or stdin, ends the turn that is running", async (t) => {
  const model = await chatModel(t, () => neverEnds);
  const editor = await openEditor(new World(t), model.flags);
  const sessions = [await editor.open(), await editor.open()];
  const turns = sessions.map((session) => editor.prompt(session, "Take long"));
  await until(() => sessions.every((session) => editor.text(session)));
  await editor.agent.request("session/close", { sessionId: sessions[0] });
  assert.equal((await turns[0]).stopReason, "cancelled");
  await assert.rejects(editor.prompt(sessions[0], "Hello?"), { code: -32002 });
  const ended = editor.hangUp();
  assert.equal((await turns[1]).stopReason, "cancelled");
  assert.equal((await ended).code, 0);
});

test("the step limit and the output limit are stop reasons", async (t) => {
  const cutOff = (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(chunk({ content: "Lo" }, "length") + sse("[DONE]"));
  const model = await chatModel(t, [{ calls: [{ tool: "absent", args: {} }] }, cutOff]);
  const editor = await openEditor(new World(t), [...model.flags, "--max-steps", "1"]);
  const session = await editor.open();
  assert.equal((await editor.prompt(session, "Loop")).stopReason, "max_turn_requests");
  assert.equal((await editor.prompt(session, "Ramble")).stopReason, "max_tokens");
});

test("a stored session is listed, replayed in order by load, and goes on", async (t) => {
  const world = new World(t);
  const earlier = await world.turn([...world.script([{ text: "Trying.", calls: [{ tool: "absent" }] }, { text: "No luck." }]), "Try it"]);
  const sessionId = earlier.result.session;
  const editor = await openEditor(world, world.script([{ text: " Still none." }]));
  const listed = await editor.agent.request("session/list", { cwd: world.workspace });
  assertConforms("ListSessionsResponse", listed);
  assert.deepEqual(listed.sessions.map((one) => [one.sessionId, one.title]), [[sessionId, "Try it"]]);

  const where = { sessionId, cwd: world.workspace, mcpServers: [] };
  await editor.agent.request("session/resume", where);
  assert.deepEqual(editor.updates(sessionId), []);
  await editor.agent.request("session/load", where);
  assert.deepEqual(
    editor.updates(sessionId).map((update) => update.content?.text ?? update.status),
    ["Try it", "Trying.", "pending", "failed", "No luck."],
  );
  await editor.prompt(sessionId, "And now?");
  assert.equal(editor.text(sessionId), "Trying.No luck. Still none.");
});

test("a bad request gets an error that says what is wrong", async (t) => {
  const world = new World(t);
  const editor = await openEditor(world, []);
  const sessionId = await editor.open();
  const refused = (request, code, message) => assert.rejects(request, { code, message });
  await refused(editor.agent.request("session/dance", {}), -32601, /no method session\/dance/);
  await refused(editor.open({ cwd: "project" }), -32602, /absolute path of a folder/);
  await refused(editor.open({ mcpServers: [{ type: "sse", name: "old", url: "", headers: [] }] }), -32602, /stdio or http/);
  await refused(editor.agent.request("session/load", { sessionId: "gone", cwd: world.workspace, mcpServers: [] }), -32002, /gone/);
  await refused(editor.prompt(sessionId, " "), -32602, /empty/);
  await refused(editor.prompt(sessionId, [{ type: "image", data: "", mimeType: "image/png" }]), -32602, /not image/);
  await refused(editor.prompt(sessionId, "Write a poem"), -32603, /-m /);
  await refused(editor.prompt(sessionId, "x".repeat(17 << 20)), -32600, /over 16 MiB/);
  world.configure({ agent: { maxSteps: "many" } });
  await refused(editor.open(), -32603, /config.yml:1: maxSteps/);
});

test("a line that is no request is answered with an error, and the next one is served", async (t) => {
  const input = ["{broken\n", "\r\n", "[]\n", line({ id: 1 }), line({ method: "_unknown" }), line({ id: 9, result: {} }), line({ id: "last", ...initialize }).trim()];
  const { stdout, code } = await new World(t).foregone(["acp"], { input: input.join("") });
  assert.deepEqual(
    jsonLines(stdout).map((response) => [response.id, response.error?.code]),
    [[null, -32700], [null, -32600], [1, -32600], ["last", undefined]],
  );
  assert.equal(code, 0);
});

test("past 200 open sessions a new one is refused, until one is closed", async (t) => {
  const editor = await openEditor(new World(t), []);
  const [sessionId] = await Promise.all(Array.from({ length: 200 }, () => editor.open()));
  await assert.rejects(editor.open(), { code: -32600, message: /200 sessions are open/ });
  await editor.agent.request("session/close", { sessionId });
  assert.notEqual(await editor.open(), sessionId);
});
