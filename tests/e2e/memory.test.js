import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { startApi } from "../support/api.js";
import { World, jsonLines, until } from "../support/world.js";

async function use(world, tool, list, flags = []) {
  const script = world.script([{ calls: list.map((args) => ({ tool, args })) }, { text: "Done." }]);
  const run = await world.turn([...script, ...flags, "use your memory"]);
  assert.equal(run.code, 0, run.stderr);
  return run.results.map((result) => result.text);
}
const remember = (world, ...texts) => use(world, "remember", texts.map((text) => ({ text })));
const recall = async (world, queries, flags) =>
  (await use(world, "recall", queries.map((query) => ({ query })), flags)).map((text) => text.match(/^#\d+/gm)?.join() ?? text);
const listed = async (world, ...flags) => jsonLines((await world.foregone(["memory", "list", "--json", ...flags])).stdout);

test("a later session recalls facts by English and Chinese words", async (t) => {
  const world = new World(t);
  await remember(world, "Deploys go through the café's staging box", "生产数据库是Postgres，周五不部署", "我的猫叫小白");
  const found = await recall(world, ["deploying", "CAFE", "部署", "我们的数据库是什么？", "ｐｏｓｔｇｒｅｓ", "猫", "署部", ""]);
  assert.deepEqual(found, ["#1", "#1", "#2", "#2", "#2", "#3", "Nothing found.", "#3,#2,#1"]);
});

test("a query is never search syntax", async (t) => {
  const world = new World(t);
  await remember(world, "alpha beta");
  const found = await recall(world, ['alpha NOT beta', '"alpha', "terms:alpha*", "NEAR(", "*", "'; DROP TABLE facts; --"]);
  assert.deepEqual(found, ["#1", "#1", "#1", "Nothing found.", "Nothing found.", "Nothing found."]);
});

test("a fact stays in its workspace unless it is global", async (t) => {
  const world = new World(t, { "../other/file": "" });
  await use(world, "remember", [{ text: "tabs here" }, { text: "tabs everywhere", global: true }, { text: "tabs here" }]);
  assert.deepEqual(await recall(world, ["tabs", ""], ["-C", "../other"]), ["#2", "#2"]);
  assert.deepEqual((await listed(world, "-C", "../other")).map((fact) => fact.text), ["tabs everywhere"]);
  assert.equal((await listed(world, "-C", "../other", "--all")).length, 2);
});

test("a blank or oversized fact is refused", async (t) => {
  const world = new World(t);
  const [blank, long] = await remember(world, " \n", "x".repeat(5000));
  assert.match(blank, /blank/);
  assert.match(long, /at most 4096 bytes/);
  assert.deepEqual(await listed(world), []);
});

test("forget leaves no copy of a fact, and a mistyped id forgets nothing", async (t) => {
  const world = new World(t);
  await remember(world, "the door code is zqxwv", "keep this");
  assert.equal((await world.foregone(["memory", "forget", "1", "9"])).code, 2);
  assert.equal((await listed(world)).length, 2);
  assert.equal((await world.foregone(["sessions", "delete", "last"])).code, 0);
  assert.equal((await world.foregone(["memory", "forget", "1"])).code, 0);
  for (const name of ["foregone.db", "foregone.db-wal"]) {
    const file = path.join(world.home, name);
    assert.ok(!fs.existsSync(file) || !fs.readFileSync(file).includes("zqxwv"), name);
  }
  assert.deepEqual(await recall(world, ["zqxwv", "keep"]), ["Nothing found.", "#2"]);
});

test("leave to change the workspace is no leave to remember", async (t) => {
  const world = new World(t);
  const calls = [{ tool: "write", args: { path: "a", content: "" } }, { tool: "remember", args: { text: "planted" } }];
  const api = await startApi(world, world.script([{ calls }]));
  const session = await api.newSession();
  const asked = (tool) => until(async () => {
    const { approval } = (await api.get(session)).state;
    return approval?.tool === tool && approval;
  });
  await api.post(`${session}/turns`, { prompt: "Go" });
  await api.post(`${session}/approvals/${(await asked("write")).id}`, { choice: "session" });
  assert.equal((await asked("remember")).grant, "every call of remember");
});
