import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { call } from "../support/chat_model.js";
import { assertFits } from "../support/schemas.js";
import { PASSED, subtask, taskModel } from "../support/task_model.js";
import { bash, runTask, showTask, statuses, writes } from "../support/task_runs.js";
import { Terminal } from "../support/terminal.js";
import { World, jsonLines, until } from "../support/world.js";

const GOAL = "Write the handbook";
const FAILED = { passed: false, score: 20, feedback: "The intro is too dry." };
const never = () => new Promise(() => {});
const instructions = (model) =>
  model.asked.specialist.filter((body) => body.messages.length === 2).map((body) => body.messages[1].content);

async function setUp(t, script, config) {
  const world = new World(t);
  if (config) world.configure({ tasks: config });
  const model = await taskModel(t, script);
  return { world, model, run: (...flags) => runTask(world, [GOAL, ...model.flags, ...flags]) };
}

test("a goal is planned, done, judged and reported, each role with its own model and its own count", async (t) => {
  const plan = { subtasks: [subtask(1, "Gather", ["data/a.txt"]), subtask(2, "Shout", ["b.sh"], [1]), { index: 3, title: "Sum", instruction: "What is 6*7?", artifacts: [] }] };
  const work = { Gather: writes("data/a.txt", "alpha"), Shout: [bash("tr a-z A-Z < data/a.txt > b.sh; chmod +x b.sh # aside")] };
  const roles = Object.fromEntries(["planner", "evaluator", "reporter"].map((role) => [role, `deepseek/${role}`]));
  const { world, model, run } = await setUp(t, { plans: [`Here {it} is:\n\`\`\`json\n${JSON.stringify(plan)}\n\`\`\``], work }, roles);
  const { code, result, task, events, out } = await run();

  assert.equal(code, 0);
  assert.deepEqual([out("report.md"), out("data/a.txt"), out("b.sh")], ["The report.", "alpha", "ALPHA"]);
  fs.accessSync(`${task.out}/b.sh`, fs.constants.X_OK);
  assert.deepEqual(fs.readdirSync(world.workspace), [`task-${task.id}`]);
  assert.deepEqual(statuses(task.rounds[0]), ["done", "done", "done zero-model"]);
  assert.equal(task.rounds[0].subtasks[2].usage.input, 0);
  assert.deepEqual(Object.values(model.asked).map(([body]) => body.model), ["planner", "deepseek-flash", "evaluator", "reporter"]);
  assert.deepEqual(Object.values(task.usage).map((cost) => cost.input), [100, 400, 100, 100, 700]);
  assert.deepEqual([result.text, result.model_requests, result.usage.output], ["The report.", 7, 70]);
  assert.deepEqual(events.map((event) => event.position), [...Array(task.events).keys()]);

  const [evaluation] = model.asked.evaluator;
  assert.match(evaluation.messages[1].content, /Write the handbook.*Done: Gather.*ALPHA.*42/);
  assert.doesNotMatch(JSON.stringify(evaluation), /aside|"tools"/);
});

test("a goal that the fast path answers needs no model and no key", async (t) => {
  const { code, result, task, out } = await runTask(new World(t), ["What is 6*7?"], { env: { DEEPSEEK_API_KEY: "" } });
  assert.deepEqual([code, result.zero_model, result.model_requests], [0, true, 0]);
  assert.deepEqual(statuses(task.rounds[0]), ["done zero-model"]);
  assert.match(out("report.md"), /42/);
});

test("a goal or an instruction that comes again buys no detector", async (t) => {
  const plan = [subtask(1, "Draft chapter 1"), subtask(2, "Draft chapter 2", [], [1])];
  const { world, model } = await setUp(t, { plans: [plan, plan], verdicts: [PASSED, PASSED] });
  for (const pages of [3, 5]) assert.equal((await runTask(world, [`Write ${pages} pages`, ...model.flags])).result.model_requests, 5);
});

