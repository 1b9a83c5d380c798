// Runs clang-tidy on the named C++ files, or on all. A file that has passed is skipped until it, a project
// header that it includes, or the configuration changes.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const root = path.resolve(path.dirname(new URL(import.meta.url).pathname), "..");
const passed = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "foregone-tidy");

/**
 * Adds a file, and the project's headers that it includes, to `found`.
 * @param {string} file
 * @param {Map<string, string>} found
 */
function gather(file, found) {
  if (found.has(file) || !fs.existsSync(path.join(root, file))) return found;
  const text = fs.readFileSync(path.join(root, file), "utf8");
  found.set(file, text);
  for (const [, name] of text.matchAll(/^#include "(.+)"/gm)) {
    gather(name, found);
    gather(path.join(path.dirname(file), name), found);
  }
  return found;
}

/**
 * The flags of a compile command that decide what a file means. The precompiled header is left out: it
 * belongs to the compiler's version, and a file must compile without it.
 * @param {string} command
 * @param {string} builtAt where the source tree was when the command was written
 */
function flagsOf(command, builtAt) {
  const flags = command.replaceAll(builtAt + "/", root + "/").replaceAll(`-I${builtAt} `, `-I${root} `);
  const kept = flags.match(/(?<= )(-isystem \S+|-[DIW]\S+|-std=\S+)/g) ?? [];
  return [`-I${root}`, ...kept.flatMap((flag) => flag.replaceAll('\\"', '"').split(" "))];
}

/** @type {{file: string, command: string, directory: string}[]} */
const commands = JSON.parse(fs.readFileSync(path.join(root, "build/compile_commands.json"), "utf8"));
const named = process.argv.slice(2).map((name) => path.relative(root, path.resolve(name)));
const builtAt = path.dirname(commands[0].directory);
const queue = commands
  .map(({ file, command }) => ({ file: path.relative(builtAt, file), flags: flagsOf(command, builtAt) }))
  .filter(({ file }) => !file.startsWith("build/") && (named.length === 0 || named.some((name) => file.startsWith(name))))
  .map((job) => {
    const inputs = JSON.stringify([...gather(job.file, gather(".clang-tidy", new Map()))]);
    return { ...job, stamp: path.join(passed, createHash("sha256").update(inputs).digest("hex")) };
  })
  .filter(({ stamp }) => !fs.existsSync(stamp));

async function work() {
  for (let job = queue.shift(); job; job = queue.shift()) {
    const args = ["--quiet", job.file, "--", ...job.flags];
    const complaint = await new Promise((resolve) => {
      execFile("clang-tidy-22", args, { cwd: root, maxBuffer: 1 << 26 }, (error, out) => resolve(error && (out || error.message)));
    });
    if (complaint) {
      console.error(complaint);
      process.exitCode = 1;
    } else {
      fs.writeFileSync(job.stamp, "");
    }
  }
}

console.log(`clang-tidy: ${queue.length} files to check`);
fs.mkdirSync(passed, { recursive: true });
await Promise.all(Array.from({ length: os.availableParallelism() }, work));
