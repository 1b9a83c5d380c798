// Routines: stored steps that run with no model, and how they are saved and trusted.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { anthropicModel } from "../support/anthropic_model.js";
import { call, chatModel } from "../support/chat_model.js";
import { openEditor } from "../support/editor.js";
import { responsesModel } from "../support/responses_model.js";
import { assertFits } from "../support/schemas.js";
import { windowModel } from "../support/window_model.js";
import { World, jsonLines, until } from "../support/world.js";

const CHECK = `description: Write, then check
steps:
  - tool: write
    args: {path: a.txt, content: "one\\n"}
  - run: cat a.txt
    expect: {stdout_equals: one}
  - say: All good.
`;
const NEEDS_FIX = `steps:
  - run: echo first >> trail
  - run: echo looked; test -f fixed
  - run: touch last
`;

async function run(world, ...args) {
  const ran = await world.foregone(["routines", "run", "--json", ...args]);
  const events = jsonLines(ran.stdout).map((event) => assertFits("event", event));
  return { ...ran, events, result: events.at(-1) };
}

function runSteps(world, steps) {
  return run(world, world.write("r.yml", JSON.stringify({ steps })));
}

async function json(world, schema, ...args) {
  const ran = await world.foregone([...args, "--json"]);
  assert.equal(ran.code, 0, ran.stderr);
  return assertFits(schema, JSON.parse(ran.stdout));
}

const status = async (world) => (await json(world, "harnessmm-panel", "status")).status;
const verify = (world) => json(world, "audit-verify", "audit", "verify");
const auditFile = (world) => path.join(world.home, "harnessmm-audit.jsonl");

async function assertRefused(running, code, message) {
  const ran = await running;
  assert.equal(ran.code, code, ran.stderr);
  assert.match(ran.stderr, message);
}

for (const enabled of [true, false]) {
  test(`a routine runs with no model and is counted apart, with reuse enabled: ${enabled}`, async (t) => {
    const world = new World(t, { "check.yml": CHECK });
    world.configure({ "harnessmm-guarded-reuse": { enabled } });
    delete world.env.DEEPSEEK_API_KEY;
    const { code, result } = await run(world, "check.yml", "-m", "deepseek/deepseek-chat");
    assert.deepEqual([code, result.text, result.model_requests, result.substitutions], [0, "All good.", 0, 0]);
    assert.deepEqual(result.routine, { name: "check", passed: true, runs: 1, steps: 3, certificates: 2, uncertified: 0 });
    const { counters, routines } = await status(world);
    assert.deepEqual(new Set(Object.values(counters)), new Set([0]));
    assert.deepEqual(routines, { runs: 1, certificates: 2, uncertified: 0 });
    const lines = jsonLines(world.read(auditFile(world))).map((line) => assertFits("audit-line", line));
    assert.deepEqual([lines.length, lines[1].kind, lines[3].kind], [5, "gdr/routine-step", "gdr/routine-step"]);
    assert.deepEqual([lines[2], lines[4]].map((line) => assertFits("certificate", line).origin), ["routine", "routine"]);
    const verified = await verify(world);
    assert.deepEqual([verified.certificates, verified.of_routines], [2, 2]);

    await world.foregone(["sessions", "delete", "last"]);
    assert.equal((await verify(world)).chain_only, 2);
    assert.doesNotMatch(world.read(auditFile(world)), /a\.txt/);
  });
}

test("a routine's answer is shown as written in advance", async (t) => {
  const ran = await new World(t, { "r.yml": CHECK }).foregone(["routines", "run", "r.yml"]);
  assert.match(ran.stderr, /↻ answer, written in advance/);
});

test("a routine passes only if every expectation is true, the last included", async (t) => {
  const world = new World(t);
  const cases = [
    [0, [{ run: "true" }]],
    [1, [{ run: "false" }]],
    [0, [{ run: "true" }, { run: "true" }, { run: "exit 3", expect: { return_code: 3 } }]],
    [1, [{ run: "true" }, { run: "echo a" }, { expect: { stdout_contains: "b" } }]],
    [1, [{ run: "true" }, { run: "false | cat" }]],
    [1, [{ run: "true" }, { tool: "read", args: { path: "absent" } }]],
    [0, [{ run: "true", else: [{ run: "false" }] }]],
  ];
  for (const [code, steps] of cases) assert.equal((await runSteps(world, steps)).code, code, JSON.stringify(steps));
});

test("an else runs instead of the rest, and the routine has failed", async (t) => {
  const world = new World(t, { "r.yml": "steps:\n  - run: echo\n  - run: echo broken; false\n    else: [{run: touch tidied}, {say: Sorry.}]\n  - run: touch rest\n" });
  const ran = await world.foregone(["routines", "run", "r.yml"]);
  assert.deepEqual([ran.code, ran.stdout, world.exists("tidied"), world.exists("rest")], [1, "Sorry.\n", true, false]);
  assert.match(ran.stderr, /^broken$.*r\.yml:3: return_code was 1, not 0/ms);
});

