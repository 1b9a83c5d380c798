// The guarded test runner: `routines test` and the tool `guarded_run`.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertFits } from "../support/schemas.js";
import { World } from "../support/world.js";

function shellTests(t, config = {}) {
  const world = new World(t, {
    "ok.t": "echo careful >&2",
    "bad.t": "echo expected 2; echo boom >&2; exit 3",
    "writes.t": "touch written",
    "slow.t": "sleep 600",
    "a b;$(exit 1).t": "true",
    "-x.t": "true",
    "other.sh": "true",
    "../outside.t": "true",
  });
  world.configure({ routines: { testCommand: ["sh"], testPatterns: ["*.t"], ...config } });
  return world;
}

async function report(world, ...files) {
  const ran = await world.foregone(["routines", "test", "--json", ...files]);
  return { code: ran.code, ...assertFits("test-report", JSON.parse(ran.stdout)) };
}

test("by default each file is run by node --test", async (t) => {
  const world = new World(t, { "t/a.test.js": "", "b.test.js": "throw new Error('wrong sum')" });
  const ran = await world.foregone(["routines", "test", "t/a.test.js", "b.test.js"]);
  assert.equal(ran.code, 1);
  assert.match(ran.stdout, /^pass +t\/a\.test\.js\s+fail +b\.test\.js +exit 1/);
  assert.match(ran.stderr, /wrong sum/);
});

test("it stops at the first failure, and reports each file", async (t) => {
  const found = await report(shellTests(t), "ok.t", "a b;$(exit 1).t", "bad.t", "slow.t");
  assert.deepEqual([found.code, found.passed, found.steps_run], [1, false, 3]);
  assert.deepEqual(found.results.map(({ outcome }) => outcome), ["pass", "pass", "fail", "not_run"]);
  assert.deepEqual([found.stderr_summary, found.stdout_summary], ["ok.t: careful\nbad.t: boom\n", "expected 2\n"]);
});

test("a test cannot write to the workspace, in any sandbox mode", async (t) => {
  const world = shellTests(t);
  for (const mode of ["workspace-write", "danger-full-access"]) {
    const patch = world.write("../patch.yml", JSON.stringify([{ id: "sandbox", config: { mode } }]));
    const found = await report(world, "writes.t", "--patch", patch);
    assert.deepEqual([found.code, world.exists("written")], [1, false]);
  }
});

test("a test that outlasts testTimeout fails", async (t) => {
  assert.equal((await report(shellTests(t, { testTimeout: 1 }), "slow.t")).results[0].why, "timed out");
});

test("guarded_run refuses a whole call for one file that may not run", async (t) => {
  const world = shellTests(t, { guardedRun: true });
  fs.symlinkSync("../outside.t", world.path("out.t"));
  fs.symlinkSync("other.sh", world.path("disguised.t"));
  const refusals = [
    [["../outside.t"], /outside the workspace/],
    [["out.t"], /outside the workspace/],
    [["other.sh"], /matches none/],
    [["disguised.t"], /matches none/],
    [["-x.t"], /like an option/],
    [["./-x.t"], /like an option/],
    [["absent.t"], /not a file/],
    [Array(8).fill("ok.t"), /8/],
  ];
  const calls = refusals.map(([files]) => ({ tool: "guarded_run", args: { files: ["ok.t", ...files] } }));
  const { results } = await world.turn([...world.script([{ calls }, { text: "done" }]), "test it"]);
  refusals.forEach(([, why], at) => assert.match(results[at].receipt.error, why));
  assert.equal((await world.foregone(["routines", "test", "other.sh"])).code, 2);
});

test("what follows guarded_run in a bank runs only if all files pass", async (t) => {
  const world = shellTests(t, { guardedRun: true });
  for (const [file, text] of [["ok.t", "Green."], ["bad.t", "asked"]]) {
    const calls = [{ tool: "guarded_run", args: { files: [file], then: [{ say: "Green." }] } }];
    assert.equal((await world.turn([...world.script([{ calls }, { text: "asked" }]), "test it"])).result.text, text);
  }
});
