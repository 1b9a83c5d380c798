// `node tests/samples/make.js NAME` uses each feature that stores something, and keeps the result as a sample.
// A sample is never changed afterwards: it stands for the homes that users already have.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { sql } from "../support/audit_home.js";
import { call, chatModel } from "../support/chat_model.js";
import { Agent, startGateway } from "../support/gateway.js";
import { lesson, roman, ROMAN } from "../support/roman_detector.js";
import { copySample, SAMPLE_ROOT, samples } from "../support/sample_home.js";
import { subtask, taskModel } from "../support/task_model.js";
import { Terminal } from "../support/terminal.js";
import { World } from "../support/world.js";

const bash = (command, then) => ({ calls: [call("bash", { command, then })] });

async function succeeds(world, ...args) {
  const run = await world.foregone(args);
  assert.equal(run.code, 0, run.stderr);
}

/** One session with every kind of entry, a fact, and a line of the chat's history. */
async function session(t, world) {
  const { flags } = await chatModel(t, [
    bash("echo one", [{ run: "echo two" }, { run: "false" }, { say: "Never said." }]),
    { calls: [call("remember", { text: "Releases go out on Fridays." })] },
    { text: "The third command failed." },
    { text: "Summary: two of three commands passed." },
    { text: "Goodbye." },
  ]);
  assert.equal((await world.foregone(["run", ...flags, "--max-steps", "4", "Run the commands"])).code, 3);
  await succeeds(world, "run", ...flags, "--resume", "last");
  const terminal = new Terminal(t, world, ["chat", ...flags, "--resume", "last"]);
  await terminal.enter("/compact", /ummar/);
  await terminal.enter("That is all", /Goodbye/);
  terminal.press("C-d");
  await terminal.sees(/\[exit 0/);
}

/** A promoted detector, a candidate, and a shape that has come once. */
async function detectors(world) {
  await succeeds(world, "detectors", "learn", roman(14), ...world.script(lesson()));
  await succeeds(world, "detectors", "promote", ROMAN.name, "--yes");
  const double = (n) => `Give me twice ${n} apples`;
  const source = 'function detect(text) local n = tonumber(text:match("%d+")) if n < 100 then return 2 * n end end';
  const detector = { name: "apples", description: "Doubles a number below 100.", trigger: String.raw`Give me twice \d+ apples`, source };
  const tests = [1, 2, 3, 4, 100, 500].map((n) => ({ prompt: double(n), value: n < 100 ? String(2 * n) : null }));
  await succeeds(world, "run", double(1), ...world.script([{ text: "2" }]));
  await succeeds(world, "run", double(2), ...world.script(lesson(detector, tests)));
  await succeeds(world, "run", "Name 3 colours", ...world.script([{ text: "Red, green, blue." }]));
}

async function task(t, world) {
  const { flags } = await taskModel(t, { plans: [[subtask(1, "Take notes", ["notes.md"])]], work: { "Take notes": [bash("echo Noted. > notes.md")] } });
  await succeeds(world, "task", ...flags, "--out", "delivered", "Write the notes");
}

/** A client's conversation that ends in the middle of a chain. */
async function gateway(t, world) {
  const server = await startGateway(world, await chatModel(t, [bash("one", [{ run: "two" }, { run: "three" }])]));
  const agent = new Agent(server);
  await agent.step();
  await agent.step();
  await server.stop();
  world.write("gateway-messages.json", `${JSON.stringify(agent.messages, null, 2)}\n`);
}

test("a sample is made", async (t) => {
  const world = new World(t, {
    ".foregone/config.yml": "- id: agent\n  config:\n    maxSteps: 77\n",
    "suite/suite.yml": "version: 1\ntasks:\n  - { name: answer, prompt: Say yes, folder: start, changes: [], check: '[ \"$ANSWER\" = yes ]' }\n",
    "suite/start/notes.txt": "Nothing to change.\n",
  });
  world.write(`${world.home}/config.yml`, "- id: shell\n  config:\n    timeout: 66\n");
  await session(t, world);
  await succeeds(world, "routines", "save", "last", "saved");
  await succeeds(world, "trust", "--yes");
  await succeeds(world, "routines", "run", "saved");
  await detectors(world);
  await task(t, world);
  await gateway(t, world);
  await succeeds(world, "ab", "suite", "--repeats", "1", "--out", "results", ...(await chatModel(t, () => ({ text: "yes" }))).flags);

  world.write(`${world.home}/foregone.sql`, `${sql(world, ".dump")}\n`);
  for (const name of ["foregone.db", "foregone.db-wal", "foregone.db-shm", "sessions.lock"]) fs.rmSync(path.join(world.home, name), { force: true });
  for (const name of ["delivered", "results/report.html"]) fs.rmSync(world.path(name), { recursive: true });
  const target = path.join(samples, process.argv[2]);
  fs.mkdirSync(target);
  copySample(world.user, target, world.folder, SAMPLE_ROOT);
});