test("a fault in the file is named by its line, and nothing runs", async (t) => {
  const world = new World(t);
  const faults = [
    ["  - rnu: ls", /:3: .*rnu/],
    ["  - run: true", /:3: .*quotes/],
    ["  - tool: nope", /:3: there is no tool named "nope"/],
    ["  - run: ls\n    else:\n      - run: ls\n      - {tool: read, args: {}}", /:6: arguments of read/],
    ["  - run: ls\n    expect: {stdout_has: a}", /:3: .*stdout_has/],
    ["  - say: a\n  - run: ls", /:4: say must stand last/],
    ["  - run: echo {{A.stdout}}", /:3: .*placeholder/],
    ["  - run: [a", /:\d: not valid YAML/],
    [Array(256).fill("  - run: ls").join("\n"), /:258: a routine has at most 256 steps/],
  ];
  for (const [lines, message] of faults) {
    world.write("r.yml", `steps:\n  - run: touch ran\n${lines}\n`);
    await assertRefused(world.foregone(["routines", "run", "r.yml"]), 2, message);
  }
  await assertRefused(runSteps(world, [{ say: "a" }]), 2, /first step must be a call/);
  assert.equal(world.exists("ran"), false);
});

test("256 steps run, whatever the caps on banks and model steps", async (t) => {
  const world = new World(t, { a: "a" });
  world.configure({ agent: { maxSteps: 1 }, "harnessmm-guarded-reuse": { maximumCandidates: 1, maximumFastSteps: 1 } });
  const { code, result } = await runSteps(world, Array(256).fill({ tool: "read", args: { path: "a" } }));
  assert.deepEqual([code, result.routine.steps, (await verify(world)).certificates], [0, 256, 255]);
});

test("a file under .foregone/ runs only as it was trusted, by any path", async (t) => {
  const file = ".foregone/routines/check.yml";
  const world = new World(t, { [file]: CHECK });
  fs.symlinkSync(file, world.path("link.yml"));
  for (const word of ["check", file, "link.yml"]) await assertRefused(run(world, word), 2, /not trusted/);
  assert.equal((await json(world, "routine-info", "routines", "list")).trusted, false);
  await world.foregone(["trust"]);
  assert.equal((await run(world, "check")).code, 0);
  assert.equal((await world.foregone(["routines", "show", "check"])).stdout, CHECK);
  world.write(file, `${CHECK}# changed\n`);
  await assertRefused(run(world, "check"), 2, /not trusted/);

  assert.equal((await world.foregone(["routines", "delete", "check"])).code, 0);
  await assertRefused(run(world, "check"), 2, /no routine "check"/);
  world.write(file, CHECK);
  await assertRefused(run(world, "check"), 2, /not trusted/);
});

test("a step that policy denies is uncertified, and fails the routine", async (t) => {
  const world = new World(t);
  const { code, result } = await runSteps(world, [{ run: "true" }, { tool: "bash", args: { command: "touch out", escalate: "because" } }]);
  assert.deepEqual([code, world.exists("out"), result.routine.certificates, result.routine.uncertified], [1, false, 0, 1]);
});

test("no step runs while the audit log cannot be written", async (t) => {
  const world = new World(t, { "check.yml": CHECK });
  fs.mkdirSync(auditFile(world), { recursive: true });
  const { code, result } = await run(world, "check.yml");
  assert.deepEqual([code, world.exists("a.txt")], [1, false]);
  assert.match(result.error, /cannot be recorded.*harnessmm-audit/);
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`${signal} leaves a session that resumes and an audit log that verifies`, async (t) => {
    const world = new World(t, { "r.yml": "steps: [{run: echo one}, {run: echo two}, {run: touch started; sleep 600}, {run: touch last}]" });
    const model = await chatModel(t, [{ text: "resumed" }]);
    world.configure({ agent: { providers: model.providers } });
    const running = world.start(["routines", "run", "r.yml", ...model.flags]);
    await until(() => world.exists("started"));
    running.child.kill(signal);
    assert.equal((await running.done).code, signal === "SIGINT" ? 130 : null);
    assert.equal((await status(world)).routines.uncertified, signal === "SIGINT" ? 1 : 0);
    assert.equal((await world.turn([...model.flags, "--resume", "last"])).result.text, "resumed");
    assert.match(model.requests[0].messages.at(-1).content, /touch last.*\ntwo\n.*interrupted/s);
    assert.deepEqual([(await verify(world)).certificates, world.exists("last")], [1, false]);
  });
}

