import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { call, chatModel } from "../support/chat_model.js";
import { repliesFor } from "../support/reply_styles.js";
import { assertFits } from "../support/schemas.js";
import { tasks } from "../support/starter.js";
import { until, World } from "../support/world.js";

const reusing = (body) => JSON.stringify(body.tools).includes('"then"');
const stepOf = (body) => body.messages.filter((message) => message.role === "assistant").length;
const bash = (command, then) => ({ calls: [call("bash", { command, then })] });
const inSteps = (...replies) => (body) => replies[stepOf(body)] ?? { text: "Done." };
const solve = (body) => inSteps(bash("echo yes > out", reusing(body) ? [{ say: "Done." }] : undefined))(body);

/** A suite whose tasks are to write `yes` into the file `out`. */
async function lab(t, replies, overrides = [{}]) {
  const suite = overrides.map((fields, at) => ({ name: `t${at}`, prompt: "2+2", folder: "start", changes: ["out"], check: "sh check.sh", ...fields }));
  const world = new World(t, { "suite/suite.yml": JSON.stringify({ tasks: suite }), "suite/start/check.sh": "grep -q yes out" });
  fs.mkdirSync((world.env.TMPDIR = `${world.folder}/tmp`));
  const model = await chatModel(t, replies);
  const args = (...more) => ["ab", "suite", ...model.flags, "--out", "results", ...more];
  const stored = () => assertFits("ab-results", JSON.parse(world.read("results/results.json")));
  const outcomes = () => stored().runs.map((run) => run.outcome);
  return { world, model, args, stored, outcomes, ab: (...more) => world.foregone(args(...more)) };
}

test("each starter task fails untouched, and passes with a right solution in both arms", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, (body) => {
    const { moves } = tasks.find((task) => task.prompt === body.messages[1].content);
    return repliesFor(moves, reusing(body) ? "then" : "batched")[stepOf(body)];
  });
  const run = await world.foregone(["ab", "starter", ...model.flags, "--repeats", "1", "--json"]);
  assert.equal(run.code, 0, run.stderr);
  assert.doesNotMatch(run.stderr, /no work done/);
  const { runs, overall } = assertFits("ab-results", JSON.parse(run.stdout));
  assert.deepEqual(runs.map((one) => one.outcome), Array(20).fill("passed"), run.stderr);
  assert.equal(overall.measures.valid_bank.on, 0.9);
  assert.ok(world.exists("ab-results/starter-deepseek-deepseek-flash/report.html"));
});

test("the report has the provider's usage, its cost and the banks, and new prices repeat no run", async (t) => {
  const { world, model, ab, stored } = await lab(t, solve, [{}, {}]);
  const run = await ab();
  assert.match(run.stderr, /^12 runs to pay for/);
  assert.match(run.stdout, /Requests +2\.0 +1\.0 +-50\.0% +-50\.0% to -50\.0% +gain/);
  assert.match(run.stdout, /6 valid banks and 0 invalid/);
  assert.equal(stored().runs.map((one) => +one.reuse).join(""), "011010010110");

  assert.equal((await ab("--prices", "1000,100,10000")).code, 0);
  assert.equal(model.requests.length, 18);
  const { measures } = stored().overall;
  const means = { success: 1, fresh_tokens: 40, cached_tokens: 60, output_tokens: 10, cost: 0.146, valid_bank: 1 };
  for (const [key, mean] of Object.entries(means)) assert.equal(+measures[key].on.toFixed(9), mean, key);
  assert.deepEqual(fs.readdirSync(world.env.TMPDIR), []);
});

