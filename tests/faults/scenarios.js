// Work that a fault can hit, and what must hold afterwards. See `tryPoints`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { auditEvents, auditFile, auditFiles, recordHead, reseal, verify } from "../support/audit_home.js";
import { assertEachExtendsTheLast, call, chatModel } from "../support/chat_model.js";
import { PASSED, subtask, taskModel } from "../support/task_model.js";
import { asksForSummary } from "../support/window_model.js";
import { jsonLines } from "../support/world.js";

const wholeLines = (text) => jsonLines(text.slice(0, text.lastIndexOf("\n") + 1));
const printed = ({ stdout }) => wholeLines(stdout);
const ofType = (events, type) => events.filter((event) => event.type === type);
const actsIn = (value) => [...new Set(JSON.stringify(value).match(/act-\d+/g))];
const assertDistinct = (list, what) => assert.deepEqual(list, [...new Set(list)], what);

/** Writes commands that leave their name in a file. No two have one name, so only the host can repeat one. */
export function actions() {
  let issued = 0;
  const act = (file = "ran") => `echo act-${++issued} | tee -a ${file}`;
  const chain = (steps, file, ...last) => ({
    calls: [call("bash", { command: act(file), then: [...Array.from({ length: steps }, () => ({ run: act(file) })), ...last] })],
  });
  return { act, chain };
}

export async function assertVerifies(world) {
  const { code, stderr } = await verify(world);
  assert.equal(code, 0, stderr);
}

/** The audit log is complete, and has one end for each substitution. */
async function assertSettled(world) {
  await assertVerifies(world);
  const names = (kinds) =>
    auditEvents(world).filter(({ kind, origin }) => kinds.test(kind) && !origin).map((line) => `${line.session} ${line.bank} ${line.candidate_id}`).sort();
  assert.deepEqual(names(/certificate|uncertified/), names(/compiled/));
}

async function logOf(world, session) {
  const { code, stdout, stderr } = await world.foregone(["sessions", "show", "--json", session]);
  if (code !== 0) assert.match(stderr, /there is no session/);
  return jsonLines(stdout);
}

/** Resumes the session of `run`, and checks that nothing it had shown or done is lost or done again. */
export async function resume(world, run, flags) {
  const events = printed(run);
  const session = events[0]?.session;
  const before = session ? await logOf(world, session) : [];
  const steps = (list) => list.filter(({ type }) => /^(user|assistant|tool_result|compaction)$/.test(type)).map(actsIn);
  // A power cut may take what came after the last message of the model or the host.
  const shown = steps(run.powerCut ? events.slice(0, events.findLastIndex(({ type }) => type === "assistant") + 1) : events);
  assert.deepEqual(steps(before).slice(0, shown.length), shown, "a step was shown, and is not in the log");
  await assertVerifies(world);

  const again = await world.turn([...flags, ...(before.length > 0 ? ["--resume", session] : []), "Go on."]);
  assert.deepEqual([again.code, again.result.text], [0, "Done."], again.stderr);
  const log = await logOf(world, again.result.session);
  assert.deepEqual(log.slice(0, before.length), before);
  assert.equal(ofType(log, "tool_result").length, ofType(log, "assistant").flatMap(({ calls }) => calls ?? []).length);
  return log;
}

/** What ran did so once, and the log has its result, or says that it may have run. */
function assertAccountedFor(world, log) {
  const ran = world.exists("ran") ? world.read("ran").trimEnd().split("\n").filter(Boolean) : [];
  assertDistinct(ran, "an action ran twice");
  const results = ofType(log, "tool_result");
  const finished = actsIn(results);
  assert.deepEqual(ran.filter((name) => finished.includes(name)), finished);
  const calls = ofType(log, "assistant").flatMap((message) => message.calls ?? []);
  const doubtful = calls.filter((_, at) => /may have had effects/.test(results[at].text)).map((one) => actsIn(one)[0]);
  assert.deepEqual(ran.filter((name) => !finished.includes(name) && !doubtful.includes(name)), [], "an action ran unlogged");
}

async function turnOf(world, model, flags = []) {
  const recover = async (run) => {
    assertAccountedFor(world, await resume(world, run, [...model.flags, ...flags]));
    await assertSettled(world);
  };
  return { args: ["run", "--json", ...model.flags, ...flags, "Go."], recover };
}

/** Two chains and a batch of calls, in a new home. */
export async function chains(world, scope) {
  const { act, chain } = actions();
  const replies = [
    () => chain(3),
    () => ({ calls: [call("bash", { command: act() }), call("write", { path: "note", content: "whole" })] }),
    () => chain(1, "ran", { say: "Done." }),
  ];
  const model = await chatModel(scope, ({ messages }) => replies[messages.filter(({ role }) => role === "assistant").length]?.() ?? { text: "Done." });
  const { args, recover } = await turnOf(world, model);
  return {
    args,
    assertTypical: (run) => assert.equal(printed(run).at(-1).substitutions, 5),
    recover: async (run) => {
      await recover(run);
      if (world.exists("note")) assert.equal(world.read("note"), "whole");
      if (!run.signal || run.powerCut) return;
      assertEachExtendsTheLast(model.requests.filter(({ messages }) => messages.length > 2));
    },
  };
}

/** A turn that outgrows its window several times. */
export async function compaction(world, scope) {
  const { act } = actions();
  let steps = 0;
  const model = await chatModel(scope, (body) => {
    if (asksForSummary(body)) return { text: "So far, so good.", usage: {} };
    if (++steps > 6) return { text: "Done.", usage: {} };
    return { text: "A long thought. ".repeat(200), calls: [call("bash", { command: `${act()}; seq 300` })], usage: {} };
  });
  const assertTypical = (run) => assert.ok(ofType(printed(run), "compaction").filter(({ summary }) => summary).length > 1);
  return { ...(await turnOf(world, model, ["--context-window", "4096"])), assertTypical };
}