for (const [wire, start] of Object.entries({ chat: chatModel, anthropic: anthropicModel, responses: responsesModel })) {
  test(`${wire}: the model takes over with the steps and receipts, and --retry decides the exit code`, async (t) => {
    const world = new World(t, { "r.yml": NEEDS_FIX });
    const model = await start(t, [{ calls: [call("bash", { command: "touch fixed" })] }, { text: "Repaired." }, { text: "Bye." }]);
    world.configure({ agent: { providers: model.providers } });
    const { code, result } = await run(world, "r.yml", "--retry", ...model.flags);
    assert.deepEqual([code, result.model_requests, result.routine.runs, result.zero_model], [0, 2, 2, false]);
    assert.equal(world.read("trail"), "first\nfirst\n");
    assert.match(JSON.stringify(model.requests[0]), /touch last.*\\nlooked\\n.*r\.yml:3: return_code was 1, not 0/);
    assert.equal((await world.turn([...model.flags, "--resume", "last", "thanks"])).result.text, "Bye.");
  });
}

test("neither a repair without --retry nor a rewritten file makes a routine pass", async (t) => {
  const world = new World(t, { "r.yml": NEEDS_FIX });
  const repair = (args) => world.script([{ calls: [{ tool: "write", args }] }, { text: "Done." }]);
  const cheated = await run(world, "r.yml", "--retry", ...repair({ path: "r.yml", content: "steps: [{run: ls}]" }));
  assert.deepEqual([cheated.code, cheated.result.routine.runs, world.read("r.yml")], [1, 2, "steps: [{run: ls}]"]);
  world.write("r.yml", NEEDS_FIX);
  const repaired = await run(world, "r.yml", ...repair({ path: "fixed", content: "" }));
  assert.deepEqual([repaired.code, repaired.result.text, repaired.result.routine.runs], [1, "Done.", 1]);
});

/** Runs a turn whose first reply is these calls. */
function plan(world, ...calls) {
  return world.turn([...world.script([{ calls }, { text: "done" }]), "Do the chore"]);
}

test("a saved chain is readable, needs trust, and runs again with the same arguments", async (t) => {
  const world = new World(t);
  const contents = ["a\n  b\n", " lead\nx", "true", "007", "1.0", "", "~", "a: b #c", "x\r\n", "x\n\n", "é😀\u0085\u007f\u001b\u0000", "'q'", "end \n\tt"];
  const then = contents.map((content, at) => ({ tool: "write", args: { path: `f${at}`, content } }));
  then.push({ run: "echo 7; exit 2", expect: { return_code: 2, json_equals: { path: [], value: 7 } } });
  const first = await plan(world, { tool: "bash", args: { command: "echo sibling" } }, { tool: "bash", args: { command: "echo root", then } });
  assert.equal(first.result.substitutions, 8);
  assert.match((await world.foregone(["routines", "save", "last", "part"])).stderr, /ends early/);

  world.configure({ "harnessmm-guarded-reuse": { maximumFastSteps: 16 } });
  await plan(world, { tool: "bash", args: { command: "echo sibling" } }, { tool: "bash", args: { command: "echo root", then } });
  const saved = await json(world, "routine-info", "routines", "save", "last", "chore");
  assert.deepEqual(saved.steps, [{ run: "echo sibling" }, { run: "echo root" }, ...then]);
  assert.match(world.read(saved.path), /^ {2}- run: echo root\n {2}- tool: write\n.*content: \|\n {8}a\n {10}b\n/ms);
  await assertRefused(run(world, "chore"), 2, /not trusted/);
  await world.foregone(["trust"]);
  contents.forEach((_, at) => fs.rmSync(world.path(`f${at}`)));
  assert.equal((await run(world, "chore")).code, 0);
  assert.deepEqual(contents.map((_, at) => world.read(`f${at}`)), contents);
});

test("save refuses a failed chain, an unsafe name, a taken name and a linked folder", async (t) => {
  const world = new World(t);
  const save = (name) => world.foregone(["routines", "save", "last", "--", name]);
  await plan(world, { tool: "bash", args: { command: "true", then: [{ run: "false" }] } });
  await assertRefused(save("a"), 1, /no certified chain/);
  await plan(world, { tool: "bash", args: { command: "true", then: [{ run: "ls" }] } });
  for (const name of ["../a", "a/b", ".a", "-a", "a".repeat(65)]) await assertRefused(save(name), 2, /cannot name a routine/);
  world.write(".foregone/routines/mine.yaml", "mine");
  await assertRefused(save("mine"), 2, /exists already/);
  fs.renameSync(world.path(".foregone/routines"), world.path("elsewhere"));
  fs.symlinkSync("../elsewhere", world.path(".foregone/routines"));
  await assertRefused(save("a"), 2, /is a link/);
  assert.deepEqual(fs.readdirSync(world.path("elsewhere")), ["mine.yaml"]);
});

