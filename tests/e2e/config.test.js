import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "../support/world.js";

const steps = (count) => `- id: agent\n  config:\n    maxSteps: ${count}\n`;

async function rowOf(world, id, ...flags) {
  const run = await world.foregone(["config", "--json", ...flags]);
  assert.equal(run.code, 0, run.stderr);
  return { ...JSON.parse(run.stdout).find((row) => row.id === id), stderr: run.stderr };
}

test("later layers win key by key, and each value names its origin", async (t) => {
  const world = new World(t, { ".foregone/config.yml": steps(2), "patch.yml": `# mine\n${steps(3)}` });
  const personal = world.write(`${world.home}/config.yml`, `${steps(1)}    retries: 7\n`);
  const seen = async (...flags) => {
    const { config, origins } = await rowOf(world, "agent", ...flags);
    assert.deepEqual([config.retries, origins.retries, origins.model], [7, `${personal}:4`, "default"]);
    return [config.maxSteps, origins.maxSteps];
  };
  assert.deepEqual(await seen(), [1, `${personal}:3`]);
  await world.foregone(["trust"]);
  assert.deepEqual(await seen(), [2, `${world.path(".foregone/config.yml")}:3`]);
  assert.deepEqual(await seen("--patch", "patch.yml"), [3, `${world.path("patch.yml")}:4`]);
  assert.deepEqual(await seen("--patch", "patch.yml", "--max-steps", "4"), [4, "--max-steps"]);
});

test("a workspace's file counts only while it is the one that was trusted", async (t) => {
  const world = new World(t, { ".foregone/config.yml": steps(2) });
  const before = await rowOf(world, "agent");
  assert.equal(before.config.maxSteps, 250);
  assert.match(before.stderr, /config\.yml is ignored.*foregone trust/);
  await world.foregone(["trust"]);
  assert.equal((await rowOf(world, "agent")).config.maxSteps, 2);
  world.write(".foregone/config.yml", steps(9));
  assert.equal((await rowOf(world, "agent")).config.maxSteps, 250);
  await world.foregone(["trust"]);
  await world.foregone(["trust", "--revoke"]);
  assert.equal((await rowOf(world, "agent")).config.maxSteps, 250);
});

test("a config.yaml draws a warning, in home or in the workspace", async (t) => {
  const world = new World(t, { ".foregone/config.yaml": steps(2), "../.foregone/config.yaml": steps(3) });
  const { config, stderr } = await rowOf(world, "agent");
  assert.equal(config.maxSteps, 250);
  assert.equal(stderr.match(/config\.yaml is ignored.*config\.yml/g).length, 2);
});

test("a row in the form of DeepSeek Harness works as it stands, with a BOM and CRLF too", async (t) => {
  const row = "- id: harnessmm-guarded-reuse\n  name: 'harnessmm-dsh'\n  config:\n    enabled: true\n    minimumChain: 3\n";
  const world = new World(t, { "patch.yml": `\uFEFF\n${row}\n`.replaceAll("\n", "\r\n") });
  assert.equal((await rowOf(world, "harnessmm-guarded-reuse", "--patch", "patch.yml")).config.minimumChain, 3);
});

test("a file with lone CRs is read past its opening comment, and common slips are named", async (t) => {
  const world = new World(t, { "patch.yml": "# mine\r- id: agent\r  config:\r    maxSteps: 7\r" });
  assert.equal((await rowOf(world, "agent", "--patch", "patch.yml")).config.maxSteps, 7);
  for (const [text, cause] of [
    ["- id: agent\n\tconfig:\n\t\tmaxSteps: 7\n", /line 2 is indented with a tab/],
    ["- id:\u00A0agent\n  config:\n    maxSteps: 7\n", /line 1 has a no-break space/],
    ["```yaml\n- id: agent\n```\n", /line 1 has a Markdown fence/],
  ]) {
    assert.match((await world.foregone(["config", "--patch", world.write("patch.yml", text)])).stderr, cause);
  }
});

test("what `config` prints is itself a valid layer", async (t) => {
  const world = new World(t);
  world.write("all.yml", (await world.foregone(["config", "--max-steps", "17"])).stdout);
  assert.equal((await rowOf(world, "agent", "--patch", "all.yml")).config.maxSteps, 17);
});

test("`config` hides the headers of a provider", async (t) => {
  const world = new World(t);
  world.configure({ agent: { providers: [{ name: "office", baseUrl: "http://127.0.0.1:1", headers: { "X-Key": "sesame" } }] } });
  for (const flags of [[], ["--json"]]) assert.match((await world.foregone(["config", ...flags])).stdout, /"X-Key":"\(hidden\)"/);
});

const aliases = Array.from({ length: 9 }, (_, at) => `k${at}: &k${at} [${Array(10).fill(at ? `*k${at - 1}` : "x")}]`);

for (const [fault, text, expected] of [
  ["an unknown id", "- id: agent\n- id: agnet\n", /bad\.yml:2: unknown id "agnet"; the ids are agent, /],
  ["an unknown key", "- id: agent\n  config:\n    maxsteps: 3\n", /bad\.yml:3: unknown key "maxsteps".*maxSteps/],
  ["a value out of range", steps(0), /bad\.yml:3: maxSteps must be a whole number from 1 to 1000000, not 0/],
  ["a value outside a list of choices", "- id: sandbox\n  config: {mode: open}\n", /bad\.yml:2: .*read-only, workspace-write/],
  ["a repeated key", `${steps(1)}    maxSteps: 2\n`, /bad\.yml:4: .*"maxSteps" appears twice/],
  ["a map in place of the list", "agent:\n  maxSteps: 3\n", /bad\.yml:1: expected a list of rows/],
  ["broken YAML", "- id: agent\n  config: [\n", /bad\.yml:\d+: not valid YAML/],
  ["aliases that stand for a billion values", aliases.join("\n"), /bad\.yml:\d+: .*more than 100000 values/],
  ["a disabled row that another needs", "- id: sandbox\n  disabled: true\n", /bad\.yml:2: the row sandbox is disabled, but/],
]) {
  test(`${fault} is exit 2 with one line that says where`, async (t) => {
    const run = await new World(t, { "bad.yml": text }).foregone(["run", "--patch", "bad.yml", "hi"]);
    assert.equal(run.code, 2);
    assert.match(run.stderr, expected);
    assert.equal(run.stderr.trimEnd().split("\n").length, 1);
  });
}

test("a disabled row's tools are not offered", async (t) => {
  const world = new World(t, { "off.yml": "- id: shell\n  disabled: true\n" });
  const { events } = await world.turn(["--patch", "off.yml", ...world.script([{ text: "ok" }]), "hi"]);
  const tools = events.find((event) => event.type === "prefix").tools.map((tool) => tool.name);
  assert.deepEqual([tools.includes("read"), tools.includes("bash")], [true, false]);
});