let nearlyFull;

/** Gives the home an audit file that the next chain fills. It is made once, and copied from then on. */
async function fillSegment(world) {
  if (nearlyFull) {
    for (const [name, bytes] of nearlyFull) world.write(`${world.home}/${name}`, bytes);
    return;
  }
  await world.turn([...world.script([{ calls: [{ tool: "harnessmm_status", args: { then: [{ say: "Done." }] } }] }]), "Go."]);
  const { seq, sha256: hash } = auditEvents(world).at(-1);
  const last = { seq, hash };
  const padding = "x".repeat((16 << 20) - 3000 - fs.statSync(auditFile(world)).size);
  const line = world.read(auditFile(world)).split("\n")[1].replace('"step"', `"padding":"${padding}","step"`);
  fs.appendFileSync(auditFile(world), reseal(line, last));
  recordHead(world, last);
  nearlyFull = fs.readdirSync(world.home).map((name) => [name, fs.readFileSync(`${world.home}/${name}`)]);
}

/** A chain in the middle of which the audit log starts a new segment. */
export async function rotation(world, scope) {
  await fillSegment(world);
  const { chain } = actions();
  const model = await chatModel(scope, ({ messages }) => (messages.some(({ role }) => role === "assistant") ? { text: "Done." } : chain(2)));
  return { ...(await turnOf(world, model)), assertTypical: () => assert.equal(auditFiles(world).length, 2) };
}

/** A routine, which a model takes up if it is cut off. */
export async function routine(world, scope) {
  const { act } = actions();
  world.write("steps.yml", JSON.stringify({ steps: Array.from({ length: 4 }, () => ({ run: act() })) }));
  const model = await chatModel(scope, () => ({ text: "Done." }));
  const recover = async (run) => {
    const log = await resume(world, run, model.flags);
    assertAccountedFor(world, log);
    await assertVerifies(world);
    // Half a line stays at the end until the next writer comes.
    const lines = world.exists(auditFile(world)) ? wholeLines(world.read(auditFile(world))) : [];
    const announced = lines.filter(({ kind }) => kind === "gdr/routine-step").map((line) => line.call_id);
    for (const { calls } of ofType(log, "assistant").filter(({ origin }) => origin).slice(1)) assert.ok(announced.includes(calls[0].id));
  };
  return { args: ["routines", "run", "--json", "steps.yml"], recover };
}

/** Deleting one of two sessions that have lines in the audit log. */
export async function deletion(world) {
  const turn = async (say) => (await world.turn([...world.script([{ calls: [{ tool: "harnessmm_status", args: { then: [{ say }] } }] }]), "Go."])).result.session;
  const [doomed, other] = [await turn("A secret."), await turn("Another secret.")];
  const args = ["sessions", "delete", doomed];
  const recover = async () => {
    await assertVerifies(world);
    const { code, stderr } = await world.foregone(args);
    if (code !== 0) assert.match(stderr, /there is no session/);
    assert.equal((await verify(world)).certificates, 1);
    const holders = (text) => fs.readdirSync(world.home).filter((name) => world.read(`${world.home}/${name}`).includes(text));
    assert.deepEqual(holders("A secret."), []);
    await world.foregone(["sessions", "delete", other]);
    assert.deepEqual(holders("Another secret."), []);
  };
  return { args, recover };
}

/** Two subtasks side by side, and a third that needs both. Each one's actions make its artifact. */
export async function task(world, scope) {
  const { chain } = actions();
  const plan = [subtask(1, "one", ["one"]), subtask(2, "two", ["two"]), subtask(3, "three", ["three"], [1, 2])];
  const work = (file, step) => (step < 2 ? chain(1 - step, file) : undefined);
  const model = await taskModel(scope, { plans: [plan, plan], verdicts: [PASSED, PASSED], work });
  const args = ["task", "--json", ...model.flags, "--out", "out", "Make three files."];
  const recover = async (run) => {
    await assertVerifies(world);
    const hadWorked = spawnSync("grep", ["-rq", "^act-", `${world.home}/tasks`]).status === 0;
    let again = await world.foregone(["task", "--json", ...model.flags, "--resume", "last"]);
    // A power cut may take the whole task, but only before its first call.
    const unbegun = run.powerCut ? !hadWorked : run.stdout === "";
    if (unbegun && /no task has run/.test(again.stderr)) again = await world.foregone(args);
    assert.equal(again.code, 0, again.stderr);
    const events = [...printed(run), ...printed(again)];
    // A power cut may take the task's newest events, which then come again.
    const once = run.powerCut ? [] : ["planned", "verdict", "reported", "subtask_finished"];
    for (const type of once) assertDistinct(ofType(events, type).map(({ index }) => index), `${type} came twice`);
    assert.deepEqual(fs.readdirSync(world.path("out")).sort(), ["one", "report.md", "three", "two"]);
    assert.equal(world.read("out/report.md"), "The report.");
    const ran = plan.flatMap(({ instruction }) => world.read(`out/${instruction}`).trimEnd().split("\n"));
    assertDistinct(ran, "an action ran twice");
    const seen = actsIn(model.asked.specialist.flatMap(({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content.replaceAll(/echo act-\d+/g, ""))));
    assert.deepEqual(seen.filter((name) => !ran.includes(name)), [], "finished work is lost");
    await assertSettled(world);
  };
  return { args, recover };
}