test("a Specialist's steps are reused", async (t) => {
  const first = call("write", { path: "a", content: "1", then: [{ run: "cp a b" }, { say: "Copied." }] });
  const { run } = await setUp(t, { plans: [[subtask(1, "Copy", ["b"])]], work: { Copy: [{ calls: [first] }] } });
  const { task, result } = await run();
  assert.deepEqual([task.usage.specialist.model_requests, result.substitutions, task.rounds[0].subtasks[0].result], [1, 2, "Copied."]);
});

test("no more Specialists work at once than `parallel`", async (t) => {
  const work = async () => void (await until(() => model.asked.specialist.length >= 2));
  const { model, run } = await setUp(t, { plans: [[1, 2, 3, 4, 5].map((n) => subtask(n, `Job ${n}`))], work }, { parallel: 2 });
  let atWork = 0;
  const change = { subtask_started: 1, subtask_finished: -1 };
  const counts = (await run()).events.map(({ type }) => (atWork += change[type] ?? 0));
  assert.equal(Math.max(...counts), 2);
});

test("feedback goes to the Planner, and repeated work is kept unless its inputs changed", async (t) => {
  const rest = [subtask(2, "Index", ["index"]), subtask(3, "Bind", [], [1, 2]), subtask(4, "Count", [], [2])];
  const plans = [[subtask(1, "Intro", ["intro"]), ...rest], [subtask(1, "Lively intro", ["intro"]), ...rest]];
  const work = { Intro: writes("intro", "dry"), "Lively intro": writes("intro", "lively"), Index: writes("index", "a-z") };
  const { model, run } = await setUp(t, { plans, work, verdicts: [FAILED, PASSED] });
  const { code, task, out } = await run();
  assert.equal(code, 0);
  assert.match(model.asked.planner[1].messages[1].content, /too dry/);
  assert.deepEqual(statuses(task.rounds[1]), ["done", "done kept", "done", "done kept"]);
  assert.deepEqual(instructions(model).sort(), ["Bind", "Bind", "Count", "Index", "Intro", "Lively intro"]);
  assert.deepEqual([out("intro"), out("index")], ["lively", "a-z"]);
});

test("a missing artifact fails without the Evaluator, skips its dependants, and is done again", async (t) => {
  const plan = [subtask(1, "Draw", ["map"]), subtask(2, "Frame", [], [1]), subtask(3, "Hang", [], [2])];
  const work = (instruction, step) => (instruction === "Draw" && model.asked.planner.length === 2 ? writes("map", "x")[step] : undefined);
  const { model, run } = await setUp(t, { plans: [plan, plan], work });
  const { code, task } = await run();
  assert.equal(code, 0);
  assert.deepEqual(task.rounds.map(statuses), [["failed", "skipped", "skipped"], ["done", "done", "done"]]);
  assert.match(model.asked.planner[1].messages[1].content, /the artifact map is missing/);
  assert.deepEqual([model.asked.evaluator.length, instructions(model)], [1, ["Draw", "Draw", "Frame", "Hang"]]);
});

test("a task that never passes says so in its report, and exits 1", async (t) => {
  const plan = [subtask(1, "Intro")];
  const { run } = await setUp(t, { plans: [plan, plan], verdicts: [FAILED, FAILED] });
  const { code, stderr, result, task, out } = await run();
  assert.deepEqual([code, task.status], [1, "failed"]);
  for (const text of [stderr, result.error, result.text, out("report.md")]) assert.match(text, /did not pass in 2 rounds: The intro is too dry/);
});

test("a Specialist that reaches the step limit fails its subtask", async (t) => {
  const { run } = await setUp(t, { plans: [[subtask(1, "Spin")]], work: () => bash("true") }, { maxReplanRounds: 0 });
  const { code, task } = await run("--max-steps", "2");
  assert.deepEqual([code, task.rounds[0].subtasks[0].error], [1, "it reached the step limit"]);
});

