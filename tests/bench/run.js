// Runs tests/bench/NAME.bench.js for each name given, or for all. Each exports `default async (bench) => {}`.
import fs from "node:fs";
import { Bench } from "./bench.js";

const all = fs.readdirSync(new URL(".", import.meta.url)).flatMap((file) => file.match(/^(.+)\.bench\.js$/)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.filter((name) => !all.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark named ${unknown.join(", ")}; there are ${all.join(", ")}.`);
  process.exit(2);
}

const missed = [];
for (const name of names) {
  console.log(`\n== ${name}`);
  const bench = new Bench();
  try {
    await (await import(`./${name}.bench.js`)).default(bench);
  } finally {
    await bench.close();
  }
  missed.push(...bench.missed);
}
console.log(missed.length > 0 ? `\nTargets missed: ${missed.join("; ")}` : "\nEvery target that was measured is met.");
