// What a long session costs the host in a small window. The model is scripted; the CPU time is the host's own.
import fs from "node:fs";
import { peakMegabytes } from "./bench.js";
import { readSample, sampleFiles, windowModel } from "../support/window_model.js";
import { World } from "../support/world.js";

const STEPS = 2000;
const cpuMilliseconds = (pid) => Number(fs.readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;

export default async (bench) => {
  const samples = new Map();
  const model = await windowModel(bench, 32_000, (step) => {
    const { pid } = running.child;
    if (step % 500 === 0) samples.set(step, { cpu: cpuMilliseconds(pid), peak: peakMegabytes(pid) });
    return step < STEPS ? { calls: [readSample(40, step)] } : { text: "Done." };
  });
  const flags = [...model.flags, "--context-window", "32000", "--max-steps", String(STEPS + 1)];
  const running = new World(bench, sampleFiles(40)).start(["run", ...flags, "Read the samples."]);
  const { code, stderr } = await running.done;
  if (code !== 0) throw new Error(stderr.slice(-500));

  const perStep = (end) => (samples.get(end).cpu - samples.get(end - 500).cpu) / 500;
  bench.report("requests refused as too long", model.overflows, "", { atMost: 0 });
  bench.report("summaries", model.summaries);
  bench.report("CPU a step, steps 1 to 500", perStep(500), "ms");
  bench.report("CPU a step, steps 1,501 to 2,000", perStep(STEPS), "ms");
  bench.report("peak memory at step 500", samples.get(500).peak, "MB");
  bench.report("peak memory at step 2,000", samples.get(STEPS).peak, "MB");
};