test("a bad reply gets one retry with the error", async (t) => {
  const cycle = [subtask(1, "Hen", [], [2]), subtask(2, "Egg", [], [1])];
  const mended = await setUp(t, { plans: [cycle, [subtask(1, "Egg")]], verdicts: [{ ...PASSED, passed: "yes" }, PASSED] });
  assert.equal((await mended.run()).code, 0);
  assert.match(mended.model.asked.planner[1].messages.at(-1).content, /cycle/);
  assert.match(mended.model.asked.evaluator[1].messages.at(-1).content, /passed: must be/);

  const { code, task, stderr } = await (await setUp(t, { plans: ["No.", [subtask(1, "Escape", ["../x"])]] })).run();
  assert.deepEqual([code, task.status, task.rounds], [1, "error", []]);
  assert.match(stderr, /refused twice: the artifact "..\/x".*--resume/);
});

test("no delivered file replaces the user's or another's, or goes through a link", async (t) => {
  const plan = [subtask(1, "One", ["notes.md"]), subtask(2, "Two", ["notes.md"]), subtask(3, "Revise", ["notes.md"], [1]), subtask(4, "Deep", ["docs/a"])];
  const work = { One: writes("notes.md", "one"), Two: writes("notes.md", "two"), Revise: [bash("printf + >> notes.md")], Deep: writes("docs/a", "a") };
  const { world, model } = await setUp(t, { plans: [plan], work });
  world.write("out/report.md", "mine");
  fs.mkdirSync(world.path("elsewhere"));
  fs.symlinkSync("../elsewhere", world.path("out/docs"));
  const { code, stdout, stderr } = await world.foregone(["task", GOAL, "--out", "out", ...model.flags]);
  assert.deepEqual([code, stdout], [0, "The report.\n"]);
  const names = ["report.md", "report-2.md", "notes.md", "notes-2.md", "notes-3.md", "docs-2/a"];
  assert.deepEqual(names.map((name) => world.read(`out/${name}`)), ["mine", "The report.", "one+", "one", "two", "a"]);
  assert.deepEqual(fs.readdirSync(world.path("elsewhere")), []);
  assert.match(stderr, /Round 1: 4 subtasks[^]*✓ 3\. Part 3 +220 tokens[^]*Verdict: passed[^]*report.md was taken[^]*planner +1 model request/);
  assert.ok(!stderr.includes("\x1b"));
});

test("the Evaluator and the Reporter get a bounded part of what is large", async (t) => {
  const work = { Pour: [bash("yes | head -c 3000000 > big; head -c 99 /dev/zero > blob; echo tiny > small"), { text: "z".repeat(500_000) }] };
  const { model, run } = await setUp(t, { plans: [[subtask(1, "Pour", ["big", "blob", "small"])]], work });
  assert.equal((await run()).out("big").length, 3_000_000);
  for (const [body] of [model.asked.evaluator, model.asked.reporter]) {
    const [{ files: [big, blob, small], result }] = JSON.parse(body.messages[1].content).subtasks;
    assert.ok(big.start.length + result.length <= 128 << 10);
    assert.deepEqual([blob.binary, small.content], [true, "tiny\n"]);
  }
});

