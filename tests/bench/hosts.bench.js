// Start, step, memory and request size beside the peers, against a model that asks for `true` again and again.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { chunk, sse } from "../support/chat_model.js";
import { World } from "../support/world.js";
import { median, peakMegabytes } from "./bench.js";
import { chart } from "./chart.js";
import { available, havePeers } from "./peers.js";

const ROUNDS = 7;
const BUSY_ROUNDS = 3;
const PAIRED_ROUNDS = 21;
const STEPS = 200;

function chatReply(call, number) {
  if (!call) return chunk({ content: "Done." }, "stop") + sse("[DONE]");
  const fragment = { index: 0, id: `call_${number}`, type: "function", function: { name: call.tool, arguments: JSON.stringify(call.args) } };
  return chunk({ role: "assistant", tool_calls: [fragment] }) + chunk({}, "tool_calls") + sse("[DONE]");
}

function responsesReply(call, number) {
  const item = call
    ? { type: "function_call", call_id: `call_${number}`, name: call.tool, arguments: JSON.stringify(call.args) }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  const response = { id: `response_${number}` };
  return [{ type: "response.created", response }, { type: "response.output_item.done", item }, { type: "response.completed", response }]
    .map((event) => `event: ${event.type}\n${sse(event)}`)
    .join("");
}

