// Runs tool calls through the real binary, with a scripted model.
import assert from "node:assert/strict";
import fs from "node:fs";

/** A call: a string is a command for `bash`, and `[tool, args]` is any other. */
const asCall = (call) => (typeof call === "string" ? { tool: "bash", args: { command: call } } : { tool: call[0], args: call[1] });

/** The flags for a model that makes these calls, one a step, and then answers. */
export const calling = (world, calls) => world.script([...calls.map((call) => ({ calls: [asCall(call)] })), { text: "Done." }]);

/** The results of the calls, in order. */
export async function resultsOf(world, calls, { flags = [], ...options } = {}) {
  const run = await world.turn([...calling(world, calls), ...flags, "go"], options);
  assert.equal(run.code, 0, run.stderr);
  assert.equal(run.results.length, calls.length);
  return run.results;
}

/** A `sleep` that no other test runs, and the ids of the processes that run it. */
export function sleeper() {
  const seconds = `600.${process.pid}${Math.floor(Math.random() * 1e9)}`;
  const runsIt = (id) => {
    try {
      return fs.readFileSync(`/proc/${id}/cmdline`, "utf8") === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  return { command: `sleep ${seconds}`, living: () => fs.readdirSync("/proc").filter(runsIt) };
}
