// Runs the build's own tools on the build that is under test.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { binary } from "./world.js";

export const build = path.dirname(binary);

/** Runs a program that must succeed, and gives its stdout. */
export function succeed(program, args, options) {
  const run = spawnSync(program, args, { encoding: "utf8", ...options });
  assert.equal(run.status, 0, `${program} ${args.join(" ")}: ${run.error ?? ""}${run.stdout}${run.stderr}`);
  return run.stdout;
}

export const has = (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;

export function cacheValue(name) {
  return fs.readFileSync(path.join(build, "CMakeCache.txt"), "utf8").match(new RegExp(`^${name}:\\w+=(.*)$`, "m"))[1];
}
