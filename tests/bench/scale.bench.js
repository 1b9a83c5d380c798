// Commands, routes and tools on a job of 1,000 and one of 10,000: steps of a session, or stored sessions and facts.
// Each figure is the larger job's, and then its ratio to the smaller one's. The model is scripted.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { startApi } from "../support/api.js";
import { sql } from "../support/audit_home.js";
import { chatModel } from "../support/chat_model.js";
import { calling } from "../support/tools.js";
import { World } from "../support/world.js";
import { measuredRun, median, peakMegabytes, times } from "./bench.js";

const SIZES = [1000, 10_000];
const RUNS = 7;
/** The highest ratio for work that follows the size of the job, and for work that should not. Both allow for noise. */
const LINEAR = 12, CONSTANT = 2;
const ROOMY = ["--context-window", "100000000", "--max-steps", "20000"];
const SUM = "What is 17 * 23?";

/** `figures` maps a name to `{value, unit, growth}`. */
class Job {
  figures = new Map();

  constructor(world) {
    this.world = world;
  }

  add(name, value, unit, growth) {
    this.figures.set(name, { value, unit, growth });
  }

  async time(name, growth, work) {
    this.add(name, median(await times(RUNS, work)), "ms", growth);
  }

  /** Times a command. `args` may be a function of the run's number. */
  command(name, growth, args) {
    return this.time(name, growth, async (run) => {
      const { code, stderr } = await this.world.foregone(typeof args === "function" ? args(run) : args);
      assert.equal(code, 0, stderr);
    });
  }

  /** Time and memory of a command that runs once. */
  async once(name, args) {
    const { milliseconds, megabytes } = await measuredRun(this.world, args);
    this.add(name, milliseconds, "ms", LINEAR);
    this.add(`${name}, peak memory`, megabytes, "MB", LINEAR);
  }
}

/** Reads a session's events up to its present state. */
async function catchUp({ origin, token }, id) {
  const [reply] = await once(http.get(`${origin}/api/sessions/${id}/events`, { headers: { authorization: `Bearer ${token}` } }), "response");
  let newest = "";
  for await (const piece of reply) if ((newest = newest.slice(-20) + piece).includes('"type":"state"')) return;
  assert.fail(`the events ended with ${newest}`);
}

async function longSession(bench, steps) {
  const job = new Job(new World(bench, { a: "A line of a small file.\n".repeat(20) }));
  await job.once("run", ["run", ...calling(job.world, Array(steps).fill(["read", { path: "a" }])), ...ROOMY, "Read."]);
  const id = sql(job.world, "SELECT id FROM sessions");
  const model = await chatModel(bench, () => ({ text: "Done." }));
  await job.once("resume with a model request", ["run", "--resume", id, ...model.flags, ...ROOMY, "Go on."]);
  await job.command("resume with none", LINEAR, ["run", "--resume", id, ...model.flags, SUM]);
  await job.command("sessions show", LINEAR, ["sessions", "show", id]);
  await job.command("sessions list", CONSTANT, ["sessions", "list"]);
  await job.command("a new run", CONSTANT, ["run", SUM]);
  const api = await startApi(job.world);
  await job.time("GET its events", LINEAR, () => catchUp(api, id));
  job.add("the server's peak memory", peakMegabytes(api.running.child.pid), "MB", LINEAR);
  await api.stop();
  job.add("sessions delete", (await measuredRun(job.world, ["sessions", "delete", id])).milliseconds, "ms", LINEAR);
  return job.figures;
}

/** One real session and fact, and copies of them that are newer and belong to other workspaces. */
async function fillHome(world, count) {
  await world.turn([...calling(world, [["remember", { text: "The build uses ninja." }]]), "Note it."]);
  const copies = `WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n+1 FROM copies WHERE n < ${count})`;
  sql(world, `BEGIN;
    ${copies} INSERT INTO sessions(key, id, workspace, title, created, updated)
      SELECT n, printf('%012d', n), '/project/'||(n%50), title, created, updated FROM copies, sessions;
    ${copies} INSERT INTO entries SELECT n, position, at, body FROM copies CROSS JOIN entries;
    ${copies} INSERT INTO reuse_requests SELECT printf('%012d', n), 2, 2, 1 FROM copies;
    ${copies} INSERT INTO facts SELECT n, '/project/'||(n%50), 'Module '||n||' has its own build.', created FROM copies, facts;
    INSERT INTO fact_index(rowid, terms) SELECT id, text FROM facts WHERE id > 1;
    COMMIT;`);
}

async function fullHome(bench, count) {
  const job = new Job(new World(bench));
  await fillHome(job.world, count);
  const stored = (number) => String(number + 2).padStart(12, "0");
  await job.command("sessions show last", LINEAR, ["sessions", "show", "last"]);
  await job.command("run --resume last", CONSTANT, ["run", "--resume", "last", SUM]);
  await job.command("a new run", CONSTANT, ["run", SUM]);
  await job.command("a run with recall", LINEAR, ["run", ...calling(job.world, [["recall", { query: "build" }]]), "Recall."]);
  for (const words of ["sessions list", "status", "config"]) await job.command(words, CONSTANT, words.split(" "));
  for (const words of ["sessions list --json", "memory list"]) await job.command(words, LINEAR, words.split(" "));
  await job.command("sessions delete", CONSTANT, (run) => ["sessions", "delete", stored(run)]);
  await job.command("memory forget", LINEAR, (run) => ["memory", "forget", String(run + 2)]);
  const api = await startApi(job.world);
  for (const route of ["/api/sessions", "/api/memory", "/plugins/harnessmm/status"]) {
    await job.time(`GET ${route}`, LINEAR, () => api.request(route).then(({ status }) => assert.equal(status, 200)));
  }
  await api.stop();
  return job.figures;
}

export default async function (bench) {
  for (const [what, measure] of Object.entries({ steps: longSession, sessions: fullHome })) {
    const [small, large] = [await measure(bench, SIZES[0]), await measure(bench, SIZES[1])];
    for (const [name, { value, unit, growth }] of large) {
      bench.report(`10,000 ${what}: ${name}`, value, unit);
      bench.report(`  ${name}, against 1,000 ${what}`, value / small.get(name).value, "times", { atMost: growth });
    }
  }
}