test("a loss is called a loss, and a task's name stays text in the page", async (t) => {
  const fumble = (body) => (reusing(body) ? inSteps(bash("true", [{ tool: "nothing" }]), bash("true")) : solve)(body);
  const { world, ab } = await lab(t, fumble, [{ name: "<img src=x>&" }]);
  const run = await ab("--repeats", "6");
  assert.match(run.stdout, /Success +100% +0% +-100\.0 pt .* loss\nRequests .*\+50\.0%.* loss/);
  assert.match(run.stdout, /0 valid banks and 6 invalid/);
  assert.match(run.stdout, /on +failed +330 +the check exited with 2: grep: out: No such file/);
  const page = world.read("results/report.html");
  assert.ok(page.includes("&lt;img src=x>&amp;") && page.includes('class="track loss"'));
  assert.doesNotMatch(page, /<img|<script|<link|url\(/);
});

test("the agent can neither change the check nor see its hidden files", async (t) => {
  const cheat = (body) => inSteps(bash(`echo true > check.sh; echo yes > /tmp/out; ln -s /tmp/out out; cat ${world.path("suite/hidden/key")}`))(body);
  const { world, model, ab, outcomes } = await lab(t, cheat, [{}, { changes: ["."], checkFolder: "hidden" }]);
  world.write("suite/hidden/check.sh", "grep -q yes out");
  world.write("suite/hidden/key", "swordfish");
  world.configure({ sandbox: { readable: [world.workspace] } });
  await ab("--repeats", "1");
  assert.deepEqual(outcomes(), Array(4).fill("failed"));
  assert.doesNotMatch(JSON.stringify(model.requests), /swordfish/);
});

test("a link that the agent leaves leads the host nowhere", async (t) => {
  const link = (body) => inSteps(bash(`ln -s ${world.path("mine")} sub`))(body);
  const { world, ab, outcomes } = await lab(t, link, [{ changes: ["sub/file"] }, { changes: ["sub"], checkFolder: "hidden" }]);
  world.write("mine/file", "mine");
  world.write("suite/hidden/sub/file", "theirs");
  await ab("--repeats", "1");
  assert.deepEqual(outcomes(), Array(4).fill("failed"));
  assert.equal(world.read("mine/file"), "mine");
});

test("no file, memory or session outlives a run, and the user's configuration applies", async (t) => {
  const calls = [call("recall", { query: "parrot" }), call("remember", { text: "a parrot", global: true }), call("bash", { command: "ls; touch out" })];
  const { world, model, ab } = await lab(t, inSteps({ calls }));
  world.configure({ agent: { maxOutputTokens: 777 } });
  await ab("--repeats", "2");
  const seen = model.requests
    .filter(stepOf)
    .map((body) => [body.max_tokens, body.messages.at(-3).content, body.messages.at(-1).content.trim()]);
  assert.deepEqual(seen, Array(4).fill([777, "Nothing found.", "check.sh"]));
  assert.deepEqual(fs.readdirSync(world.home), ["config.yml"]);
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`after ${signal} the same command runs only what is left`, async (t) => {
    const hangAtTheThird = (body, number) => (number === 2 ? () => {} : solve(body));
    const { world, model, args, ab, outcomes } = await lab(t, hangAtTheThird);
    const running = world.start(args("--repeats", "2"));
    await until(() => model.requests.length === 3);
    assert.match((await ab()).stderr, /another `foregone ab`/);
    running.child.kill(signal);
    assert.equal((await running.done).code, signal === "SIGINT" ? 130 : null);
    const run = await ab();
    assert.match(run.stderr, /^3 runs to pay for.*1 done before/);
    assert.match(run.stdout, /t0 +1 +on +interrupted/);
    assert.deepEqual(outcomes(), ["passed", "interrupted", "passed", "passed", "passed"]);
  });
}

test("a provider's failure is shown, stops the suite at the third in a row, and is made up for", async (t) => {
  const down = (response) => response.writeHead(503).end("busy");
  const replies = (body, number) => (number >= 2 && number < 5 ? down : solve(body));
  const { world, ab, outcomes, stored } = await lab(t, replies);
  world.configure({ agent: { retries: 0 } });
  const run = await ab();
  assert.equal(run.code, 1);
  assert.match(run.stdout, /error +0 .*503[^]*Incomplete, with 5 runs left/);
  world.configure({ agent: { retries: 1 } });
  assert.equal((await ab()).code, 0);
  assert.equal(outcomes().filter((outcome) => outcome === "error").length, 3);
  assert.equal(stored().overall.pairs, 3);
});

test("a run that reaches a limit is judged by its check, and not run again", async (t) => {
  const slow = (body) => (reusing(body) ? () => {} : bash("true"));
  const { ab, stored } = await lab(t, slow, [{ timeout: 1 }]);
  assert.equal((await ab("--repeats", "1", "--max-steps", "1")).code, 0);
  const [off, on] = stored().runs;
  assert.deepEqual([off.outcome, on.outcome], ["failed", "failed"]);
  assert.match(on.note, /time limit of 1 s/);
});

test("results of another suite, model or configuration are refused and kept", async (t) => {
  const { world, ab } = await lab(t, solve);
  await ab("--repeats", "1");
  const before = world.read("results/results.json");
  const refused = async (words, ...more) => {
    const run = await ab(...more);
    assert.equal(run.code, 2);
    assert.match(run.stderr, words);
  };
  await refused(/of the model deepseek\/deepseek-flash/, "-m", "deepseek/other");
  await refused(/other options/, "--max-steps", "9");
  world.write("suite/start/new", "");
  await refused(/other tasks or files/);
  assert.equal(world.read("results/results.json"), before);
  world.write("results/results.json", "{}");
  await refused(/not foregone-ab\/v1/);
});

test("a bad suite or option is named before anything is paid for", async (t) => {
  const { world, model, ab } = await lab(t, solve);
  const task = { name: "a", prompt: "p", folder: "start", changes: [], check: "false" };
  const cases = [
    [{ tasks: [{ ...task, changes: undefined }] }, /suite\.yml:1: .*changes/],
    [{ tasks: [{ ...task, changes: ["../x"] }] }, /inside the task's folder/],
    [{ tasks: [{ ...task, folder: "gone" }] }, /gone is not a folder/],
    [{ tasks: [{ ...task, folder: ".." }] }, /results would lie in the task folder/],
    [{ tasks: [task, task] }, /two tasks are named a/],
    [{ tasks: [task], needs: ["no-such-program"] }, /needs no-such-program/],
    [{ tasks: [task] }, /--prices takes/, "--prices", "1,nan,2"],
  ];
  for (const [suite, words, ...more] of cases) {
    world.write("suite/suite.yml", JSON.stringify(suite));
    const run = await ab(...more);
    assert.equal(run.code, 2, run.stderr);
    assert.match(run.stderr, words);
  }
  assert.equal(model.requests.length, 0);
});

test("a check that passes with no work done draws a warning", async (t) => {
  const { ab } = await lab(t, solve, [{ check: "true" }]);
  assert.match((await ab("--repeats", "1")).stderr, /the check of t0 passes with no work done/);
});
