// A fault at one call after another. `./dev test` takes a sample of the points, and `./dev faults` all.
import { test } from "node:test";
import { tryPoints } from "./points.js";
import { CUTS } from "./power_cut.js";
import * as scenarios from "./scenarios.js";

const share = (count) => (process.env.FAULTS === "all" ? count : Math.ceil(count / 100));

const FOCUS = { rotation: /^rename/, task: /^rename|\/out\//, deletion: /^rename/ };
const KILLS = { chains: 350, task: 300, compaction: 250, rotation: 100, routine: 60, deletion: 30 };
const POWER_CUTS = { chains: 300, task: 200, compaction: 100, rotation: 100, routine: 60, deletion: 40 };
const DISK_FAULTS = { chains: 80, task: 80, compaction: 20, rotation: 20, routine: 30, deletion: 20 };

for (const [name, count] of Object.entries(KILLS)) {
  test(`${name}: after kill -9 no finished step is lost, no action runs twice, and the audit log verifies`, (t) =>
    tryPoints(t, scenarios[name], { faults: ["kill", "tear"], count: share(count), focus: FOCUS[name] }));
}

for (const [name, count] of Object.entries(POWER_CUTS)) {
  test(`${name}: after a power cut no action runs twice, the audit log verifies, and the work resumes`, (t) =>
    tryPoints(t, scenarios[name], { faults: Object.keys(CUTS), count: share(count), focus: FOCUS[name] }));
}

for (const [name, count] of Object.entries(DISK_FAULTS)) {
  test(`${name}: a full disk, or a failed write or sync, ends in a clear error with nothing lost`, (t) =>
    tryPoints(t, scenarios[name], { faults: ["full", "fail"], count: share(count), focus: FOCUS[name] }));
}
