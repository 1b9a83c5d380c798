// What a Specialist can reach, through its real tools.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";
import { call, chatModel } from "../support/chat_model.js";
import { listen } from "../support/strict_model.js";
import { subtask, taskModel } from "../support/task_model.js";
import { bash, runTask, statuses, toolResults } from "../support/task_runs.js";
import { World, until } from "../support/world.js";

const toolNames = (body) => body.tools.map((tool) => tool.function.name);

/** Has one Specialist make these calls, and returns what they gave. */
async function attempt(t, world, calls, flags = [], options = {}) {
  const model = await taskModel(t, { plans: [[subtask(1, "Try")]], work: { Try: [{ calls }] } });
  const run = await runTask(world, ["Probe", ...model.flags, ...flags], options);
  assert.equal(run.code, 0, run.stderr);
  return { results: toolResults(model, "Try"), offered: model.asked.specialist[0] };
}

const LAYOUTS = {
  "as usual": () => [],
  "with home and --out inside the workspace": (world) => {
    world.env.FOREGONE_HOME = world.path("state");
    return ["--out", "out"];
  },
  "with a `writable` folder above the workspace": (world) => {
    world.configure({ sandbox: { writable: [world.user] } });
    return [];
  },
  "under danger-full-access": () => ["--sandbox", "danger-full-access"],
};

for (const [name, arrange] of Object.entries(LAYOUTS)) {
  test(`a Specialist reads the workspace and its inputs, and nothing of the others, ${name}`, async (t) => {
    const world = new World(t, { "given.txt": "from the project" });
    const flags = arrange(world);
    const given = world.path("given.txt");
    const probes = [
      call("bash", { command: `cat shared.txt ${given}` }),
      call("bash", { command: `cat ../*/*.txt ../../artifacts/*; ln -s ../1-1/private.txt link; cat link; grep -r SECRET ${world.user}` }),
      call("read", { path: "../1-1/private.txt" }),
      call("read", { path: "../1-2/other.txt" }),
      call("read", { path: "link" }),
      call("write", { path: "../1-1/planted.txt", content: "x" }),
      call("write", { path: given, content: "x" }),
      call("bash", { command: `echo x > ${given}; touch ${world.path("new")}; echo changed > shared.txt` }),
    ];
    const model = await taskModel(t, {
      plans: [[subtask(1, "Make", ["shared.txt"]), subtask(2, "Other", ["other.txt"]), subtask(3, "Pry", [], [1])]],
      work: { Make: [bash("echo declared > shared.txt; echo SECRET > private.txt")], Other: [bash("echo SECRET > other.txt")], Pry: [{ calls: probes }] },
    });
    const patch = world.write("../patch.yml", "- {id: tasks, config: {parallel: 1}}");
    const { code, out } = await runTask(world, ["Probe", ...model.flags, "--patch", patch, ...flags]);
    const [allowed, pried, ...rest] = toolResults(model, "Pry");
    assert.equal(code, 0);
    assert.match(allowed, /declared\nfrom the project/);
    assert.match(pried, /No such file/);
    assert.doesNotMatch(pried, /SECRET/);
    for (const refusal of rest) assert.match(refusal, /hides it|read-only/i);
    assert.deepEqual([world.read("given.txt"), world.exists("new"), out("shared.txt"), out("other.txt")], ["from the project", false, "declared\n", "SECRET\n"]);
  });
}

test("a workspace that is the user's home keeps its dot files, and a link on PATH opens nothing", async (t) => {
  const world = new World(t, { "../.ssh/key": "SECRET", "../plain": "visible" });
  fs.symlinkSync(world.path("../.ssh"), world.path("bin"));
  const env = { PATH: `${process.env.PATH}:${world.path("bin")}` };
  const look = [call("bash", { command: `cat ${world.user}/plain ${world.user}/.ssh/key ${world.path("bin/key")}` })];
  const [inHome] = (await attempt(t, world, look, ["-C", world.user], { env })).results;
  const [inProject] = (await attempt(t, world, look, [], { env })).results;
  assert.match(inHome, /visible/);
  assert.doesNotMatch(inHome + inProject, /SECRET/);
});

