// The fast path with 1,000 promoted detectors. Times for a prompt include reading and printing its JSON line.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { World, binary, jsonLines } from "../support/world.js";
import { median, times } from "./bench.js";

const DETECTORS = 1000;
/** Different for each number, and all letters. */
const word = (number) => [...String(number * 7919 + 10007)].map((digit) => "bdfgklmnpr"[digit] + "aeiou"[digit % 5]).join("");

const detector = (number) => ({
  schema: "foregone-detector/v1",
  description: "Adds a constant.",
  trigger: String.raw`(?i)what is the ${word(number)} of \d+\??`,
  source: `function detect(text) return tonumber(text:match("%d+")) + ${number} end`,
  tests: [],
});

const HITS = ["What is 17 * 23?", "What is 255 in hexadecimal?", "5 miles in km", "Is 2100 a leap year?", "把 3, 1, 2 从大到小排序"];
const MISSES = [
  "Fix the bug on lines 30-45 of parser.c",
  "What is the purpose of the retry loop in src/net/client.ts, and why does it stop after 3 tries?",
  "3 tests fail after the upgrade",
  "把超时从 30 秒改成 60 秒",
  "Refactor the session store. ".repeat(30),
];

export default async (bench) => {
  const world = new World(bench);
  for (let number = 0; number < DETECTORS; number++) {
    world.write(`.foregone/detectors/d${number}.yml`, JSON.stringify(detector(number)));
  }
  await world.foregone(["trust"]);

  const foregone = (args, stdio) =>
    assert.equal(spawnSync(binary, args, { cwd: world.workspace, env: world.env, stdio }).status, 0);
  const lines = (prompts) => prompts.map((prompt) => `${JSON.stringify({ prompt })}\n`).join("");
  const tryAll = async (prompts) => {
    const file = world.write("prompts.jsonl", lines(prompts));
    const taken = await times(5, () => {
      const input = fs.openSync(file);
      foregone(["detectors", "try", "--json"], [input, "ignore", "inherit"]);
      fs.closeSync(input);
    });
    return median(taken);
  };
  const each = async (prompts, rounds, hit) => {
    const answers = jsonLines((await world.foregone(["detectors", "try", "--json"], { input: lines(prompts) })).stdout);
    assert.deepEqual(answers.map(Boolean), prompts.map(() => hit));
    const many = Array.from({ length: rounds + 1 }, () => prompts).flat();
    return ((await tryAll(many)) - (await tryAll(prompts))) / (rounds * prompts.length);
  };

  const learnedPrompt = `What is the ${word(500)} of 7?`;
  bench.report("a built-in hit", 1000 * (await each(HITS, 2000, true)), "µs", { atMost: 20 });
  bench.report("a miss, with 1,000 detectors", 1000 * (await each(MISSES, 2000, false)), "µs", { atMost: 20 });
  bench.report("a learned hit, among 1,000 detectors", await each([learnedPrompt], 100, true), "ms", { atMost: 3 });
  const run = async (prompt) => median(await times(21, () => foregone(["run", prompt], "ignore")));
  bench.report("foregone run, a built-in hit", await run(HITS[1]), "ms", { atMost: 15 });
  const inNewHome = async () => {
    const { workspace: cwd, env } = new World(bench);
    return (await times(1, () => assert.equal(spawnSync(binary, ["run", HITS[1]], { cwd, env, stdio: "ignore" }).status, 0)))[0];
  };
  const firstRuns = [];
  while (firstRuns.length < 21) firstRuns.push(await inNewHome());
  bench.report("foregone run, a built-in hit in a new home", median(firstRuns), "ms", { atMost: 15 });
  bench.report("foregone run, a learned hit among 1,000 detectors", await run(learnedPrompt), "ms");
};
