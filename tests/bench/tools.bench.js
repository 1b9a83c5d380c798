// What the sandbox and the file tools add to a step. The model is scripted.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

import { median, peakMegabytes, times } from "./bench.js";
import { calling } from "../support/tools.js";
import { World, until } from "../support/world.js";

const STEPS = 200;
const ROUNDS = 21;

async function turnMilliseconds(world, calls, runs = 5) {
  const args = ["run", ...calling(world, calls), "go"];
  return median(await times(runs, async () => {
    const run = await world.foregone(args);
    if (run.code !== 0 || /^ {2}/m.test(run.stderr)) throw new Error(run.stderr);
  }));
}

export default async (bench) => {
  const world = new World(bench, { small: "text\n" });
  execFileSync("git", ["init", "-q", world.workspace]);
  const step = async (call, runs) => {
    const long = await turnMilliseconds(world, Array(STEPS + 1).fill(call), runs);
    return (long - (await turnMilliseconds(world, [call], runs))) / STEPS;
  };

  const loop = ["-c", `for _ in $(seq ${STEPS}); do bash -c true; done`];
  const bare = [], beyond = [];
  // The two take turns, so that other load on the machine falls on both alike.
  for (let round = 0; round < ROUNDS; round++) {
    const [whole] = await times(1, () => execFileSync("sh", loop, { env: world.env }));
    bare.push(whole / STEPS);
    beyond.push((await step("true", 1)) - bare.at(-1));
  }
  bench.report("a bare bash -c true", median(bare), "ms");
  bench.report("a sandboxed, durable step in a git repository, beyond that", median(beyond), "ms", { atMost: 1 });
  bench.report("a step that reads a small file", await step(["read", { path: "small" }]), "ms");
  const idle = await turnMilliseconds(world, []);
  bench.report("starting the sandbox and its first command", (await turnMilliseconds(world, ["true"])) - idle, "ms");

  const lines = 2_000_000;
  fs.writeFileSync(world.path("big"), `${"x".repeat(49)}\n`.repeat(lines) + "last\n");
  const read = ["read", { path: "big", offset: lines + 1 }];
  const edit = (from, to) => ["edit", { path: "big", old_string: from, new_string: to }];
  bench.report("reading the last line of 100 MB", (await turnMilliseconds(world, [read])) - idle, "ms");
  bench.report("editing it", ((await turnMilliseconds(world, [edit("last", "end"), edit("end", "last")], 1)) - idle) / 2, "ms");

  const heavy = [read, edit("last", "end"), "head -c 200000000 /dev/zero", "touch done; sleep 600"];
  const running = world.start(["run", ...calling(world, heavy), "go"], { env: { TMPDIR: world.folder } });
  await until(() => world.exists("done"));
  bench.report("peak memory after those and 200 MB of output", peakMegabytes(running.child.pid), "MB");
};
