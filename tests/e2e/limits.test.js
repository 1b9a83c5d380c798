// Outside input far past a limit in docs/limits.md is refused by its name, with less memory than it would take.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import test from "node:test";
import { chatModel, chunk } from "../support/chat_model.js";
import { toolsOf } from "../support/gateway.js";
import { httpMcpServer } from "../support/mcp_server.js";
import { lesson, roman, TESTS } from "../support/roman_detector.js";
import { connect, startServer } from "../support/server.js";
import { listen } from "../support/strict_model.js";
import { PASSED, subtask } from "../support/task_model.js";
import { calling } from "../support/tools.js";
import { until, World } from "../support/world.js";

const ADDRESS_SPACE = 512 << 20;
const skip = Boolean(process.env.FOREGONE_SANITIZED) && "sanitizers need the address space";
const under = ["bash", "-c", `ulimit -v ${ADDRESS_SPACE >> 10} && exec "$@" </dev/zero`, "bash"];
const MEBIBYTE = "x".repeat(1 << 20);

/** Makes a file of 8 GiB that opens with `start` and takes no room on the disk. */
function vast(world, name, start = "") {
  fs.truncateSync(world.write(name, start), 8 * 2 ** 30);
  return world.path(name);
}

/** A reply that has no end. */
const endless = (start, piece, status = 200, type = "text/event-stream") => (response) => {
  response.writeHead(status, { "content-type": type }).write(start);
  response.on("drain", () => response.write(piece)).write(piece);
};

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const aliasBomb = Array.from({ length: 12 }, (_, at) => `- &a${at} [${Array(10).fill(at ? `*a${at - 1}` : "x")}]`).join("\n");
const manyCalls = Array.from({ length: 20_000 }, (_, index) => ({ index, id: `c${index}`, function: { name: "read", arguments: "{}" } }));
const suiteOf = (world, count) => {
  const tasks = Array.from({ length: count }, (_, at) => ({ name: `t${at}`, prompt: "go", folder: "start", changes: [], check: "false" }));
  return world.write("suite.yml", JSON.stringify({ tasks }));
};
const asking = (reply) => async (world, t) => ["run", ...(await chatModel(t, () => reply)).flags, "go"];
const using = (...calls) => (world) => ["run", "--json", ...calling(world, calls), "go"];
const endlessCall = endless(
  chunk({ tool_calls: [{ index: 0, id: "c", function: { name: "read", arguments: "" } }] }),
  chunk({ tool_calls: [{ index: 0, function: { arguments: MEBIBYTE } }] }),
);
const endlessJson = endless('{"text":"', MEBIBYTE, 200, "application/json");
const siteOf = async (t, reply) => `127.0.0.1:${await listen(t, http.createServer((_, response) => reply(response)))}`;
const fetching = (reply, path = "/") => async (world, t) => {
  const host = await siteOf(t, reply);
  world.configure({ approval: { allow: ["fetch"] }, fetch: { allowPrivate: [host] } });
  return using(["fetch", { url: `http://${host}${path}` }])(world);
};
const prompting = (prompt) => (world) => ["run", ...world.script([{ text: "The model answers." }]), prompt];
const planning = (world, subtasks, ...more) => {
  const plan = { text: JSON.stringify({ subtasks }) };
  return ["task", ...world.script([plan, ...more, plan, { text: JSON.stringify(PASSED) }]), "go"];
};
const withMcp = (options, ...calls) => async (world, t) => {
  world.configure({ mcp: { servers: { s: { url: (await httpMcpServer(t, options)).url } } } });
  return using(...calls)(world);
};
/** A stored call whose one argument is `word`, under a schema that gives it `rule`. */
const storedUnder = (rule, word, $defs) =>
  withMcp({ echoSchema: { type: "object", properties: { word: rule }, $defs } }, ["bash", { command: "true", then: [{ tool: "mcp__s__echo", args: { word } }] }]);
const UNCHECKED = /not run: mcp__s__echo.*cannot be checked/;
const linked = (count, link) => Object.fromEntries(Array.from({ length: count + 1 }, (_, at) => [at, at < count ? link({ $ref: `#/$defs/${at + 1}` }) : { type: "number" }]));
const learning = (...changes) => (world) => ["detectors", "learn", ...world.script(lesson(...changes)), roman(14)];

