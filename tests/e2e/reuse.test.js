import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertConsistent, auditEvents, auditFile, sql, status } from "../support/audit_home.js";
import { assertEachExtendsTheLast, call, chatModel } from "../support/chat_model.js";
import { assertFits } from "../support/schemas.js";
import { until, World } from "../support/world.js";

const ROW = "harnessmm-guarded-reuse";
const bash = (command, then) => call("bash", { command, then });
const lastResult = (request) => request.messages.findLast((message) => message.role === "tool").content;
const notesIn = (request) => JSON.stringify(request.messages).match(/\[not run: /g)?.length ?? 0;

/** One turn in which the model gives `reply`, and then a closing answer if it is asked again. */
async function play(t, reply, { world = new World(t), flags = [] } = {}) {
  const model = await chatModel(t, (_, number) => (number === 0 ? reply : { text: "Taken over." }));
  const run = await world.turn([...model.flags, ...flags, "Do the work."]);
  assertEachExtendsTheLast(model.requests);
  return { world, model, run };
}

test("edit, test and closing answer take one request, and three with reuse off", async (t) => {
  const edit = { path: "sum.sh", old_string: "$1 - $2", new_string: "$1 + $2" };
  const then = assertFits("bank-then", [{ run: "sh sum.sh 2 3 >sum.txt; cat sum.txt", expect: { stdout_equals: "5" } }, { say: "Fixed." }]);
  const outcomes = [];
  for (const enabled of [true, false]) {
    const world = new World(t, { "sum.sh": "echo $(($1 - $2))\n" });
    world.configure({ [ROW]: { enabled } });
    const stepwise = [{ calls: [call("edit", edit)] }, { calls: [bash(then[0].run)] }, { text: "Fixed." }];
    const model = await chatModel(t, (body, number) =>
      JSON.stringify(body.tools).includes('"then"') ? { calls: [call("edit", { ...edit, then })] } : stepwise[number],
    );
    const { result } = await world.turn([...model.flags, "Fix the sum."]);
    outcomes.push([model.requests.length, result.substitutions, result.text, world.read("sum.sh"), world.read("sum.txt")]);
    if (!enabled) continue;
    const panel = await assertConsistent(world);
    assert.deepEqual([panel.phase, panel.status.counters.requests, panel.diagnostics.guardHitRate], ["C", 3, 100]);
    assert.deepEqual(panel.distributions.tools, { bash: 1, say: 1 });
    assert.deepEqual(panel.distributions.guardFields, { return_code: 2, stdout_equals: 1 });
    assert.deepEqual(panel.trend, [{ step: 2, substitutions: 1 }, { step: 3, substitutions: 2 }]);
    const certificates = auditEvents(world).filter((event) => event.schema).map((event) => assertFits("certificate", event));
    assert.deepEqual(certificates.map((one) => [one.exact_arguments, one.steps_before, one.steps_after]), [
      [{ command: then[0].run }, 1, 2],
      [{ text: "Fixed." }, 2, 3],
    ]);
  }
  const same = ["Fixed.", "echo $(($1 + $2))\n", "5\n"];
  assert.deepEqual(outcomes, [[1, 2, ...same], [3, 0, ...same]]);
});

test("a false guard hands the folded results and one note to the model", async (t) => {
  const then = [{ run: "echo second" }, { run: "echo third; exit 4" }, { run: "touch never" }, { say: "Done." }];
  const { world, model, run } = await play(t, { calls: [bash("echo first", then)] });
  assert.equal(run.result.text, "Taken over.");
  assert.equal(world.exists("never"), false);
  assert.deepEqual(model.requests[1].messages.map((message) => message.role), ["system", "user", "assistant", "tool"]);
  assert.match(lastResult(model.requests[1]), /^first\n\[then: \$ echo second\]\nsecond\n\[then: \$ echo third; exit 4\]\nthird\n.*\n\[not run: \$ touch never; say\. Why: return_code was 4, not 0\]$/);
  const { banks, diagnostics } = await assertConsistent(world);
  assert.deepEqual(diagnostics, { guardHitRate: 66.67, rejection: { guard_false: 1 } });
  assert.deepEqual(banks[0].actions.map((action) => action.state), ["certified", "certified", "blocked", "skipped"]);
  assert.deepEqual([banks[0].state, banks[0].path, banks[0].stop.after], ["stopped", ["A", "B"], "B"]);
});

test("else runs instead of the rest on a false expectation, and never on an unknown one", async (t) => {
  const then = [{ expect: { stdout_contains: "ok" }, else: [{ run: "touch repaired" }] }, { run: "touch shipped" }];
  for (const [command, made] of [["echo ok", ["shipped"]], ["echo no", ["repaired"]], ["false | echo ok", []], ["kill -9 $$", []]]) {
    const { world, model } = await play(t, { calls: [bash(command, then)] });
    assert.deepEqual(fs.readdirSync(world.workspace), made, command);
    assert.equal(notesIn(model.requests[1]), made.includes("shipped") ? 0 : 1);
    await assertConsistent(world);
  }
});

test("the tag of HarnessMM is accepted, and stays in the conversation", async (t) => {
  const candidate = (id, after, command, guard) => ({ candidate_id: id, predecessor_id: after, tool: "bash", arguments: { command }, guard });
  const plan = assertFits("bank-tag", {
    candidates: [candidate("A", "root", "touch a", { json_equals: { path: ["n", 0], value: 1 } }), candidate("B", "A", "touch b", { stderr_empty: true })],
  });
  const text = `<CHISEL_PLAN>${JSON.stringify(plan)}</CHISEL_PLAN>`;
  const { world, model } = await play(t, { text, calls: [bash(`echo '{"n":[1.0]}'`)] });
  assert.deepEqual([fs.readdirSync(world.workspace), model.requests[1].messages[2].content], [["a", "b"], text]);

  world.configure({ [ROW]: { minimumChain: 3, authoring: "tag" } });
  const strict = await play(t, { text, calls: [bash("true")] }, { world });
  assert.match(strict.model.requests[0].messages[0].content, /<CHISEL_PLAN>/);
  assert.match(lastResult(strict.model.requests[1]), /not run: all of the plan.*chain of 3/);
  assert.equal((await assertConsistent(world)).status.counters.banksRejected, 1);
});

test("a bad bank never breaks a turn: the root runs, and the model is told", async (t) => {
  const bad = [7, "[{", { run: "touch no" }, [null], [{ tool: "nope" }], [{ run: "touch no" }, { tool: "read", args: {} }], [{ run: "cat <FILE_NAME>" }], [{ say: "x".repeat(70_000) }]];
  const world = new World(t);
  const model = await chatModel(t, [...bad.map((then) => ({ calls: [bash("echo ran >>log", then)] })), { text: "Done." }]);
  assert.equal((await world.turn([...model.flags, "Do the work."])).code, 0);
  assert.deepEqual([world.read("log"), world.exists("no")], ["ran\n".repeat(bad.length), false]);
  assert.equal(notesIn(model.requests.at(-1)), bad.length);
  assertEachExtendsTheLast(model.requests);
  const panel = await assertConsistent(world);
  assert.deepEqual([panel.phase, panel.status.counters.invalidBanks], ["A", bad.length]);
});

test("the step cap hands a long chain back to the model", async (t) => {
  const then = Array.from({ length: 10 }, (_, number) => ({ run: `echo ${number}` }));
  const { world, run } = await play(t, { calls: [bash("true", then)] });
  assert.equal(run.result.substitutions, 8);
  assert.deepEqual((await assertConsistent(world)).diagnostics.rejection, { step_cap: 1 });
});

for (const [signal, prompt] of [["SIGKILL", []], ["SIGKILL", ["Carry on."]], ["SIGINT", ["Carry on."]]]) {
  test(`${signal} in mid-chain, then a resume ${prompt.length > 0 ? "with" : "without"} a prompt: nothing is lost, repeated or left running`, async (t) => {
    const world = new World(t);
    const sleeper = `sleep 600.${process.pid}`;
    const then = [{ run: "echo b | tee -a log" }, { run: `echo c >>log; ${sleeper}` }, { run: "echo d >>log" }];
    const model = await chatModel(t, [{ calls: [bash("echo a | tee -a log", then)] }, { text: "Taken over." }, { text: "Again." }]);
    const running = world.start(["run", ...model.flags, "Do the work."]);
    const sleeps = () => spawnSync("pgrep", ["-fx", sleeper]).status === 0;
    await until(sleeps);
    const during = await status(world);
    assert.deepEqual([during.status.pendingActions, during.banks[0].actions.map((action) => action.state)], [1, ["certified", "running", "waiting"]]);
    running.child.kill(signal);
    await running.done;
    await until(() => !sleeps());

    for (const words of [prompt, ["Once more."]]) assert.equal((await world.turn([...model.flags, "--resume", "last", ...words])).code, 0);
    assert.equal(world.read("log"), "a\nb\nc\n");
    assert.match(lastResult(model.requests[1]), /^a\n\[then: .*\]\nb\n\[then: .*\]\nError: .*interrupted.*\n\[not run: \$ echo d >>log\. .*\]$/);
    assert.equal(notesIn(model.requests[2]), 1);
    assertEachExtendsTheLast(model.requests);
    const { counters } = (await assertConsistent(world)).status;
    assert.deepEqual([counters.substitutions, counters.certificates, counters.uncertified], [2, 1, 1]);
  });
}

test("a resume never takes up a bank", async (t) => {
  const { world, model } = await play(t, { calls: [bash("true", [{ run: "touch made" }])] }, { flags: ["--max-steps", "1"] });
  await world.turn([...model.flags, "--resume", "last"]);
  assert.deepEqual([world.exists("made"), notesIn(model.requests[1])], [false, 1]);
  assert.deepEqual((await assertConsistent(world)).diagnostics.rejection, { resumed: 1 });
});

test("a substitution that was counted but never logged ends as uncertified", async (t) => {
  const { world } = await play(t, { text: "Hello." });
  sql(world, `CREATE TRIGGER crash BEFORE INSERT ON entries WHEN new.body LIKE '%"origin":"reuse"%' BEGIN SELECT raise(ABORT, 'lost'); END`);
  const { model, run } = await play(t, { calls: [bash("true", [{ run: "touch made" }])] }, { world });
  assert.equal(run.code, 1);
  await world.turn([...model.flags, "--resume", "last"]);
  assert.equal(world.exists("made"), false);
  assert.equal((await assertConsistent(world)).status.counters.uncertified, 1);
});

test("an audit log that cannot be written stops reuse, not the turn, and is completed later", async (t) => {
  const world = new World(t);
  fs.mkdirSync(auditFile(world), { recursive: true });
  const reply = { calls: [bash("true", [{ run: "touch made" }])] };
  const { run } = await play(t, reply, { world });
  assert.deepEqual([run.code, run.result.substitutions, world.exists("made")], [0, 0, false]);
  assert.match(run.events.find((event) => event.type === "notice").text, /harnessmm-audit\.jsonl/);
  fs.rmdirSync(auditFile(world));
  await play(t, reply, { world });
  assert.deepEqual((await assertConsistent(world)).diagnostics.rejection, { audit_unwritable: 1 });
});

test("the model's tools report on its own session alone", async (t) => {
  const { world } = await play(t, { calls: [bash("true", [{ run: "echo other" }])] });
  const then = [{ run: "echo one" }, { run: "echo two" }, { tool: "harnessmm_receipts", args: { limit: 1 } }, { tool: "harnessmm_status" }];
  const { run } = await play(t, { calls: [bash("true", then)] }, { world });
  const [receipts, figures] = run.results.slice(-2).map((result) => JSON.parse(result.text));
  assert.deepEqual(receipts.map((certificate) => assertFits("certificate", certificate).exact_arguments), [{ command: "echo two" }]);
  assert.deepEqual([figures.enabled, figures.policy.minimumChain], [true, 2]);
  assert.deepEqual([figures.counters.certificates, figures.pendingActions], [3, 0]);
  const scoped = await status(world, "--session", "last");
  assert.deepEqual([scoped.status.counters.certificates, scoped.banks.length, scoped.sessions.length], [4, 1, 2]);
  const unknown = await status(world, "--session", "nobody");
  assert.deepEqual([unknown.status.counters.requests, unknown.events], [0, []]);
});

test("switched off or disabled, it adds nothing to a request and still reports", async (t) => {
  const { world, model: on } = await play(t, { calls: [bash("true", [{ say: "Done." }])] });
  const requests = [];
  for (const row of ["config: {enabled: false}", "disabled: true"]) {
    world.write(path.join(world.home, "config.yml"), `- id: ${ROW}\n  name: 'harnessmm-dsh'\n  ${row}\n`);
    requests.push((await play(t, { text: "Hello." }, { world })).model.requests[0]);
    const panel = await status(world);
    assert.deepEqual([panel.status.enabled, panel.status.counters.certificates], [false, 1]);
  }
  assert.deepEqual(requests[0], requests[1]);
  assert.doesNotMatch(JSON.stringify(requests[0]), /harnessmm|`then`|"then"/);
  assert.ok(on.requests[0].messages[0].content.length - requests[0].messages[0].content.length < 500);
});

test("status of a new home gives zeros, and makes nothing", async (t) => {
  const world = new World(t);
  const panel = await status(world);
  assert.deepEqual([panel.phase, panel.diagnostics.guardHitRate, panel.audit.chain], ["A", null, "empty"]);
  assert.equal((await world.foregone(["audit", "verify"])).code, 0);
  assert.equal(fs.existsSync(world.home), false);
});
