import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Terminal } from "../support/terminal.js";
import { World } from "../support/world.js";

test("the demo repairs a program twice, shows three prompts' fates, leaves the user's home alone, and says how to see its panel", async (t) => {
  const world = new World(t);
  const run = await world.foregone(["demo"], { env: { TMPDIR: world.folder, FOREGONE_MODEL: "deepseek/deepseek-flash" } });
  assert.equal(run.code, 0, run.stderr);
  assert.match(run.stdout, /scripted/);
  assert.match(run.stdout, /Without reuse: 7 model requests\nWith reuse: +3 model requests, 4 steps with no model/);
  assert.equal(fs.existsSync(world.home), false);

  const env = { FOREGONE_HOME: run.stdout.match(/FOREGONE_HOME=(\S+) foregone serve/)[1] };
  const { counters } = JSON.parse((await world.foregone(["status"], { env })).stdout).status;
  assert.deepEqual([counters.certificates, counters.deferrals], [4, 1]);
  assert.match(run.stdout, /ff in base 16\n\[0 model requests]/);
  assert.match(run.stdout, /desserts\n.*\n\[2 model requests][^]*reward\n.*\n\[0 model requests]/);
  assert.match(run.stderr, /Work out the exercise +\[zero-model] +0 tokens/);
  assert.match(world.read(`${run.stderr.match(/Delivered to (\S+):/)[1]}/handout.md`), /^1,1\n[^]*10,100\nExercise/);
  assert.equal(world.read(`${env.FOREGONE_HOME}/../with-reuse/NEWS`), "Fix sum and mean.\n");
});

test("on a terminal the demo ends with a link to its panel, serves all that it did, and leaves nothing", async (t) => {
  const world = new World(t);
  fs.mkdirSync((world.env.TMPDIR = `${world.folder}/tmp`));
  const terminal = new Terminal(t, world, ["demo"]);
  await terminal.sees(/Ctrl-C stops/);
  const link = new URL(terminal.screen().match(/^http:\S+/m)[0]);
  assert.equal(link.pathname, "/plugins/harnessmm/panel");
  const headers = { authorization: `Bearer ${link.searchParams.get("token")}` };
  const read = async (path) => (await fetch(new URL(path, link), { headers })).text();
  assert.match(await read("/api/sessions"), /backwards.*fix the failing test/);
  assert.match(await read("/api/detectors"), /candidate/);
  assert.match(await read("/api/tasks"), /square numbers/);
  terminal.press("C-c");
  await terminal.sees(/\[exit 0/);
  assert.deepEqual(fs.readdirSync(world.env.TMPDIR), []);
});