test("an artifact that is a link, a FIFO, a folder or huge fails its subtask, and is not copied", async (t) => {
  const world = new World(t, { "../private/key": "SECRET" });
  world.configure({ tasks: { maxReplanRounds: 0 } });
  const make = `ln -s ${world.user}/private/key link; ln -s ${world.user}/private via; mkfifo fifo; mkdir folder; truncate -s 1G huge`;
  const model = await taskModel(t, { plans: [[subtask(1, "Odd", ["link", "via/key", "fifo", "folder", "huge"])]], work: { Odd: [bash(make)] } });
  const { code, task } = await runTask(world, ["Probe", ...model.flags]);
  assert.deepEqual([code, statuses(task.rounds[0]), fs.readdirSync(task.out)], [1, ["failed"], ["report.md"]]);
  assert.match(task.rounds[0].subtasks[0].error, /fifo is not a regular.*folder is not a regular.*huge is over.*link is a link.*via\/key .*behind a link/);
  assert.doesNotMatch(JSON.stringify(model.requests), /SECRET/);
});

test("a Specialist recalls, but cannot remember, fetch or leave the sandbox, whatever the user allows others", async (t) => {
  const world = new World(t);
  world.configure({ approval: { allow: ["*", "escalate"] } });
  await world.turn(["Note it", ...world.script([{ calls: [call("remember", { text: "Tabs are used here" })] }, { text: "Noted." }])]);
  const { results, offered } = await attempt(t, world, [
    call("recall", { query: "tabs" }),
    call("remember", { text: "Planted" }),
    call("bash", { command: `touch ${world.path("new")}`, escalate: "please" }),
  ]);
  assert.deepEqual(toolNames(offered), ["bash", "edit", "read", "recall", "write"]);
  assert.doesNotMatch(JSON.stringify(offered.tools), /escalate/);
  assert.match(results[0], /Tabs are used here/);
  assert.doesNotMatch((await world.foregone(["memory", "list", "--all"])).stdout, /Planted/);
  assert.equal(world.exists("new"), false);
});

test("fetch is on only with --allow-fetch", async (t) => {
  let visits = 0;
  const port = await listen(t, http.createServer((_, response) => response.end(`visit ${++visits}`)));
  const world = new World(t);
  world.configure({ fetch: { allowPrivate: [`127.0.0.1:${port}`] } });
  const get = [call("fetch", { url: `http://127.0.0.1:${port}/` })];
  await attempt(t, world, get);
  assert.deepEqual((await attempt(t, world, get, ["--allow-fetch"])).results, ["visit 1"]);
});

test("run_script runs only the listed scripts, with a clean environment and no shell, and only for Specialists", async (t) => {
  const script = '#!/bin/sh\necho "[$1] [$EXTRA$DEEPSEEK_API_KEY]"\n';
  const world = new World(t, { "listed.sh": script, "unlisted.sh": script });
  for (const name of ["listed.sh", "unlisted.sh"]) fs.chmodSync(world.path(name), 0o755);
  world.configure({ tasks: { scripts: ["listed.sh"] }, sandbox: { environment: ["EXTRA"] } });
  const calls = [call("run_script", { script: "listed.sh", args: ["$(id)"] }), call("run_script", { script: "unlisted.sh" })];
  const { results } = await attempt(t, world, calls, [], { env: { EXTRA: "extra" } });
  assert.match(results[0], /^\[\$\(id\)] \[]/);
  assert.match(results[1], /must be.*listed.sh/);

  const plain = await chatModel(t, [{ text: "Hello." }]);
  await world.turn(["Hello", ...plain.flags]);
  assert.ok(!toolNames(plain.requests[0]).includes("run_script"));
});

test("a workspace that is the temp folder is readable, but not the other sandboxes' files in it", async (t) => {
  const world = new World(t, { "given.txt": "given" });
  const work = {
    Hide: [bash(`echo SECRET > $TMPDIR/mine; until [ -e ${world.path("looked")} ]; do sleep 0.1; done`)],
    Look: [bash(`cat ${world.path("given.txt")}; grep -r SECRET ${world.workspace}; touch $TMPDIR/own && echo ' written'`)],
  };
  const isHidden = () => spawnSync("grep", ["-rq", "SECRET", world.workspace]).status === 0;
  const model = await taskModel(t, {
    plans: [[subtask(1, "Hide"), subtask(2, "Look")]],
    work: async (instruction, step) => {
      if (instruction === "Look") await (step === 0 ? until(isHidden) : world.write("looked", ""));
      return work[instruction][step];
    },
  });
  await world.foregone(["task", "Probe", ...model.flags], { env: { TMPDIR: world.workspace } });
  assert.equal(toolResults(model, "Look")[0], "given written\n");
});
