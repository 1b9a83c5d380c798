// What earlier versions stored is still read. tests/samples/make.js says what a sample holds.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { sql } from "../support/audit_home.js";
import { chatModel } from "../support/chat_model.js";
import { Agent, commandOf, startGateway } from "../support/gateway.js";
import { roman } from "../support/roman_detector.js";
import { openSample, samples } from "../support/sample_home.js";
import { startServer } from "../support/server.js";
import { Terminal } from "../support/terminal.js";
import { jsonLines } from "../support/world.js";

async function output(world, ...args) {
  const run = await world.foregone(args);
  assert.equal(run.code, 0, run.stderr);
  return run.stdout;
}

const listed = async (world, ...args) => jsonLines(await output(world, ...args, "--json"));
const firstSession = async (world) => (await listed(world, "sessions", "list")).find(({ title }) => title === "Run the commands").id;

const checks = {
  async "a session has every kind of entry, and goes on from its summary"(world, t) {
    const id = await firstSession(world);
    const kinds = new Set((await listed(world, "sessions", "show", id)).map((entry) => entry.type));
    for (const kind of ["prefix", "user", "assistant", "tool_result", "note", "resumption", "aside", "compaction"]) assert.ok(kinds.has(kind), kind);
    assert.match((await world.foregone(["run", "--resume", id, "Go on"])).stderr, /--base-url/);
    const model = await chatModel(t, [{ text: "Again." }]);
    assert.equal(await output(world, "run", ...model.flags, "--resume", id, "Go on"), "Again.\n");
    assert.match(JSON.stringify(model.requests[0].messages), /two of three commands passed.*Goodbye.*Go on/);
  },

  async "the chat has its history"(world, t) {
    const terminal = new Terminal(t, world, ["chat", ...world.script([])]);
    await terminal.ready();
    terminal.press("Up");
    await terminal.sees(/> That is all$/);
  },

  async "both configuration files count, the workspace's by its trust"(world) {
    const config = await output(world, "config");
    assert.match(config, /timeout: 66/);
    assert.match(config, /maxSteps: 77/);
  },

  async "the audit log verifies, takes a routine's new lines, and lets a session be erased"(world) {
    const { counters, routines } = JSON.parse(await output(world, "status")).status;
    assert.deepEqual([counters.banksAuthored, counters.certificates, routines.certificates], [2, 2, 1]);
    assert.match(await output(world, "audit", "verify"), /chain holds/);
    await output(world, "routines", "run", "saved");
    await output(world, "sessions", "delete", await firstSession(world));
    assert.equal((await listed(world, "audit", "verify"))[0].of_routines, 2);
  },

  async "a fact is found through its index"(world) {
    const run = await world.turn([...world.script([{ calls: [{ tool: "recall", args: { query: "friday" } }] }, { text: "Done." }]), "go"]);
    assert.match(run.results[0].text, /Releases go out on Fridays/);
  },

  async "the promoted detector and the candidate answer"(world) {
    assert.equal(await output(world, "run", roman(42)), "XLII\n");
    assert.match(await output(world, "run", "Give me twice 21 apples"), /\b42\b/);
    await output(world, "detectors", "test");
  },

  async "a task has its report and its artifact"(world) {
    assert.match(await output(world, "tasks", "show", "last"), /Part 1[^]*The report\./);
    const [{ id }] = await listed(world, "tasks", "list");
    const [, artifact] = (await output(world, "tasks", "show", id, "--json")).match(/"sha256":"(\w+)"/);
    const server = await startServer(world);
    assert.equal((await server.request(`/api/tasks/${id}/artifacts/${artifact}`)).text, "Noted.\n");
  },

  async "a client's envelopes carry its chain on"(world, t) {
    const agent = new Agent(await startGateway(world, await chatModel(t, [])));
    assert.equal(commandOf(await agent.peek({ messages: JSON.parse(world.read("gateway-messages.json")) })), "three");
  },

  async "a comparison's results are read, and not mixed with another model's"(world) {
    const run = await world.foregone(["ab", "suite", "--out", "results", ...world.script([])]);
    assert.match(run.stderr, /results in .* are of the model deepseek\/deepseek-flash/);
  },

  async "a later format is refused, and left alone"(world) {
    sql(world, "UPDATE formats SET version=version+100");
    const before = sql(world, ".dump");
    for (const command of ["sessions list", "config", "status", "memory list", "detectors list", "tasks list"]) {
      const run = await world.foregone(command.split(" "));
      assert.match(run.stderr, /upgrade foregone/, command);
    }
    assert.equal(sql(world, ".dump"), before);
  },
};

for (const sample of fs.readdirSync(samples).filter((name) => !name.endsWith(".js"))) {
  for (const [behaviour, check] of Object.entries(checks)) test(`${sample}: ${behaviour}`, (t) => check(openSample(t, sample), t));
}
