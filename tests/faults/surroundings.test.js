// Faults around the host: its disk, its neighbours, its provider and its reader.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { auditEvents } from "../support/audit_home.js";
import { call, chatModel, chunk } from "../support/chat_model.js";
import { calling } from "../support/tools.js";
import { World, binary, until } from "../support/world.js";
import { faultAt, traceOf } from "./points.js";
import { actions, assertVerifies, chains, resume } from "./scenarios.js";

const withMounts = { skip: spawnSync("unshare", ["-Urm", "true"]).status !== 0 && "there are no user namespaces" };

/** Runs a shell script in a mount namespace of its own, where `"$@"` is foregone with `args`. */
const inNamespace = (world, script, args) =>
  new Promise((resolve) => {
    const options = { cwd: world.workspace, env: world.env };
    execFile("unshare", ["-Urm", "sh", "-ec", script, "sh", binary, ...args], options, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }));
  });

for (const kibibytes of process.env.FAULTS === "all" ? [4, 40, 80, 160, 240, 320, 400, 480, 560, 640] : [400]) {
  test(`a home on a disk of ${kibibytes} KiB fills up with a clear error, and goes on from a larger one`, withMounts, async (t) => {
    const world = new World(t);
    const { args, recover } = await chains(world, t);
    const script = `mkdir ../small; mount -t tmpfs -o size=${kibibytes}k small ../small
      trap 'cp -a ../small/home "$FOREGONE_HOME"' EXIT; FOREGONE_HOME=../small/home "$@"`;
    const run = await inNamespace(world, script, args);
    assert.equal(run.code, 1, run.stderr);
    assert.match(run.stderr, /^foregone: cannot use .*foregone\.db: .*free space\n$/);
    await recover(run);
  });
}

