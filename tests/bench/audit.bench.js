// `status` and `audit verify` on a short and a very long history, and the cost of keeping the record.
import assert from "node:assert/strict";
import { fillAuditLog } from "../support/audit_home.js";
import { World } from "../support/world.js";
import { measuredRun, median, times } from "./bench.js";

const RUNS = 40;

async function medianRun(world, args, runs = RUNS) {
  return median(await times(runs, async () => assert.equal((await world.foregone(args)).code, 0)));
}

/** What a substituted step costs in all, with its durable log, certificate and audit lines. */
async function substitutedStep(bench) {
  const world = new World(bench);
  const turnOf = async (actions) => {
    const then = Array.from({ length: actions }, () => ({ tool: "harnessmm_status" }));
    const script = world.script([{ calls: [{ tool: "harnessmm_receipts", args: { then } }] }, { text: "Done." }]);
    return medianRun(world, ["run", ...script, "Report."]);
  };
  bench.report("a substituted step", ((await turnOf(8)) - (await turnOf(1))) / 7, "ms");
}

async function history(bench, count) {
  const world = new World(bench);
  const session = await fillAuditLog(world, count);
  const commands = { start: ["--version"], all: ["status"], one: ["status", "--session", session] };
  return { world, count, commands, taken: { start: [], all: [], one: [] } };
}

export default async function (bench) {
  await substitutedStep(bench);
  const [short, long] = [await history(bench, 1000), await history(bench, 1_000_000)];
  // The two take turns, so that other load on the machine falls on both alike.
  for (let round = 0; round < RUNS; round++) {
    for (const { world, commands, taken } of [short, long]) {
      for (const name in commands) taken[name].push(await medianRun(world, commands[name], 1));
    }
  }
  for (const { world, count, taken } of [short, long]) {
    const events = `${count.toLocaleString("en")} events`;
    const start = median(taken.start);
    bench.report(`status, ${events}: the whole process`, median(taken.all), "ms");
    bench.report(`status, ${events}: beyond starting the process`, median(taken.all) - start, "ms", { atMost: 5 });
    bench.report(`status of one session, ${events}: beyond starting`, median(taken.one) - start, "ms", { atMost: 5 });
    const verified = await measuredRun(world, ["audit", "verify", "--json"]);
    assert.equal(JSON.parse(verified.stdout).lines, count);
    bench.report(`audit verify, ${events}`, verified.milliseconds / 1000, "s");
    bench.report(`audit verify, ${events}: peak memory`, verified.megabytes, "MB", { atMost: 30 });
  }
  bench.report("status, 1,000,000 events against 1,000", median(long.taken.all) / median(short.taken.all), "times", { atMost: 1.2 });
}