/** The peak memory of a process and all below it. Pages that they share count once for each. */
function treeMegabytes(pid) {
  try {
    const children = fs.readdirSync(`/proc/${pid}/task`).flatMap((task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").split(" ").filter(Boolean));
    return children.reduce((sum, child) => sum + treeMegabytes(child), peakMegabytes(pid));
  } catch {
    return 0; // It ended while it was being read.
  }
}

/** Runs a host for `steps` calls. The server parses nothing after the first request, so as not to be measured. */
async function measure(host, world, steps) {
  const figures = { gaps: [] };
  let waitingSince;
  let number = 0;
  const mark = randomUUID();
  const server = http.createServer({ noDelay: true }, async (request, response) => {
    const parts = [];
    for await (const part of request) parts.push(part);
    const gap = performance.now() - waitingSince;
    // A request with no tools, such as one for a session's title, is not a step.
    const isStep = Buffer.concat(parts).includes('"tools"');
    if (isStep && number === 0) Object.assign(figures, { start: gap, body: Buffer.concat(parts).toString() });
    if (isStep && number > 0) figures.gaps.push(gap);
    if (isStep && number === steps) {
      Object.assign(figures, { own: peakMegabytes(child.pid), tree: treeMegabytes(child.pid) });
    }
    // The first call shows that commands really run: a refused one would make a quick step.
    const call = isStep && number++ < steps ? host.shell(number === 1 ? `touch ${mark}` : "true") : undefined;
    const reply = request.url.endsWith("/responses") ? responsesReply : chatReply;
    if (isStep) waitingSince = performance.now();
    response.writeHead(200, { "content-type": "text/event-stream" }).end(reply(call, number));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { argv, env } = host.launch(world, `http://127.0.0.1:${server.address().port}/v1`, "Keep running true.");
  if (steps > STEPS) argv.push("--max-steps", String(steps + 1), "--context-window", "10000000");
  waitingSince = performance.now();
  const child = spawn(argv[0], argv.slice(1), { cwd: world.workspace, env: { ...world.env, NO_PROXY: "127.0.0.1", ...env }, stdio: "ignore" });
  const [code] = await once(child, "exit");
  server.closeAllConnections();
  server.close();
  if (code !== 0 || figures.gaps.length !== steps) throw new Error(`${argv[0]} ended with ${code} after ${figures.gaps.length} of ${steps} steps`);
  if (steps > 0 && !world.exists(mark)) throw new Error(`${argv[0]} did not run its commands`);
  return figures;
}

/** Milliseconds for a bare `bash -c true`, started from a shell, which adds less than Node.js would. */
async function bareBash() {
  const start = performance.now();
  await once(spawn("dash", ["-c", `for i in $(seq ${STEPS}); do bash -c true; done`], { stdio: "ignore", env: { PATH: process.env.PATH } }), "exit");
  return (performance.now() - start) / STEPS;
}

/** The machine's speed drifts within seconds, so each run of steps is held against the bare commands just before it. */
async function stepBesideBareBash(bench) {
  const world = new World(bench);
  const bare = [], beyond = [];
  for (let round = 0; round < PAIRED_ROUNDS; round++) {
    bare.push(await bareBash());
    beyond.push(median((await measure(available.foregone, world, STEPS)).gaps) - bare.at(-1));
  }
  bench.report("a bare `bash -c true`", median(bare), "ms");
  bench.report("a step beyond a bare `bash -c true`", median(beyond), "ms", { atMost: 1 });
  bench.report("the same, in the best round", Math.min(...beyond), "ms");
  bench.report("the same, in the worst round", Math.max(...beyond), "ms");
}

export default async function (bench) {
  if (!havePeers) console.log("FOREGONE_PEERS is not set, so there are no peers to compare with.");
  const all = Object.entries(available)
    .map(([name, host]) => ({ name, host, world: new World(bench), idle: [], busy: [] }));
  for (const { host, world } of all) await measure(host, world, 0);
  const newHome = [];
  for (let round = 0; round < ROUNDS; round++) {
    newHome.push((await measure(available.foregone, new World(bench), 0)).start);
    for (const { host, world, idle, busy } of all) {
      idle.push(await measure(host, world, 0));
      if (round < BUSY_ROUNDS) busy.push(await measure(host, world, STEPS));
    }
  }

  const of = {};
  for (const { name, idle, busy } of all) {
    const { body } = idle[0];
    of[name] = {
      start: median(idle.map((run) => run.start)),
      step: median(busy.flatMap((run) => run.gaps)),
      memory: median(idle.map((run) => run.tree)),
      bytes: Buffer.byteLength(body),
      tokens: encode(body).length,
    };
    bench.report(`${name}: start to first request`, of[name].start, "ms");
    bench.report(`${name}: reply to next request, over ${STEPS} steps`, of[name].step, "ms");
    bench.report(`${name}: peak memory, no steps`, of[name].memory, "MB");
    bench.report(`${name}: peak memory after ${STEPS} steps, its own process`, median(busy.map((run) => run.own)), "MB");
    bench.report(`${name}: peak memory after ${STEPS} steps, with helper processes`, median(busy.map((run) => run.tree)), "MB");
    bench.report(`${name}: first request`, of[name].bytes, "bytes", name === "foregone" ? { atMost: 5000 } : {});
    bench.report(`${name}: first request`, of[name].tokens, "tokens");
  }

  const { foregone, pi, codex } = of;
  bench.report("start to first request in a new home", median(newHome), "ms");
  await stepBesideBareBash(bench);
  const { gaps } = await measure(available.foregone, new World(bench), 2000);
  bench.report("step 2,000 against step 2, with the larger request", median(gaps.slice(-100)) / median(gaps.slice(1, 101)), "x");
  if (!havePeers) return;
  if (process.env.FOREGONE_CHART) fs.writeFileSync(process.env.FOREGONE_CHART, chart(of));
  bench.report("start, codex / foregone", codex.start / foregone.start, "x", { atLeast: 6 });
  bench.report("step, pi / foregone", pi.step / foregone.step, "x", { atLeast: 2 });
  bench.report("memory, codex / foregone", codex.memory / foregone.memory, "x", { atLeast: 8 });
  bench.report("first request in bytes, foregone / pi", foregone.bytes / pi.bytes, "x", { atMost: 0.9 });
  bench.report("first request in tokens, foregone / pi", foregone.tokens / pi.tokens, "x", { atMost: 0.9 });
}
