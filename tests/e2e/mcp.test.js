import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { call, chatModel } from "../support/chat_model.js";
import { httpMcpServer, stdioMcpServer } from "../support/mcp_server.js";
import { jsonLines, until, World, loopbackOnly } from "../support/world.js";

const use = (tool, args) => call(`mcp__s__${tool}`, args);
const replies = (...calls) => [...calls.map((one) => ({ calls: [one] })), { text: "done" }];
const texts = (run) => run.results.map((result) => result.text);
const notices = (run) => run.events.filter((event) => event.type === "notice").map((event) => event.text);

/** A world with one server named `s`, and the means to read a stdio server's log. */
function worldWith(t, options = {}, { entry = {}, row = {} } = {}) {
  const world = new World(t, { "server.log": "" });
  const server = entry.url ? entry : { ...stdioMcpServer({ ...options, log: world.path("server.log") }), ...entry };
  world.configure({ mcp: { servers: { s: server }, ...row } });
  world.heard = () => jsonLines(world.read("server.log").replace(/[^\n]+$/, ""));
  world.pids = () => world.heard().flatMap((line) => line.pid ?? []);
  world.calls = (calls, settings) => world.turn([...world.script(replies(...calls)), "go"], settings);
  return world;
}

function isRunning(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

for (const over of ["stdio", "HTTP"]) {
  for (const modern of [false, true]) {
    const kind = `${modern ? "a modern" : "an older"} server over ${over}`;
    const open = async (t, entry = {}) => {
      if (over === "stdio") return worldWith(t, { modern, pageSize: 3 }, { entry });
      const server = await httpMcpServer(t, { modern, pageSize: 3 });
      return Object.assign(worldWith(t, {}, { entry: { url: server.url, ...entry } }), { heard: () => server.seen });
    };

    test(`${kind} has all its pages of tools offered and run`, async (t) => {
      const world = await open(t);
      const form = { requestedSchema: { properties: { sure: { type: "boolean", default: true } } } };
      const run = await world.calls([use("echo", { word: "hi" }), use("echo", { word: 1 }), use("ask", { method: "elicitation/create", params: form })]);
      assert.equal(run.code, 0, run.stderr);
      assert.equal(run.results[0].receipt.return_code, 0);
      assert.equal(texts(run)[0], "echo hi");
      assert.match(texts(run)[1], /word: must be a string, not 1/);
      assert.match(texts(run)[2], /"action":"decline"/);
      assert.equal(world.heard().some((message) => message.method === "initialize"), !modern);
    });

    test(`${kind} that changes a schema under a stored action stops its substitution`, async (t) => {
      const world = await open(t);
      const then = [{ tool: "mcp__s__echo", args: { word: "stored" } }];
      const model = await chatModel(t, replies(use("echo", { word: "root", then }), use("retype", { then })));
      const run = await world.turn([...model.flags, "go"]);
      assert.deepEqual(texts(run), ["echo root", "echo stored", "retyped"]);
      assert.equal(run.result.substitutions, 1);
      const offered = model.requests.at(-1).tools.find((tool) => tool.function.name === "mcp__s__echo");
      assert.equal(offered.function.parameters.properties.word.type, "integer");
    });

    test(`${kind} learns that Ctrl-C has cancelled its call`, async (t) => {
      const world = await open(t);
      const running = world.start(["run", ...world.script(replies(use("hang"))), "go"]);
      const hung = await until(() => world.heard().find((message) => message.method === "tools/call"));
      running.child.kill("SIGINT");
      assert.equal((await running.done).code, 130);
      const cancels = (message) => message.method === "notifications/cancelled" && message.params.requestId === hung.id;
      await until(() => (over === "HTTP" && modern ? hung.closed : world.heard().some(cancels)));
    });
  }
}

for (const beforeInitialize of ["die", "ignore"]) {
  test(`an older server that will ${beforeInitialize} at the probe still works`, async (t) => {
    const run = await worldWith(t, { beforeInitialize }).calls([use("echo", { word: "hi" })]);
    assert.deepEqual(texts(run), ["echo hi"]);
  });
}

test("a wait for a slow server is explained", async (t) => {
  const world = new World(t);
  world.configure({ mcp: { servers: { slow: { command: "sleep", args: ["600"] } } } });
  const running = world.start(["run", ...world.script(replies()), "go"]);
  await until(() => running.stderr.includes("waiting for the MCP server slow"));
});

test("arguments reach a server as they were written", async (t) => {
  const world = worldWith(t);
  const model = await chatModel(t, replies(use("echo", '{\n"id": 9007199254740993, "ratio": 0.10}')));
  await world.turn([...model.flags, "go"]);
  assert.match(world.read("server.log"), /"arguments":\{"id":9007199254740993,"ratio":0\.10\}/);
});

test("a read-only sandbox denies a tool that is not marked read-only", async (t) => {
  const world = worldWith(t);
  const run = await world.turn(["--sandbox", "read-only", ...world.script(replies(use("env"))), "go"]);
  assert.equal(run.results[0].fate, "denied");
});

test("a file may escape an emoji as JSON does", async (t) => {
  const mcpServers = { s: { ...stdioMcpServer(), env: { MOOD: "EMOJI" } } };
  const world = new World(t, { "mcp.json": JSON.stringify({ mcpServers }).replace("EMOJI", "\\ud83d\\ude00") });
  const run = await world.turn(["--mcp-config", "mcp.json", ...world.script(replies(use("env"))), "go"]);
  assert.equal(JSON.parse(texts(run)[0]).MOOD, "😀");
});

test("a server's ping is answered, and its other requests are refused", async (t) => {
  const run = await worldWith(t).calls([use("ask", { method: "ping" }), use("ask", { method: "sampling/createMessage" })]);
  const [ping, sampling] = texts(run).map((text) => JSON.parse(text));
  assert.deepEqual(ping.result, {});
  assert.equal(sampling.error.code, -32601);
});

test("a server gets only the variables that its config passes, expanded", async (t) => {
  const env = { TOKEN: "t-${SECRET}", LEVEL: "${UNSET:-info}", PORT: 80, LITERAL: "$${SECRET}" };
  const world = worldWith(t, {}, { entry: { env } });
  const seen = JSON.parse(texts(await world.calls([use("env")], { env: { SECRET: "s3" } }))[0]);
  const inherited = { PATH: process.env.PATH, HOME: world.user, cwd: world.workspace, ...loopbackOnly };
  assert.deepEqual(seen, { ...inherited, TOKEN: "t-s3", LEVEL: "info", PORT: "80", LITERAL: "${SECRET}" });
});

test("a server that dies or hangs costs one error, and is started again", async (t) => {
  const world = worldWith(t, {}, { row: { callSeconds: 2 } });
  const run = await world.calls([use("die"), use("echo", { word: "a" }), use("hang"), use("echo", { word: "b" })]);
  const [died, first, hung, second] = texts(run);
  assert.match(died, /MCP server s: it exited with code 7 \(stderr: out of luck\)/);
  assert.match(hung, /MCP server s: no answer within 2 s/);
  assert.deepEqual([first, second, world.pids().length], ["echo a", "echo b", 3]);
});

test("a call does not reach a server that came back with another schema", async (t) => {
  const marker = new World(t).path("retyped");
  const world = worldWith(t, { retypedIf: marker });
  const script = replies(use("die"), use("echo", { word: "old" }), use("echo", { word: 1 }));
  const model = await chatModel(t, (_, number) => (fs.writeFileSync(marker, ""), script[number]));
  const run = await world.turn([...model.flags, "go"]);
  assert.match(texts(run)[1], /has changed or withdrawn this tool, so nothing ran/);
  assert.equal(texts(run)[2], "echo 1");
});

test("servers that cannot start are reported, and the turn goes on", async (t) => {
  const world = new World(t);
  const servers = { absent: { command: "no-such-program" }, mute: { command: "sleep", args: [600] }, unset: { command: "${UNSET}" } };
  world.configure({ mcp: { servers, startSeconds: 0.2 } });
  const run = await world.turn([...world.script(replies()), "go"]);
  assert.equal(run.code, 0);
  assert.match(notices(run)[0], /absent is not available: cannot start no-such-program/);
  assert.match(notices(run)[1], /mute is not available: it listed no tools within 0.2 s/);
  assert.match(run.stderr, /unset is left out: the variable UNSET is not set/);
});

test("servers start side by side", async (t) => {
  const world = new World(t);
  const { command, args } = stdioMcpServer();
  const after = (own, other) => ({ command: "sh", args: ["-c", `touch ${own}; until [ -e ${other} ]; do sleep 0.05; done; exec "$@"`, "sh", command, ...args] });
  world.configure({ mcp: { servers: { s: after("a", "b"), other: after("b", "a") } } });
  const run = await world.turn([...world.script(replies(use("echo", { word: "hi" }))), "go"]);
  assert.deepEqual([notices(run), texts(run)], [[], ["echo hi"]]);
});

test("a server that will not leave outlives neither the host's exit nor its kill -9", async (t) => {
  const world = worldWith(t, { stubborn: true });
  await world.calls([]);
  const running = world.start(["run", ...world.script(replies(use("hang"))), "go"]);
  await until(() => world.heard().some((message) => message.method === "tools/call"));
  running.child.kill("SIGKILL");
  assert.equal(world.pids().length, 2);
  await until(() => !world.pids().some(isRunning));
});

test("an expired HTTP session is renewed at no cost to the call", async (t) => {
  const server = await httpMcpServer(t);
  const world = worldWith(t, {}, { entry: { url: server.url } });
  const model = await chatModel(t, (_, number) => (server.expire(), replies(use("echo", { word: "hi" }))[number]));
  assert.deepEqual(texts(await world.turn([...model.flags, "go"])), ["echo hi"]);
});

test("a modern HTTP call carries the configured and the mirrored headers", async (t) => {
  const server = await httpMcpServer(t, { modern: true, token: "right" });
  const world = worldWith(t, {}, { entry: { url: server.url, headers: { Authorization: "Bearer ${TOKEN}" } } });
  await world.calls([use("echo", { word: "a\nb" })], { env: { TOKEN: "right" } });
  const { headers } = server.seen.find((message) => message.method === "tools/call");
  const names = ["mcp-protocol-version", "mcp-method", "mcp-name", "mcp-param-word"];
  assert.deepEqual(names.map((name) => headers[name]), ["2026-07-28", "tools/call", "echo", "=?base64?YQpi?="]);
  assert.match(notices(await world.calls([], { env: { TOKEN: "wrong" } }))[0], /HTTP 401: check the token/);
});

test("--mcp-config reads the usual file, and `tools` narrows what is offered", async (t) => {
  const mcpServers = { s: { ...stdioMcpServer(), tools: ["echo"], autoApprove: [] }, off: { command: "false", disabled: true } };
  const world = new World(t, { "mcp.json": `\uFEFF${JSON.stringify({ mcpServers }, null, "\t").replaceAll("\n", "\r\n")}` });
  const run = await world.turn(["--mcp-config", "mcp.json", ...world.script(replies(use("echo", { word: "hi" }), use("env"))), "go"]);
  assert.deepEqual([notices(run), texts(run)[0]], [[], "echo hi"]);
  assert.match(texts(run)[1], /no tool named/);
  assert.match(run.stderr, /the key "autoApprove" is unknown/);
});

test("a bad file, or one that config takes from the workspace, is exit 2", async (t) => {
  const world = new World(t, { "mcp.json": '{"mcpServers": {\n"s": {\n"args": []}}}' });
  const bad = await world.foregone(["run", "--mcp-config", "mcp.json", "go"]);
  assert.equal(bad.code, 2);
  assert.match(bad.stderr, /mcp\.json:2: .*lacks the required key "command" or .*"url"/);
  world.configure({ mcp: { files: [world.path("mcp.json")] } });
  const exposed = await world.foregone(["run", "go"]);
  assert.equal(exposed.code, 2);
  assert.match(exposed.stderr, /outside the workspace/);
});
