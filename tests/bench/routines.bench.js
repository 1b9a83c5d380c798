// What a routine's step costs, with its certificate, and that a long routine's steps cost no more.
import assert from "node:assert/strict";
import { World } from "../support/world.js";
import { median, times } from "./bench.js";

const RUNS = 7;

async function routineTime(bench, step, count) {
  const world = new World(bench, { a: "a", "r.yml": JSON.stringify({ steps: Array(count).fill(step) }) });
  return median(await times(RUNS, async () => assert.equal((await world.foregone(["routines", "run", "r.yml"])).code, 0)));
}

export default async function (bench) {
  for (const [name, step] of Object.entries({ "bash true": { run: "true" }, read: { tool: "read", args: { path: "a" } } })) {
    const one = await routineTime(bench, step, 1);
    const short = await routineTime(bench, step, 64);
    const long = await routineTime(bench, step, 256);
    bench.report(`routine of 1 step, ${name}: the whole process`, one, "ms");
    bench.report(`routine of 256 steps, ${name}: the whole process`, long, "ms");
    bench.report(`routine of 256 steps, ${name}: a step`, (long - one) / 255, "ms");
    bench.report(`routine, ${name}: a step of 256 against a step of 64`, (long - one) / 255 / ((short - one) / 63), "times", { atMost: 1.5 });
  }
}
