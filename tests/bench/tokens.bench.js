// Tokens and cost over the starter suite, with the same actions scripted for each host. See docs/savings.md.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { chatModel } from "../support/chat_model.js";
import { repliesFor } from "../support/reply_styles.js";
import { suiteFolder, tasks } from "../support/starter.js";
import { root, World } from "../support/world.js";
import { available, havePeers } from "./peers.js";
import { countSession } from "./token_count.js";

const ARMS = {
  dsh: { host: "dsh", style: "stepwise" },
  pi: { host: "pi", style: "stepwise" },
  "reuse off": { host: "foregone", style: "stepwise", reuse: { enabled: false } },
  "reuse off, batched": { host: "foregone", style: "batched", reuse: { enabled: false } },
  "tag banks": { host: "foregone", style: "tag", reuse: { authoring: "tag" } },
  then: { host: "foregone", style: "then" },
  "reuse on, never plans": { host: "foregone", style: "stepwise" },
};

/** Starts a host so that the commands of every host find the same Node.js, whose output is counted. */
function start(name, world, url, prompt) {
  const { argv, env } = available[name].launch(world, url, prompt);
  if (name !== "foregone") argv.unshift(path.join(process.env.FOREGONE_PEERS, "node/bin/node"));
  return spawn(argv[0], argv.slice(1), { cwd: world.workspace, env: { ...world.env, ...env, PATH: world.env.PATH }, stdio: "ignore" });
}

/** The request with one value for the scratch folder's name and one for test timings, which differ from run to run. */
function steady(request, world) {
  const text = JSON.stringify(request).replaceAll(world.folder, "/tmp/scratch");
  return JSON.parse(text.replace(/(?<=duration_ms:? )[\d.]+|(?<=\()[\d.]+(?=ms\))/g, "12.345678"));
}

/** Runs one task on the real host, and counts its traffic. It throws unless the task gets done. */
async function measure(bench, arm, task, replies = repliesFor(task.moves, arm.style, arm.host)) {
  const world = new World(bench);
  const layOver = (folder) => fs.cpSync(path.join(suiteFolder, folder), world.workspace, { recursive: true });
  layOver(task.folder);
  if (arm.reuse) world.configure({ "harnessmm-guarded-reuse": arm.reuse });
  const left = [...replies];
  const exchanges = [];
  const model = await chatModel(bench, (request) => {
    // A request with no tools, such as one for a session's title, is paid for but is not a step.
    const reply = request.tools ? left.shift() : { text: task.name };
    exchanges.push({ request: steady(request, world), reply });
    return reply;
  });
  const [code] = await once(start(arm.host, world, model.url, task.prompt), "exit");
  assert.deepEqual({ code, left }, { code: 0, left: [] }, `${task.name} on ${arm.host} left its script`);
  if (task.checkFolder) layOver(task.checkFolder);
  execFileSync("bash", ["-c", task.check], { cwd: world.workspace, env: { ...world.env, ANSWER: replies.at(-1).text ?? "" } });
  await bench.close();
  return countSession(exchanges);
}

async function measureSuite(bench) {
  const totals = {};
  const byTask = Object.fromEntries(tasks.map((task) => [task.name, {}]));
  for (const [name, arm] of Object.entries(ARMS).filter(([, { host }]) => host in available)) {
    const runs = [];
    for (const task of tasks) {
      runs.push(await measure(bench, arm, task));
      byTask[task.name][name] = runs.at(-1).tokens;
    }
    const sum = (key) => runs.reduce((total, run) => total + run[key], 0);
    totals[name] = Object.fromEntries(["requests", "tokens", "output", "cold", "warm"].map((key) => [key, Math.round(sum(key))]));
  }
  console.log("Raw tokens of each task:");
  console.table(byTask);
  console.log("The suite; cost in millionths of a dollar, from a cold and a warm cache:");
  console.table(totals);
  return totals;
}

/** What `then` saves on an edit and a test, after which the model answers for itself, behind `context`. */
async function singleSuccessor(bench, context) {
  const repair = tasks.find((task) => task.name === "repair");
  const task = { ...repair, prompt: context + repair.prompt };
  const [edit, test, answer] = repair.moves.at(-1).chain;
  const moves = [{ chain: [edit, test] }, { chain: [answer] }];
  const off = await measure(bench, ARMS["reuse off"], { ...task, moves });
  const on = await measure(bench, ARMS.then, { ...task, moves });
  return { context: off.first, tokens: off.tokens - on.tokens, cold: off.cold - on.cold, warm: off.warm - on.warm };
}

async function reportBreakEven(bench) {
  const least = await singleSuccessor(bench, "");
  const large = await singleSuccessor(bench, fs.readFileSync(path.join(root, "LICENSE"), "utf8").repeat(5));
  // The saving is linear in the context: one request fewer reads it from the cache.
  const slope = (key) => (large[key] - least[key]) / (large.context - least.context);
  const breakEven = (key) => Math.max(0, least.context - least[key] / slope(key));
  bench.report(`one successor: raw tokens saved at the least context, ${least.context}`, least.tokens, "tokens", { atLeast: 1 });
  bench.report("one successor: break-even context, cold cache", breakEven("cold"), "tokens", { atMost: 10_000 });
  bench.report("one successor: break-even context, warm cache", breakEven("warm"), "tokens", { atMost: 10_000 });
}

export default async function (bench) {
  console.log("The model is scripted: this is the gain when a model plans, not how often one does.");
  if (!havePeers) console.log("FOREGONE_PEERS is not set, so dsh and pi are left out.");
  const { then, dsh, pi, "reuse on, never plans": unplanned } = await measureSuite(bench);
  await reportBreakEven(bench);
  if (!havePeers) return;
  bench.report("then: fewer raw tokens than dsh", 100 * (1 - then.tokens / dsh.tokens), "%", { atLeast: 90 });
  bench.report("raw tokens, pi / then", pi.tokens / then.tokens, "x", { atLeast: 3 });
  bench.report("raw tokens, never plans / pi", unplanned.tokens / pi.tokens, "x", { atMost: 1 });
}