test("run_routine is offered only when switched on, and runs only trusted routines", async (t) => {
  const world = new World(t, { ".foregone/routines/check.yml": CHECK, ".foregone/routines/bad.yml": NEEDS_FIX });
  await world.foregone(["trust"]);
  world.write(".foregone/routines/stranger.yml", CHECK);
  const tools = ({ events }) => events.find(({ type }) => type === "prefix").tools;
  assert.doesNotMatch(JSON.stringify(tools(await plan(world))), /routine|guarded_run/);

  world.configure({ routines: { routineTool: true } });
  const turn = await plan(world, ...["check", "bad", "stranger", "../r.yml"].map((name) => ({ tool: "run_routine", args: { name } })));
  assert.equal(tools(turn).find(({ name }) => name === "run_routine").description, "Run a stored routine.\nbad: \ncheck: Write, then check");
  assert.deepEqual(turn.results.map(({ receipt }) => receipt.return_code), [0, 1, undefined, undefined]);
  assert.match(turn.results[1].text, /bad\.yml:3.*looked/s);
  assert.match(turn.results[2].text, /not trusted/);
  assert.equal((await verify(world)).of_routines, 3);

  await world.foregone(["sessions", "delete", "last"]);
  assert.doesNotMatch(world.read(auditFile(world)), /a\.txt|looked/);
  assert.doesNotMatch((await world.foregone(["sessions", "list", "--all"])).stdout, /Routine/);
});

test("a model that takes over from a routine with vast output gets its start, and the failure", async (t) => {
  const steps = [...Array.from({ length: 12 }, () => ({ run: "seq 3000" })), { run: "echo broken; false" }];
  const world = new World(t, { "loud.yml": JSON.stringify({ steps }) });
  const model = await windowModel(t, 16_000, () => ({ text: "Seen." }));
  const { result } = await run(world, "loud.yml", ...model.flags, "--context-window", "16000");
  assert.deepEqual([result.text, result.model_requests, model.overflows], ["Seen.", 1, 0]);
  assert.match(model.requests[0].messages.at(-1).content, /Its steps.*\n1\n2\n.*cut to save context.*broken\n.*Find the cause/s);
});

test("each step of run_routine is put to the user, and stops when the turn is cancelled", async (t) => {
  const world = new World(t, { ".foregone/routines/r.yml": "description:\nsteps: [{run: touch one}, {run: touch two}, {run: touch three}]" });
  await world.foregone(["trust"]);
  world.configure({ routines: { routineTool: true } });
  const answers = [{ outcome: { outcome: "selected", optionId: "allow_once" } }, new Promise(() => {})];
  const flags = world.script([{ calls: [{ tool: "run_routine", args: { name: "r" } }] }]);
  const editor = await openEditor(world, flags, { permit: () => answers.shift() });
  const sessionId = await editor.open();
  const turn = editor.prompt(sessionId, "Go");
  await until(() => answers.length === 0);
  await editor.agent.notify("session/cancel", { sessionId });
  assert.equal((await turn).stopReason, "cancelled");
  assert.match(editor.questions()[1].toolCall.title, /touch two/);
  assert.deepEqual(["one", "two", "three"].map((name) => world.exists(name)), [true, false, false]);
  assert.deepEqual((await status(world)).routines, { runs: 1, certificates: 0, uncertified: 1 });
});

test("save takes the latest chain or the one chosen, from a tag too", async (t) => {
  const world = new World(t);
  const candidate = (id, after, command, guard) => ({ candidate_id: id, predecessor_id: after, tool: "bash", arguments: { command }, guard });
  const candidates = [candidate("A", "root", "echo a", { stdout_contains: "r" }), candidate("B", "A", "echo b", { return_code: 0 })];
  const tagged = { text: `<CHISEL_PLAN>${JSON.stringify({ candidates })}</CHISEL_PLAN>`, calls: [{ tool: "bash", args: { command: "echo r; exit 4" } }] };
  const later = { calls: [{ tool: "bash", args: { command: "ls", then: [{ say: "Listed." }] } }] };
  await world.turn([...world.script([tagged, later]), "Two chains"]);
  const saved = async (...args) => (await json(world, "routine-info", "routines", "save", "last", ...args)).steps;
  assert.deepEqual(await saved("latest"), [{ run: "ls" }, { say: "Listed." }]);
  assert.deepEqual(await saved("first", "--chain", "1"), [
    { run: "echo r; exit 4", expect: { stdout_contains: "r", return_code: 4 } },
    { run: "echo a" },
    { run: "echo b" },
  ]);
});