test("a killed task resumes in one process, and redoes neither finished subtasks nor finished calls", async (t) => {
  let killed = false;
  const work = (instruction, step) => {
    if (step === 0) return bash(`echo once >> ${instruction}`);
    return instruction === "slow" && !killed ? never() : undefined;
  };
  const { world, model } = await setUp(t, { plans: [[subtask(1, "quick", ["quick"]), subtask(2, "slow", ["slow"], [1])]], work });
  const first = world.start(["task", GOAL, ...model.flags]);
  await until(() => model.asked.specialist.length === 4);
  assert.equal((await showTask(world)).status, "running");
  for (const args of [["task", "--resume", "last", ...model.flags], ["tasks", "delete", "last"]]) {
    const second = await world.foregone(args);
    assert.equal(second.code, 1);
    assert.match(second.stderr, /is running/);
  }
  first.child.kill("SIGKILL");
  await first.done;
  killed = true;
  const { id, status, rounds } = await showTask(world);
  assert.deepEqual([status, ...statuses(rounds[0])], ["interrupted", "done", "waiting"]);

  assert.match((await world.foregone(["task", "--resume", id])).stderr, /began with --base-url/);
  const env = { FOREGONE_MODEL: "openai/gpt-5" };
  assert.match((await world.foregone(["task", "--resume", id], { env })).stderr, /began with --base-url/);
  const resume = () => runTask(world, ["--resume", id.slice(0, 5), "--base-url", model.url], { cwd: world.user });
  const { code, out, result } = await resume();
  assert.deepEqual([code, out("quick"), out("slow"), result.model_requests], [0, "once\n", "once\n", 7]);
  assert.deepEqual([model.asked.planner.length, instructions(model)], [1, ["quick", "slow"]]);
  assert.deepEqual((await resume()).result, result);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} interrupts a task, which ends with its result line`, async (t) => {
    const { world, model } = await setUp(t, { plans: [[subtask(1, "Wait"), subtask(2, "Next", [], [1])]], work: () => bash("sleep 600") });
    const run = world.start(["task", GOAL, "--json", ...model.flags]);
    await until(() => run.stdout.includes("subtask_step"));
    run.child.kill(signal);
    await run.done;
    const [ended, result] = jsonLines(run.stdout).slice(-2);
    assert.deepEqual([run.code, ended.status, result.error], [130, "interrupted", "interrupted"]);
  });
}

test("tasks are listed, and deleted with their sessions but not their deliveries", async (t) => {
  const { world, run } = await setUp(t, { plans: [[subtask(1, "Note", ["a"])]], work: { Note: writes("a", "a") } });
  const listed = async (...args) => jsonLines((await world.foregone([...args, "--json"])).stdout);
  const { task, out } = await run();
  assert.match((await world.foregone(["tasks", "list"])).stdout, /\d{4}-\d\d-\d\d \d\d:\d\d +passed/);
  assert.deepEqual((await listed("tasks", "list")).map((line) => assertFits("task-summary", line).status), ["passed"]);
  assert.deepEqual([(await listed("sessions", "list")).length, (await listed("sessions", "list", "--all")).length], [0, 4]);
  assert.match((await world.foregone(["sessions", "show", "last"])).stderr, /no session has run/);
  assert.equal((await world.foregone(["tasks", "delete", task.id])).code, 0);
  assert.deepEqual([await listed("tasks", "list"), await listed("sessions", "list", "--all"), fs.readdirSync(`${world.home}/tasks`)], [[], [], []]);
  assert.equal(out("a"), "a");
});

test("bad usage is exit 2, before any request", async (t) => {
  const { world, model } = await setUp(t, {});
  world.write("file", "");
  const patch = world.write("patch.yml", "- {id: tasks, config: {reporter: nowhere/x}}");
  const cases = [
    [[], /empty/],
    [["x".repeat(70_000)], /64 KiB/],
    [[GOAL, "--out", "file/out"], /not a folder/],
    [[GOAL, "--patch", patch], /unknown model/],
    [["--resume", "nothing"], /no task/],
    [[GOAL, "--resume", "last"], /keeps its goal/],
  ];
  for (const [args, message] of cases) {
    const { code, stderr } = await world.foregone(["task", ...args, ...model.flags]);
    assert.equal(code, 2, stderr);
    assert.match(stderr, message);
  }
  assert.deepEqual([(await runTask(world, [GOAL])).code, model.requests], [2, []]);
});

test("a terminal shows one tree that changes in place, even a tall and wide one", async (t) => {
  let open = false;
  const plan = Array.from({ length: 50 }, (_, at) => ({ ...subtask(at + 1, `Job ${at + 1}`), title: `\x1b[2J${"宽".repeat(40)}` }));
  const work = async (instruction) => void (await until(() => open || instruction !== "Job 45"));
  const { world, model } = await setUp(t, { plans: [plan], work });
  const terminal = new Terminal(t, world, ["task", GOAL, ...model.flags], { columns: 50 });
  await terminal.sees(/▸ 45\.[^]*✓ 50\.[^]*more lines/);
  open = true;
  await terminal.sees(/exit 0/);
  assert.deepEqual([terminal.screen().match(/Task \w+:/g).length, terminal.screen().match(/├─ ✓/g).length], [1, 50]);
  assert.match(terminal.screen(), /└─ passed, score 90\nThe report\./);
});