/** What is too much: the arguments that meet it, the exit code and the message. Stdin has no end. */
const cases = {
  "a prompt on stdin": [(world) => ["run", ...world.script([]), "-"], 2, /prompt is over 8 MiB/],
  "a line for chat": [(world) => ["chat", ...world.script([])], 2, /8 MiB/],
  "a line for detectors try": [() => ["detectors", "try", "--json"], 2, /16 MiB/],
  "a configuration file": [(world) => ["config", "--patch", vast(world, "patch.yml")], 2, /patch\.yml.*limit of 1048576 bytes/],
  "nesting in YAML": [(world) => ["config", "--patch", world.write("patch.yml", nested(100_000))], 2, /patch\.yml.*deep/],
  "aliases in YAML": [(world) => ["config", "--patch", world.write("patch.yml", aliasBomb)], 2, /patch\.yml.*100000 values/],
  "a workspace's file to trust": [(world) => (vast(world, ".foregone/config.yml"), ["trust", "--yes"]), 1, /config\.yml.*limit of 1048576 bytes/],
  "a script": [(world) => ["run", "-m", `script/${vast(world, "script.yml")}`, "go"], 2, /script\.yml.*limit of 1048576 bytes/],
  "a token file": [(world) => (vast(world, `${world.home}/token`), ["serve", "--port", "0"]), 1, /token.*limit of/],
  "a plugin's library": [
    (world) => {
      const row = { id: "big", library: vast(world, "big.so"), sha256: "0".repeat(64) };
      return ["config", "--patch", world.write("patch.yml", JSON.stringify([row]))];
    },
    2,
    /big\.so.*limit of 268435456 bytes/,
  ],
  "a routine's file": [(world) => ["routines", "run", vast(world, "routine.yml")], 2, /routine\.yml.*limit of 1048576 bytes/],
  "a routine's steps": [(world) => ["routines", "run", world.write("routine.yml", `steps:\n${"- run: make\n".repeat(3000)}`)], 2, /routine\.yml.*256/],
  "a suite's file": [(world) => ["ab", vast(world, "suite.yml"), ...world.script([])], 2, /suite\.yml.*limit of 1048576 bytes/],
  "a suite's tasks": [(world) => ["ab", suiteOf(world, 500), ...world.script([])], 2, /suite\.yml.*at most 100 items/],
  "a suite's folder": [(world) => (vast(world, "start/data"), ["ab", suiteOf(world, 1), ...world.script([])]), 2, /start has over .* 1 GiB/],
  "a comparison's results": [
    (world) => (world.write("start/a", ""), vast(world, "out/results.json"), ["ab", suiteOf(world, 1), "--out", "out", ...world.script([])]),
    1,
    /results\.json.*limit of 67108864 bytes/,
  ],
  "an MCP file": [(world) => ["run", "--mcp-config", vast(world, "mcp.json"), ...world.script([]), "go"], 2, /mcp\.json.*limit of 1048576 bytes/],
  "an MCP server's message": [
    (world) => (world.configure({ mcp: { servers: { flood: { command: "cat", args: ["/dev/zero"] } } } }), using()(world)),
    0,
    /flood.*32 M/,
  ],
  "an AGENTS.md": [(world) => (vast(world, "AGENTS.md", "Be brief.\n".repeat(10_000)), using()(world)), 0, /AGENTS\.md.*maxBytes/],
  "a file to edit": [
    (world) => using(["edit", { path: vast(world, "log", "text\n".repeat(10_000)), old_string: "a", new_string: "b" }])(world),
    0,
    /over 1 GiB/,
  ],
  "background jobs": [using(...Array(17).fill(["bash", { command: "sleep 600", background: true }])), 0, /16 jobs/],
  "an event in a reply": [asking(endless("data: ", MEBIBYTE)), 1, /32 MiB/],
  "calls in a reply": [asking(endless("", chunk({ tool_calls: manyCalls }))), 1, /1024 /],
  "a streamed reply": [asking(endlessCall), 1, /256 MiB/],
  "a reply in one piece": [asking((response) => response.end(JSON.stringify({ text: MEBIBYTE.repeat(30) }))), 1, /over 4 MiB/],
  "a provider's complaint": [asking(endless("", "No. ".repeat(1 << 18), 400)), 1, /400.*No\. No\./],
  "nesting in a call's arguments": [
    async (world, t) => {
      const model = await chatModel(t, [{ calls: [{ tool: "read", args: `{"path":${nested(20_000)}}` }] }, { text: "Done." }]);
      return ["run", "--json", ...model.flags, "go"];
    },
    0,
    /not a complete JSON object/,
  ],
  "a skill's front matter": [(world) => (vast(world, ".agents/skills/big/SKILL.md", "---\nname: big\n"), using()(world)), 0, /Done/],
  "a command's text": [using(`true ${"x".repeat(200_000)}`), 0, /command is too long/],
  "a command's output": [using("head -c 600M /dev/zero"), 0, /truncated":true/],
  "one read": [(world) => using(["read", { path: vast(world, "log", "text\n".repeat(100_000)), limit: 1e9 }])(world), 0, /offset/],
  "the file that write compares": [(world) => using(["write", { path: vast(world, "log"), content: "new" }])(world), 0, /Overwrote/],
  "links in a path": [(world) => (fs.symlinkSync("loop", world.path("loop")), using(["read", { path: "loop" }])(world)), 0, /links/],
  "git's index": [(world) => (world.write(".git/HEAD", "ref: refs/heads/main\n"), vast(world, ".git/index", "DIRC"), using("echo r''an")(world)), 0, /ran\\n/],
  "a URL": [fetching(endlessJson, `/${"x".repeat(100_000)}`), 0, /longer than 8192 bytes/],
  redirects: [fetching((response) => response.writeHead(302, { location: "/" }).end()), 0, /more than 10 times/],
  "a fetched body": [fetching(endless("", MEBIBYTE, 200, "text/plain")), 0, /truncated":true/],
  "nesting in HTML": [fetching(endless("Text", "<div>".repeat(1 << 18), 200, "text/html")), 0, /truncated":true/],
  "a fact": [using(["remember", { text: "x".repeat(500_000) }]), 0, /at most 4096 bytes/],
  "a bank's text": [using(["bash", { command: "true", then: [{ say: "x".repeat(500_000) }] }]), 0, /over 64 KiB/],
  "a bank's actions": [using(["bash", { command: "true", then: Array(1000).fill({ run: "ls" }) }]), 0, /over 16 actions/],
  "a number for the fast path": [prompting("What is 9^9^9^9?"), 0, /The model answers/],
  "a factorial": [prompting("What is 1000000000!"), 0, /The model answers/],
  "nesting in an expression": [prompting(`What is ${"(".repeat(400)}1+1${")".repeat(400)}?`), 0, /The model answers/],
  "a prompt for the fast path": [prompting(`What is ${"1+".repeat(50_000)}1?`), 0, /The model answers/],
  "a number to factorise": [prompting("What are the prime factors of 1000000016000000063?"), 0, /The model answers/],
  "a detector's memory": [learning({ source: 'function detect(text) return string.rep("x", 2^32) end' }), 1, /too large/],
  "a detector's processor time": [learning({ source: "function detect(text) while true do end end" }), 1, /past its 250 ms/],
  "a detector's answer": [learning({ source: 'function detect(text) return string.rep("x", 2^24) end' }), 1, /1 to 4096 bytes/],
  "a detector's trigger": [learning({ trigger: "roman ".repeat(50_000) }), 1, /at most 1000 characters/],
  "a detector's source": [learning({ source: "local a = 1\n".repeat(50_000) }), 1, /at most 16384 characters/],
  "a detector's tests": [learning({}, Array(2000).fill(TESTS).flat()), 1, /at most 100 items/],
  "a schema": [storedUnder({ description: MEBIBYTE.repeat(20) }, "hi"), 0, UNCHECKED],
  "references in a schema": [storedUnder({ $ref: "#/$defs/0" }, "hi", linked(10_000, (next) => next)), 0, UNCHECKED],
  "the time to check a value": [storedUnder({ $ref: "#/$defs/0" }, "hi", linked(60, (next) => ({ anyOf: [next, next] }))), 0, UNCHECKED],
  "a pattern's work": [storedUnder({ pattern: "(a|b){1000}[ab]{1000}c" }, "a".repeat(60_000)), 0, UNCHECKED],
  "an MCP result": [withMcp({}, ["mcp__s__echo", { word: "x".repeat(900_000) }]), 0, /truncated":true/],
  "a response's headers": [
    async (world, t) => (world.configure({ agent: { retries: 0 } }), asking((response) => response.writeHead(200, { "x-long": MEBIBYTE.repeat(30) }).end())(world, t)),
    1,
    /header limit/,
  ],
  "a memory query": [using(["recall", { query: Array.from({ length: 100_000 }, (_, at) => `w${at}`).join(" ") }]), 0, /Nothing found/],
  "test files": [(world) => ["routines", "test", ...Array.from({ length: 500 }, (_, at) => world.write(`test/${at}.test.js`, ""))], 2, /1 to 8 test files/],
  "a comparison's repeats": [() => ["ab", "starter", "--repeats", "1000000000"], 2, /from 1 to 50/],
  "an artifact's name": [(world) => planning(world, [subtask(1, "Work", ["x".repeat(100_000)])]), 1, /at most 200 characters/],
  "a goal": [(world) => ["task", ...world.script([]), "x".repeat(100_000)], 2, /goal is over 64 KiB/],
  "a plan's subtasks": [(world) => planning(world, Array.from({ length: 2000 }, (_, at) => subtask(at + 1, "Work"))), 1, /subtasks.*64/],
  "an artifact": [
    (world) => {
      world.configure({ tasks: { maxReplanRounds: 0 } });
      return planning(world, [subtask(1, "Work", ["data"])], { calls: [{ tool: "bash", args: { command: "truncate -s 8G data" } }] }, { text: "Done." });
    },
    1,
    /data is over the limit of 32 MiB/,
  ],
};

for (const [what, [prepare, code, message]] of Object.entries(cases)) {
  test(`the limit on ${what} holds under a memory cap`, { skip }, async (t) => {
    const world = new World(t);
    const run = await world.foregone(await prepare(world, t), { under });
    const said = run.stderr + run.stdout;
    assert.ok(message.test(said), said.slice(-2000));
    assert.equal(run.code, code, run.stderr);
  });
}

test("the limit on a server's list of models holds under a memory cap", { skip }, async (t) => {
  const run = await new World(t).foregone(["doctor", "--json", "-m", "deepseek/big", "--base-url", `http://${await siteOf(t, endlessJson)}`], { under });
  assert.match(run.stdout, /it answers, but with no list of models/);
});

test("the limit on an editor's message holds under a memory cap", { skip }, async (t) => {
  const world = new World(t);
  const flood = ["bash", "-c", `ulimit -v ${ADDRESS_SPACE >> 10} && { head -c 600M /dev/zero; echo; } | "$@"`, "bash"];
  assert.match((await world.foregone(["acp", ...world.script([])], { under: flood })).stdout, /-32600.*over 16 MiB/);
});

test("the limits on Markdown hold under a memory cap", { skip }, async (t) => {
  const server = await startServer(new World(t), ["serve"], { under });
  const texts = ["*a* ".repeat(1 << 20), `${"> ".repeat(100_000)}deep`];
  const reply = await server.request("/api/markdown", { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ texts }) });
  const [long, deep] = reply.json().trees.map((tree) => JSON.stringify(tree));
  assert.ok(long.includes(texts[0]));
  assert.ok(deep.includes("deep") && deep.split("blockquote").length <= 41);
});

for (const [what, reply, stream, message] of [
  ["a reply in one piece", endlessJson, false, /over 64 MiB/],
  ["the held part of a stream", endlessCall, true, /over 64 MiB/],
]) {
  test(`the gateway's limit on ${what} holds under a memory cap`, { skip }, async (t) => {
    const gateway = await startServer(new World(t), ["gateway", ...(await chatModel(t, () => reply)).flags], { under });
    const body = JSON.stringify({ stream, tools: toolsOf.pi, messages: [{ role: "user", content: "go" }] });
    assert.match((await gateway.request("/v1/chat/completions", { method: "POST", body })).text, message);
    assert.equal((await gateway.request("/v1/models")).status, 200);
  });
}

for (const [command, path] of [["serve", "/api/sessions"], ["gateway", "/v1/chat/completions"]]) {
  test(`the limits of ${command} on a request's head and body hold under a memory cap`, { skip }, async (t) => {
    const server = await startServer(new World(t), [command, ...(await chatModel(t, [])).flags], { under });
    const head = `POST ${path} HTTP/1.1\r\nHost: ${server.host}\r\nAuthorization: Bearer ${server.token}\r\n`;
    for (const [status, start, piece] of [
      [431, `${head}X-Long: `, MEBIBYTE],
      [413, `${head}Transfer-Encoding: chunked\r\n\r\n`, `100000\r\n${MEBIBYTE}\r\n`],
    ]) {
      const connection = await connect(server);
      connection.socket.write(start);
      await until(() => connection.received || void connection.socket.write(piece));
      connection.socket.destroy();
      assert.match(connection.received, RegExp(`^HTTP/1.1 ${status} `));
    }
  });
}
