// A task of 32 independent subtasks against a task of one, with a loopback model that takes a second a reply.
// Each Specialist runs one command in its sandbox, and leaves one artifact.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { subtask, taskModel } from "../support/task_model.js";
import { bash } from "../support/task_runs.js";
import { World } from "../support/world.js";
import { times } from "./bench.js";

async function milliseconds(bench, subtasks) {
  const world = new World(bench);
  world.configure({ tasks: { parallel: 32 } });
  const model = await taskModel(bench, {
    plans: [Array.from({ length: subtasks }, (_, at) => subtask(at + 1, `part-${at + 1}`, [`part-${at + 1}`]))],
    work: (name, step) => (step === 0 ? bash(`echo ${name} > ${name}`) : undefined),
    pause: () => sleep(1000),
  });
  const [taken] = await times(1, async () => {
    const run = await world.foregone(["task", "Write the parts", "--out", "out", ...model.flags]);
    assert.equal(run.code, 0, run.stderr);
  });
  assert.equal(world.read(`out/part-${subtasks}`), `part-${subtasks}\n`);
  return taken;
}

export default async (bench) => {
  const one = await milliseconds(bench, 1);
  const many = await milliseconds(bench, 32);
  bench.report("a task of one subtask, five replies of a second each", one, "ms");
  bench.report("a task of 32 subtasks at parallel 32", many, "ms");
  bench.report("32 subtasks against one", many / one, "times", { atMost: 1.3 });
};
