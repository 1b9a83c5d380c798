import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";

import { auditEvents } from "../support/audit_home.js";
import { call, chatModel } from "../support/chat_model.js";
import { resultsOf } from "../support/tools.js";
import { World } from "../support/world.js";

const edit = (path, from, to, more) => ["edit", { path, old_string: from, new_string: to, ...more }];
const read = (path, more) => ["read", { path, ...more }];
const write = (path, content) => ["write", { path, content }];
const bytes = (text) => Buffer.from(text, "latin1");

test("an edit matches across line ends and leaves every other byte, and the mode, as it was", async (t) => {
  const cases = {
    crlf: ["\xEF\xBB\xBFa\r\nb\r\nc", "\xEF\xBB\xBFa\r\nnew\r\nb\r\nc"],
    mixed: ["z\r\na\nb\r\nc\n", "z\r\na\nnew\r\nb\r\nc\n"],
    latin: ["caf\xE9\na\nb\nc\xFF", "caf\xE9\na\nnew\nb\nc\xFF"],
  };
  const names = Object.keys(cases);
  const world = new World(t, Object.fromEntries(names.map((name) => [name, bytes(cases[name][0])])));
  fs.chmodSync(world.path("crlf"), 0o751);
  const [first] = await resultsOf(world, names.map((name) => edit(name, "a\nb\nc", "a\nnew\nb\nc")));
  for (const name of names) assert.deepEqual(fs.readFileSync(world.path(name)), bytes(cases[name][1]), name);
  assert.equal(fs.statSync(world.path("crlf")).mode & 0o777, 0o751);
  assert.equal(first.text, "Edited crlf at line 2.");
});

