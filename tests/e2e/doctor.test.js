import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { assertFits } from "../support/schemas.js";
import { listen } from "../support/strict_model.js";
import { World } from "../support/world.js";

/** A provider that lists one model for the key `test-key`, and repeats any other key in its refusal. */
async function provider(t) {
  const seen = [];
  const port = await listen(t, http.createServer(({ method, url, headers }, response) => {
    seen.push(`${method} ${url}`);
    const key = headers["x-api-key"] ?? headers.authorization?.slice("Bearer ".length);
    if (url.endsWith("/reset/models")) response.destroy();
    else if (url !== "/v1/models") response.writeHead(404).end();
    else if (key === "test-key") response.end('{"data":[{"id":"big"}]}');
    else response.writeHead(401).end(JSON.stringify({ error: { message: `bad key ${key}` } }));
  }));
  return { seen, flags: (model = "deepseek/big", base = "v1") => ["-m", model, "--base-url", `http://127.0.0.1:${port}/${base}`] };
}

/** Each check as `status: detail`, by its name. */
async function doctor(world, flags, env) {
  const run = await world.foregone(["doctor", "--json", ...flags], { env });
  const { ok, checks } = assertFits("doctor", JSON.parse(run.stdout));
  assert.equal(run.code, ok ? 0 : 1);
  return { ok, ...Object.fromEntries(checks.map(({ check, status, detail }) => [check, `${status}: ${detail}`])) };
}

test("a sound set-up passes, with one announced request that costs nothing, or none with --offline", async (t) => {
  const [world, { flags, seen }] = [new World(t), await provider(t)];
  const run = await world.foregone(["doctor", ...flags()]);
  assert.equal(run.code, 0, run.stdout);
  assert.deepEqual(run.stdout.match(/^\w+(?= +ok )/gm), ["home", "config", "trust", "sandbox", "model", "key", "server"]);
  assert.match(run.stderr, /Asking 127.0.0.1:\d+ for its list of models, with the key/);
  assert.equal((await doctor(world, [...flags(), "--offline"])).server, "skipped: --offline");
  assert.deepEqual(seen, ["GET /v1/models"]);
});

test("what the server says of the key and the model comes with a remedy, and without the key", async (t) => {
  const [world, { flags }] = [new World(t), await provider(t)];
  const server = async (...args) => (await doctor(world, ...args)).server;
  assert.match(await server(flags(), { DEEPSEEK_API_KEY: "a-wrong-key" }), /^problem.*401 \(bad key \*\*\*\): check the key in DEEPSEEK_API_KEY/);
  assert.match(await server(flags("anthropic/big"), { ANTHROPIC_API_KEY: "test-key" }), /^ok/);
  assert.match(await server(flags("deepseek/bog")), /^note.*does not list bog.*\[big]/);
  assert.match(await server(flags("deepseek/big", "v2")), /^note.*check the base URL/);
  assert.match(await server(flags("deepseek/big", "reset")), /^problem.*that the server is running/);
});

test("a missing model or key is named", async (t) => {
  const [world, { flags, seen }] = [new World(t), await provider(t)];
  assert.match((await doctor(world, [])).model, /^problem: no model is chosen: pass -m/);
  world.configure({ agent: { providers: [{ name: "office", baseUrl: flags().at(-1), keyVariable: "OFFICE_KEY" }] } });
  assert.match((await doctor(world, ["-m", "office/big"])).key, /^problem: OFFICE_KEY is not set: export/);
  assert.deepEqual(seen, []);
});

test("with a broken configuration the rest is still checked, and nothing is sent", async (t) => {
  const [world, { flags, seen }] = [new World(t, { ".foregone/config.yml": "[]" }), await provider(t)];
  world.configure({ shell: { timeout: 0 } });
  const found = await doctor(world, flags());
  assert.match(found.config, /^problem: .*config.yml:1/);
  assert.match(found.trust, /^problem.*\.foregone\/config.yml.*foregone trust/);
  assert.match(found.sandbox, /^ok: bubblewrap.*default settings/);
  assert.deepEqual(seen, []);
  await world.foregone(["trust"]);
  assert.match((await doctor(world, flags())).trust, /^ok: 1 trusted file/);
});

test("a home that cannot be used, and a sandbox that cannot start, are problems", async (t) => {
  const world = new World(t);
  const flags = world.script([]);
  assert.match((await doctor(world, flags, { FOREGONE_HOME: world.write("file", "") })).home, /^problem.*FOREGONE_HOME/);
  fs.mkdirSync(world.path("bin"));
  assert.match((await doctor(world, flags, { PATH: world.path("bin") })).sandbox, /^problem.*bubblewrap/);
  assert.match((await doctor(world, [...flags, "--sandbox", "danger-full-access"])).sandbox, /^note.*unconfined/);
  world.write(path.join(world.home, "foregone.db"), "no database".repeat(100));
  assert.match((await doctor(world, flags)).home, /^problem.*foregone\.db/);
});
