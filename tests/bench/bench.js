// What a benchmark reports to. It stands in for a test's `t`, so the test support works with it.
import assert from "node:assert/strict";
import fs from "node:fs";

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Milliseconds for each of `count` runs of `work`. */
export async function times(count, work) {
  const taken = [];
  for (let run = 0; run < count; run++) {
    const start = performance.now();
    await work(run);
    taken.push(performance.now() - start);
  }
  return taken;
}

/** The peak resident memory of a live process, in MB. */
export function peakMegabytes(pid) {
  return Number(fs.readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]) / 1024;
}

/** Runs foregone to a good end, and adds its `milliseconds` and the peak `megabytes` that were last seen. */
export async function measuredRun(world, args) {
  const start = performance.now();
  const running = world.start(args);
  let megabytes = 0;
  const watch = setInterval(() => {
    try {
      megabytes = peakMegabytes(running.child.pid);
    } catch {
      // It has just ended.
    }
  }, 2);
  await running.done.finally(() => clearInterval(watch));
  assert.equal(running.code, 0, running.stderr.slice(-500));
  return { ...running, milliseconds: performance.now() - start, megabytes };
}

const rounded = (value) => (Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export class Bench {
  missed = [];
  #cleanups = [];

  after(cleanup) {
    this.#cleanups.push(cleanup);
  }

  async close() {
    for (const cleanup of this.#cleanups.splice(0).reverse()) await cleanup();
  }

  /** Prints one figure, with its target if it has `atMost` or `atLeast`. */
  report(name, value, unit = "", { atMost, atLeast } = {}) {
    let verdict = "";
    if (atMost !== undefined || atLeast !== undefined) {
      const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
      if (!met) this.missed.push(name);
      verdict = `${met ? "met" : "MISSED"}: ${atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`}`;
    }
    console.log(`${name.padEnd(66)} ${String(rounded(value)).padStart(9)} ${unit.padEnd(6)} ${verdict}`.trimEnd());
  }
}