test("an edit that is absent, ambiguous or empty says which, and touches nothing", async (t) => {
  const world = new World(t, { f: "one two one aaa" });
  const results = await resultsOf(world, [edit("f", "three", "x"), edit("f", "one", "x"), edit("f", "aa", "x"), edit("f", "", "x"),
    edit("f", "two", "two"), edit("new/f", "a", "b")]);
  [/not found/, /not unique \(2 matches/, /not unique/, /empty/, /the same/, /No such file/].forEach((words, at) => assert.match(results[at].receipt.error, words));
  assert.equal(world.read("f"), "one two one aaa");
  assert.deepEqual(fs.readdirSync(world.workspace), ["f"]);
});

test("the diff of an edit or a write is one that git applies", async (t) => {
  const lines = Array.from({ length: 60000 }, (_, at) => `line ${at}${at % 9000 === 5 ? " old" : ""}\n`).join("");
  const world = new World(t, { big: lines, small: "a\nb\nc", "../copy/big": lines, "../copy/small": "a\nb\nc" });
  const results = await resultsOf(world, [edit("big", " old", "\nnew", { replace_all: true }), write("small", "b\nc\nd\n"), write("fresh", "x\n")]);
  assert.deepEqual(results.map((result) => result.text), ["Edited big in 7 places.", "Overwrote small (3 lines).", "Created fresh (1 line)."]);
  execFileSync("git", ["apply", "-p0"], { cwd: world.path("../copy"), input: results.map((result) => result.diff).join("") });
  assert.ok(world.read("big") === lines.replaceAll(" old", "\nnew"));
  for (const name of ["big", "small", "fresh"]) assert.ok(world.read(`../copy/${name}`) === world.read(name), name);
});

test("a write makes folders, replaces the file in one step, and keeps its style", async (t) => {
  const world = new World(t, { dos: "\uFEFFa\r\nb\r\n" });
  const reader = fs.openSync(world.path("dos"));
  t.after(() => fs.closeSync(reader));
  const [, styled] = await resultsOf(world, [write("x/y/z", ""), write("dos", "c\nd\n")]);
  assert.equal(world.read("x/y/z"), "");
  assert.equal(world.read("dos"), "\uFEFFc\r\nd\r\n");
  assert.match(styled.text, /keeping its CRLF/);
  assert.equal(fs.readFileSync(reader, "utf8"), "\uFEFFa\r\nb\r\n");
});

test("a link inside the workspace is followed and stays a link", async (t) => {
  const world = new World(t, { "real/f": "old" });
  fs.symlinkSync("real/f", world.path("link"));
  fs.symlinkSync("loop", world.path("loop"));
  const [, loop] = await resultsOf(world, [edit("link", "old", "new"), read("loop")]);
  assert.equal(world.read("real/f"), "new");
  assert.ok(fs.lstatSync(world.path("link")).isSymbolicLink());
  assert.match(loop.receipt.error, /too many links/);
});

test("a folder that keeps turning into a link never leads a write out of the workspace", async (t) => {
  const world = new World(t, { "../outside/keep": "" });
  const swap = "while :; do mkdir d; rm -rf d; ln -s ../outside d; rm d; done";
  await resultsOf(world, [["bash", { command: swap, background: true }], ...Array(40).fill(write("d/f", "x"))]);
  assert.deepEqual(fs.readdirSync(world.path("../outside")), ["keep"]);
});

test("read shows a range of lines, and says how to go on", async (t) => {
  const many = Array.from({ length: 200000 }, (_, at) => `${at + 1}\n`).join("");
  const world = new World(t, { dos: "\uFEFFa\r\nb", many, wide: "é".repeat(100000), empty: "" });
  const [dos, start, middle, end, past, wide, empty] = await resultsOf(world, [read("dos"), read("many"), read("many", { offset: 150000, limit: 2 }),
    read("many", { offset: 200000 }), read("many", { offset: 200001 }), read("wide"), read("empty")]);
  assert.deepEqual(dos.receipt, { return_code: 0, stdout: "a\nb" });
  assert.match(start.text, /\n2000\n\[.*offset 2001\]$/);
  assert.ok(start.receipt.stdout_truncated);
  assert.equal(middle.receipt.stdout, "150000\n150001\n");
  assert.equal(end.text, "200000\n");
  assert.match(past.receipt.error, /it has 200000 lines/);
  assert.match(wide.text, /^é+\n\[line 1 is cut/);
  assert.equal(empty.text, "[empty file]");
});

test("what is not a text file is refused at once", async (t) => {
  const world = new World(t, { binary: "a\0b", "folder/f": "" });
  execFileSync("mkfifo", [world.path("fifo")]);
  const calls = [read("binary"), edit("binary", "a", "c"), read("fifo"), write("fifo", "x"), read("/dev/zero"), read("folder"), write("folder", "x")];
  const results = await resultsOf(world, calls, { flags: ["--sandbox", "danger-full-access"] });
  [/binary/, /binary/, /regular/, /regular/, /regular/, /folder/, /folder/].forEach((words, at) => assert.match(results[at].receipt.error, words));
});

test("the four tools cost under 1,400 bytes of each request", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, [{ text: "ok" }]);
  await world.turn([...model.flags, "go"]);
  const tools = model.requests[0].tools.filter((tool) => ["bash", "read", "write", "edit"].includes(tool.function.name));
  assert.equal(tools.length, 4);
  for (const tool of tools) delete tool.function.parameters.properties.then;
  assert.ok(JSON.stringify(tools).length < 1400);
});

test("null for an optional argument of a built-in tool is as good as none, in a stored call too", async (t) => {
  const world = new World(t, { note: "old\n" });
  const calls = [
    edit("note", "old", "null", { replace_all: null }),
    read("note", { offset: null, limit: null }),
    ["bash", { command: "cat note", timeout: null, background: null, escalate: null }],
    ["remember", { text: "A fact.", global: null }],
    ["harnessmm_receipts", { limit: null }],
  ];
  const [root, ...then] = calls.map(([tool, args]) => ({ tool, args }));
  const replies = [{ calls: [{ ...root, args: { ...root.args, then } }] }, { calls: [{ tool: "write", args: { path: "note", content: null } }] }, { text: "Done." }];
  const { results, result } = await world.turn([...world.script(replies), "go"]);
  assert.equal(result.substitutions, 4);
  assert.equal(results[2].receipt.stdout, "null\n");
  assert.match(results[5].text, /invalid arguments.*content/);
  const certificates = auditEvents(world).filter(({ kind }) => kind === "gdr/substitution-certificate");
  assert.deepEqual(certificates.map((one) => one.exact_arguments), then.map(({ args }) => args));
});

test("a null neither hides a repeated key nor heads a call", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, [{ calls: [call("bash", '{"command":"touch ran","command":null}'), call("bash", { command: null, job: 1 })] }, { text: "Done." }]);
  const { results, events } = await world.turn([...model.flags, "go"]);
  assert.match(results[0].text, /"command" appears twice/);
  assert.ok(!world.exists("ran"));
  assert.equal(events.findLast((event) => event.type === "tool_call").text, 'bash {"job":1}');
});
