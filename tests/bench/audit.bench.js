// `status` and `audit verify` on a short and a very long history, and the cost of keeping the record.
import assert from "node:assert/strict";
import { fillAuditLog } from "../support/audit_home.js";
import { World } from "../support/world.js";
import { measuredRun, median, times } from "./bench.js";

const RUNS = 40;

async function medianRun(world, args) {
  return median(await times(RUNS, async () => assert.equal((await world.foregone(args)).code, 0)));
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

export default async function (bench) {
  await substitutedStep(bench);
  const costs = [];
  for (const count of [1000, 1_000_000]) {
    const world = new World(bench);
    const session = await fillAuditLog(world, count);
    const events = `${count.toLocaleString("en")} events`;
    const start = await medianRun(world, ["--version"]);
    const whole = await medianRun(world, ["status"]);
    costs.push(whole);
    bench.report(`status, ${events}: the whole process`, whole, "ms");
    bench.report(`status, ${events}: beyond starting the process`, whole - start, "ms", { atMost: 5 });
    bench.report(`status of one session, ${events}: beyond starting`, (await medianRun(world, ["status", "--session", session])) - start, "ms", { atMost: 5 });
    const verified = await measuredRun(world, ["audit", "verify", "--json"]);
    assert.equal(JSON.parse(verified.stdout).lines, count);
    bench.report(`audit verify, ${events}`, verified.milliseconds / 1000, "s");
    bench.report(`audit verify, ${events}: peak memory`, verified.megabytes, "MB", { atMost: 30 });
  }
  bench.report("status, 1,000,000 events against 1,000", costs[1] / costs[0], "times", { atMost: 1.2 });
}