test("a write or an edit that is killed while it fills or syncs the new file leaves no draft", async (t) => {
  const replacing = (world) => {
    world.write("note", "old");
    const calls = [["write", { path: "note", content: "new" }], ["edit", { path: "note", old_string: "new", new_string: "newer" }]];
    return { args: ["run", ...calling(world, calls), "Go."], recover: () => {} };
  };
  const numbers = (await traceOf(replacing)).flatMap((one, at) => (/^(write|sync) .*\/project\//.test(one) ? [at + 1] : []));
  assert.ok(numbers.length >= 4);
  for (const number of numbers) {
    const world = new World(t);
    assert.equal((await world.foregone(replacing(world).args, { env: faultAt("tear", number) })).signal, "SIGKILL");
    assert.deepEqual(fs.readdirSync(world.workspace), ["note"]);
    assert.match(world.read("note"), /^(old|new)$/);
  }
});

test("with a read-only home nothing runs, no model is asked, and the remedy is named", withMounts, async (t) => {
  const world = new World(t, { "steps.yml": "steps: [{run: touch ran}]" });
  await world.turn([...world.script([{ text: "Hello." }]), "Go."]);
  const model = await chatModel(t, []);
  for (const args of [["run", "Go."], ["run", "--resume", "last", "Go."], ["task", "Go."], ["routines", "run", "steps.yml"]]) {
    const { code, stderr } = await inNamespace(world, 'mount --bind -o ro "$FOREGONE_HOME" "$FOREGONE_HOME"; "$@"', [...args, ...model.flags]);
    assert.equal(code, 1, stderr);
    assert.match(stderr, /^foregone: cannot .*\.foregone.*FOREGONE_HOME.*\n$/, args.join(" "));
  }
  assert.deepEqual([model.requests, world.exists("ran")], [[], false]);
});

test("sixteen processes share a new home while half of them are killed, with its locks in their hands", async (t) => {
  const world = new World(t);
  const { chain } = actions();
  const model = await chatModel(t, ({ messages }) => (messages.at(-1).content === "Go." ? chain(2) : { text: "Done." }));
  const one = async (_, at) => {
    const run = await world.foregone(["run", "--json", ...model.flags, "Go."], { env: at % 2 ? faultAt("kill", 10 + at * 7) : {} });
    assert.equal(run.signal ?? run.code, at % 2 ? "SIGKILL" : 0, run.stderr);
    if (run.signal) await resume(world, run, model.flags);
  };
  await Promise.all(Array.from({ length: 16 }, one));
  await assertVerifies(world);
  const ran = world.read("ran").trimEnd().split("\n");
  assert.equal(new Set(ran).size, ran.length);
  assert.ok(auditEvents(world).filter(({ kind }) => kind === "gdr/substitution-certificate").length >= 16);
});

const halfACall = chunk({ tool_calls: [{ index: 0, id: "half", function: { name: "bash", arguments: '{"command":"touch half"}' } }] });
const begin = (response, then) => response.writeHead(200, { "content-type": "text/event-stream" }).write(halfACall, then);

for (const [fault, reply, message] of [
  ["never answers", () => {}, /did not answer in time/],
  ["stalls in its reply", (response) => begin(response), /stalled/],
  ["resets the connection", (response) => begin(response, () => response.socket.resetAndDestroy()), /connection/],
]) {
  test(`a provider that ${fault} for good ends the run in one line, and the turn resumes`, async (t) => {
    const world = new World(t);
    world.configure({ agent: { stallSeconds: 1, retries: 0 } });
    const model = await chatModel(t, [{ calls: [call("bash", { command: "echo once >> ran" })] }, reply, { text: "Done." }]);
    const run = await world.turn([...model.flags, "Go."]);
    assert.equal(run.code, 1);
    assert.match(run.stderr, /^foregone: .*\n$/);
    assert.match(run.stderr, message);
    world.configure({});
    assert.equal((await world.turn([...model.flags, "--resume", "last"])).result.text, "Done.");
    assert.deepEqual(model.requests[2], model.requests[1]);
    assert.deepEqual([world.read("ran"), world.exists("half")], ["once\n", false]);
  });
}

test("a run whose output nobody reads waits, ends at a signal, and has lost nothing", async (t) => {
  const world = new World(t);
  const text = "word ".repeat(160_000);
  const running = world.start(["run", ...(await chatModel(t, [{ text }])).flags, "Go."]);
  running.child.stdout.pause();
  const logged = () => world.foregone(["sessions", "show", "last"]);
  await until(async () => (await logged()).stdout.includes(text.trim()));
  assert.equal(running.child.exitCode, null);
  running.child.kill("SIGTERM");
  await until(() => running.child.exitCode !== null);
  running.child.stdout.resume();
  assert.equal((await running.done).code, 1);
  assert.match(running.stderr, /output could not be written/);
});

test("an editor that stops reading cannot keep foregone from ending", async (t) => {
  const world = new World(t);
  const running = world.start(["acp"], { input: null });
  running.child.stdout.pause();
  // The answer repeats the id, and is more than a pipe holds.
  running.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: "x".repeat(800_000), method: "initialize", params: { protocolVersion: 1 } })}\n`);
  await until(() => running.child.stdout.readableLength > 0);
  running.child.kill("SIGTERM");
  await until(() => running.child.exitCode !== null);
  running.child.stdout.resume();
  assert.ok(!(await running.done).stdout.includes("\n"));
});

test("the next run removes the private folder of a killed one, and not that of a live one", async (t) => {
  const world = new World(t);
  fs.mkdirSync((world.env.TMPDIR = world.path("../temp")));
  const start = (command) => world.start(["run", ...world.script([{ calls: [{ tool: "bash", args: { command } }] }, { text: "Done." }]), "Go."]);
  const waiting = async (name) => {
    const running = start(`mkdir -p /tmp/a/b; chmod 500 /tmp/a; touch ${name}; until [ -e end ]; do sleep 0.1; done; rmdir /tmp/a 2>&1 | grep -q empty && touch kept`);
    await until(() => world.exists(name));
    return running;
  };
  const [live, killed] = [await waiting("live"), await waiting("killed")];
  killed.child.kill("SIGKILL");
  await killed.done;
  await start("touch end").done;
  await live.done;
  assert.deepEqual([world.exists("kept"), fs.readdirSync(world.env.TMPDIR)], [true, []]);
});
