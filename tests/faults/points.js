// Runs a scenario again and again, each time with a fault at another call of the host (see shim.cpp).
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { World, binary } from "../support/world.js";
import { CUTS, dropUnsynced, newDisk } from "./power_cut.js";

const SEED = process.env.FAULT_SEED ?? "1";
const LANES = 2;
const traces = new Map();
const shim = path.join(path.dirname(binary), "fault_shim.so");

/** The variables that give a run this fault at that call. */
export const faultAt = (fault, number) => ({ LD_PRELOAD: shim, FAULT: fault, FAULT_AT: number });

/** Gives `use` a new world with a temp folder of its own, and something like a test's context that ends with it. */
async function inWorld(use) {
  const cleanUps = [];
  const scope = { after: (cleanUp) => cleanUps.push(cleanUp) };
  const world = new World(scope);
  fs.mkdirSync((world.env.TMPDIR = path.join(world.folder, "tmp")));
  try {
    return await use(world, scope);
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

async function runWithFault(world, scope, args, { fault, number }) {
  if (!CUTS[fault]) return world.foregone(args, { env: faultAt(fault, number) });
  const disk = newDisk(world, scope);
  const run = await world.foregone(args, { env: { ...faultAt("kill", number), FAULT_DISK: disk } });
  dropUnsynced(world, disk, CUTS[fault]);
  return { ...run, powerCut: true };
}

/** The calls of an undisturbed run, such as "sync /home/foregone.db-wal". */
export const traceOf = (scenario) =>
  inWorld(async (world, scope) => {
    const { args, recover, assertTypical } = await scenario(world, scope);
    const file = path.join(world.folder, "trace");
    const run = await world.foregone(args, { env: { LD_PRELOAD: shim, FAULT_TRACE: file } });
    assert.equal(run.code, 0, run.stderr);
    await assertTypical?.(run);
    await recover(run);
    return fs.readFileSync(file, "utf8").trimEnd().split("\n");
  });

/**
 * The points that suit `faults`, in a seeded order. Those near a call that matches `focus` come first. Next come the
 * first calls of their kind in a row: the rest mostly stand between two pages of one commit.
 */
function pointsIn(trace, faults, focus) {
  const suits = {
    tear: (call) => call.startsWith("write /"),
    full: (call) => /^(write|mkdir) \//.test(call),
    fail: (call) => !/ (output|socket)$/.test(call),
  };
  const rank = (at, fault) => {
    const isEdge = trace[at] !== trace[at - 1];
    const isNear = focus && trace.slice(Math.max(at - 4, 0), at + 2).some((call) => focus.test(call));
    return `${isNear && isEdge ? 0 : isEdge ? 1 : 2}${createHash("sha256").update(`${SEED} ${at} ${fault}`).digest("hex")}`;
  };
  const pointsOf = (fault) => trace.map((call, at) => ({ fault, call, number: at + 1, rank: rank(at, fault) }));
  const points = faults.flatMap(pointsOf);
  return points.filter(({ fault, call }) => suits[fault]?.(call) ?? true).sort((a, b) => a.rank.localeCompare(b.rank));
}

/** A fault that the host can get over leaves exit code 0. Any other must be told in its last line. */
function assertClearEnd({ code, signal, stderr }) {
  assert.ok(code === 0 || code === 1, `it ended with ${signal ?? code}: ${stderr}`);
  if (code === 1) assert.match(stderr, /^foregone: .*cannot .*(disk|No space left|Input\/output error).*\n$/m);
}

/**
 * Tries `count` points, and reports how many there were. `scenario(world, scope)` sets a world up, and gives the
 * `args` to run and `recover(run)`, which takes up what is left and checks it. It may give `assertTypical(run)`,
 * to show that an undisturbed run does what the scenario is about.
 */
export async function tryPoints(t, scenario, { faults, count, focus }) {
  if (!traces.has(scenario)) traces.set(scenario, await traceOf(scenario));
  const points = pointsIn(traces.get(scenario), faults, focus);
  const total = points.length;
  let started = 0;
  const attempt = ({ fault, number }) =>
    inWorld(async (world, scope) => {
      const { args, recover } = await scenario(world, scope);
      const run = await runWithFault(world, scope, args, { fault, number });
      if (fault === "full" || fault === "fail") assertClearEnd(run);
      // Side-by-side work makes a few calls more or fewer, so a late point may not be reached.
      else if (run.signal !== "SIGKILL") started--;
      await recover(run);
    });
  const lane = async () => {
    while (started < count && points.length > 0) {
      started++;
      const point = points.shift();
      await attempt(point).catch((cause) => {
        points.length = 0;
        throw new Error(`${point.fault} at call ${point.number} (${point.call}), seed ${SEED}`, { cause });
      });
    }
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  assert.equal(started, count, "the scenario has too few points");
  t.diagnostic(`${count} of ${total} points`);
}
