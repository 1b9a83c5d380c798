import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { exercised, openapi, referredFiles, startApi } from "../support/api.js";
import { call, chatModel, chunk, sse } from "../support/chat_model.js";
import { lesson, roman } from "../support/roman_detector.js";
import { connect, startServer } from "../support/server.js";
import { subtask, taskModel } from "../support/task_model.js";
import { writes } from "../support/task_runs.js";
import { until, World } from "../support/world.js";

const SUM = { prompt: "What is 6*7?", wait: true };
const asks = (event) => event.approval;
const ends = (event) => event.result;
const ofType = (type) => (event) => event.type === type;
const never = () => new Promise(() => {});
const operations = Object.entries(openapi.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })));

async function setUp(t, replies, config) {
  const world = new World(t);
  if (config) world.configure(config);
  const model = replies && (await chatModel(t, replies));
  const api = await startApi(world, model?.flags);
  return { world, model, api, session: await api.newSession() };
}

test("with no model the fast path answers, and anything else says how to set one", async (t) => {
  const { world, api, session } = await setUp(t);
  const { model, workspace } = await api.get("host");
  assert.deepEqual([model, workspace], ["", world.workspace]);
  const result = await api.post(`${session}/turns`, SUM);
  assert.deepEqual([result.text, result.zero_model], ["6 × 7 = 42", true]);
  assert.match((await api.post(`${session}/turns`, { ...SUM, answerer: "model" })).error, /-m/);
  assert.deepEqual((await api.get("sessions")).sessions.map(({ title }) => title), [SUM.prompt]);
  assert.equal((await world.foregone(["serve", "--port", "0", "-m", "nobody/x"])).code, 2);
});

test("a turn may name its model, also for a session whose own cannot be used", async (t) => {
  const { world, api, session } = await setUp(t, []);
  await api.post(`${session}/turns`, SUM);
  await api.stop();
  const bare = await startApi(world);
  assert.match((await bare.send("POST", `${session}/turns`, SUM)).text, /--base-url/);
  const [, model] = world.script([{ text: "Hello." }]);
  assert.equal((await bare.post(`${session}/turns`, { prompt: "Greet", model, wait: true })).text, "Hello.");
});

test("a turn outlives its client, and its approval waits for the next", async (t) => {
  const { world, model, api, session } = await setUp(t, [...writes("a", "1"), ...writes("b", "2"), ...writes("c", "3"), { text: "Done." }]);
  const client = await connect(api);
  const body = JSON.stringify({ prompt: "Write", wait: true });
  client.socket.write(`POST /api/${session}/turns HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${api.token}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  const first = await until(async () => (await api.get(session)).state.approval);
  client.socket.destroy();

  const stream = api.follow(session);
  assert.deepEqual((await stream.next(asks)).approval, first);
  assert.equal((await api.get("sessions")).sessions[0].activity, "waiting");
  for (const [method, path] of [["POST", "/turns"], ["POST", "/release"], ["DELETE", ""]]) {
    assert.equal((await api.send(method, session + path)).status, 409);
  }
  await api.post(`${session}/approvals/${first.id}`, { choice: "deny", reason: "not that one" });
  const second = (await stream.next(({ approval }) => approval && approval.id !== first.id)).approval;
  assert.equal((await api.send("POST", `${session}/approvals/${first.id}`, { choice: "once" })).status, 404);
  await api.post(`${session}/approvals/${second.id}`, { choice: "session" });
  assert.equal((await stream.next(ends)).result.text, "Done.");
  assert.deepEqual(["a", "b", "c"].map((name) => world.exists(name)), [false, true, true]);
  assert.match(model.requests[1].messages.at(-1).content, /not that one/);
});

test("a cancelled turn runs nothing, and can be taken up again", async (t) => {
  const { world, api, session } = await setUp(t, [...writes("a", "1"), { text: "Left it." }]);
  await api.post(`${session}/turns`, { prompt: "Write" });
  await api.follow(session).next(asks);
  assert.deepEqual([await api.post(`${session}/cancel`), await api.post(`${session}/cancel`)], [{ cancelled: true }, { cancelled: false }]);
  const { state } = await api.get(session);
  assert.deepEqual([state.activity, state.approval, state.result.error, world.exists("a")], ["idle", undefined, "interrupted", false]);
  assert.equal((await api.post(`${session}/turns`, { wait: true })).text, "Left it.");
});

test("a stream resumes in the middle of a reply, and says when that reply was dropped", async (t) => {
  let upstream;
  const begin = (response) => (upstream = response).writeHead(200, { "content-type": "text/event-stream" }).write(chunk({ content: "Hé" }));
  const { api, session } = await setUp(t, [begin, begin]);
  await api.post(`${session}/turns`, { prompt: "Greet" });
  const first = api.follow(session);
  await first.next(ofType("text_delta"));
  first.close();
  upstream.write(chunk({ content: "llo" }));
  const second = api.follow(session, first.ids.at(-1));
  assert.equal((await second.next(ofType("text_delta"))).text, "llo");

  upstream.destroy();
  await second.next(ofType("draft_dropped"));
  assert.equal((await second.next(ofType("text_delta"))).text, "Hé");
  upstream.end(chunk({}, "stop") + sse("[DONE]"));
  await second.next(ends);
  assert.deepEqual(second.ids.filter((id, at) => second.events[at].type === "assistant"), ["3"]);
});

test("a stream resumes after a restart, and follows what another process writes", async (t) => {
  const { world, api, session } = await setUp(t);
  const before = api.follow(session);
  await api.post(`${session}/turns`, SUM);
  await before.next(ends);
  assert.equal((await api.stop()).code, 0);
  assert.equal(await before.ended, true);

  const again = await startApi(world);
  const after = again.follow(session, before.ids.findLast(Boolean));
  await after.next(ofType("state"));
  await world.turn(["--resume", "last", "What is 2+3?"]);
  await after.next(ofType("assistant"));
  assert.deepEqual(after.ids.filter(Boolean), ["4", "5"]);
  for (const id of ["6", "-1", "x", "1.2"]) assert.equal((await again.send("GET", `${session}/events?after=${id}`)).status, 400);
  await again.erase(session);
  await after.next(ofType("deleted"));
  assert.equal((await again.send("GET", session)).status, 404);
});

test("a reader that has stalled holds up nobody, and then misses nothing", async (t) => {
  const { api, session } = await setUp(t, () => ({ text: "word ".repeat(200_000) }), { compaction: { contextWindow: 100_000_000 } });
  const stalled = await connect(api);
  stalled.socket.pause().write(`GET /api/${session}/events HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer ${api.token}\r\n\r\n`);
  for (let turn = 0; turn < 5; turn++) assert.equal((await api.post(`${session}/turns`, { prompt: "Talk", wait: true })).error, undefined);
  stalled.socket.resume();
  await until(() => stalled.received.includes("id: 11\n"));
  assert.deepEqual(stalled.received.match(/(?<=^id: )\d+$/gm).map(Number), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
});

test("an agent is let go when it is idle, on request, or for another", async (t) => {
  const { world, model, api, session } = await setUp(t, [never], { api: { maxAgents: 1 } });
  const isFree = async (path) => {
    const { code, stderr } = await world.turn(["--resume", path.split("/")[1], ...model.flags, "What is 1+1?"]);
    if (code !== 0) assert.match(stderr, /in use/);
    return code === 0;
  };
  await api.post(`${session}/turns`, SUM);
  assert.equal(await isFree(session), false);
  await api.post(`${session}/release`);
  assert.equal(await isFree(session), true);
  await api.post(`${session}/turns`, SUM);
  await api.post(`${await api.newSession()}/turns`, { prompt: "Think" });
  assert.equal(await isFree(session), true);
  assert.equal((await api.send("POST", `${session}/turns`, SUM)).status, 429);

  world.configure({ api: { agentIdleSeconds: 1 }, approval: { allow: ["bash"] } });
  const hasty = await startApi(world, world.script([{ calls: [call("bash", { command: "until [ -e go ]; do sleep 0.05; done" })] }, { text: "Up." }]));
  const { pid } = hasty.running.child;
  const hasSandbox = () => spawnSync("pgrep", ["-P", pid]).status === 0;
  await hasty.post(`${session}/turns`, { prompt: "Start" });
  await until(hasSandbox);
  world.write("go", "");
  await until(() => !hasSandbox());
  assert.equal(await isFree(session), true);
  assert.equal((await api.stop()).code, 0);
});

test("a session that another process holds, or of another folder, takes no turn", async (t) => {
  const { world, api, session } = await setUp(t);
  await api.post(`${session}/turns`, SUM);
  const other = await startApi(world);
  for (const reply of [await other.send("POST", `${session}/turns`, SUM), await other.send("DELETE", session)]) {
    assert.deepEqual([reply.status, /in use/.test(reply.text)], [409, true]);
  }
  const elsewhere = (await world.turn(["-C", world.write("sub/x", "").slice(0, -2), "What is 1+1?"])).result.session;
  assert.match((await api.send("POST", `sessions/${elsewhere}/turns`, SUM)).text, /belongs to/);
});

test("a body that does not fit the document is refused, and starts nothing", async (t) => {
  const { api, session } = await setUp(t);
  for (const body of ["{", "[]", { prompt: 1 }, { promt: "x" }, { prompt: " " }, { prompt: "x", model: "nobody/x" }]) {
    assert.equal((await api.send("POST", `${session}/turns`, body)).status, 400, JSON.stringify(body));
  }
  assert.match((await api.send("POST", "tasks", {})).body.error.message, /goal/);
  assert.equal((await api.send("GET", "sessions?limit=0")).status, 400);
  assert.equal((await api.get(session)).entries, 0);
});

test("a task is started, interrupted, resumed, followed and erased", async (t) => {
  const world = new World(t);
  const plan = [subtask(1, "Page", ["page.html"])];
  const model = await taskModel(t, { plans: [never, plan], work: { Page: writes("page.html", "<script>1</script>") } });
  const api = await startApi(world, model.flags);
  const task = `tasks/${(await api.post("tasks", { goal: "Make a page", out: "site" })).id}`;
  const first = api.follow(task);
  await until(() => model.asked.planner.length === 1);
  assert.equal((await api.send("DELETE", task)).status, 409);
  assert.deepEqual(await api.post(`${task}/cancel`), { cancelled: true });
  await first.ended;
  await api.post(`${task}/resume`);
  const second = api.follow(task, first.ids.at(-1));
  await second.ended;

  const { status, events, rounds } = await api.get(task);
  assert.deepEqual([status, world.exists("site/page.html")], ["passed", true]);
  assert.deepEqual([...first.events, ...second.events].map(({ position }) => position), [...Array(events).keys()]);
  const { text, headers } = await api.send("GET", `${task}/artifacts/${rounds[0].subtasks[0].files[0].sha256}`);
  assert.deepEqual([text, headers["content-type"], headers["content-disposition"]], ["<script>1</script>", "application/octet-stream", "attachment"]);
  await api.erase(task);
  assert.deepEqual(await api.get("tasks"), { tasks: [] });
});

test("a detector is promoted only with a confirmation, and a fact is forgotten", async (t) => {
  const world = new World(t);
  await world.foregone(["detectors", "learn", roman(14), ...world.script(lesson())]);
  await world.turn(["Note it", ...world.script([{ calls: [call("remember", { text: "Fridays" })] }, { text: "Noted." }])]);
  const api = await startApi(world);
  const detector = "detectors/roman-numerals";
  assert.deepEqual(await api.post(`${detector}/test`), { passed: true });
  for (const body of [{}, { confirm: false }]) assert.equal((await api.send("POST", `${detector}/promote`, body)).status, 400);
  assert.equal((await api.get(detector)).tier, "candidate");
  const { path } = await api.post(`${detector}/promote`, { confirm: true });
  assert.equal(world.exists(path), true);
  await api.erase(detector);
  assert.ok((await api.get("detectors")).detectors.every(({ tier }) => tier === "built-in"));

  const { facts: [fact] } = await api.get("memory");
  await api.erase(`memory/${fact.id}`);
  assert.deepEqual([fact.text, await api.get("memory")], ["Fridays", { facts: [] }]);
});

test("Markdown keeps HTML as text, unsafe links without an address, and images unloaded", async (t) => {
  const { api } = await setUp(t);
  const parsed = async (text) => (await api.post("markdown", { texts: [text] })).trees[0].slice(2);
  const inline = async (text) => (await parsed(text))[0].slice(2);
  assert.deepEqual(await inline("<b>&copy;&lt;</b> *é*"), ["<b>©<</b> ", ["em", {}, "é"]]);
  assert.deepEqual(await inline("![x](https://a.test/?a&amp;b)"), [["a", { href: "https://a.test/?a&b", "data-image": "" }, "x"]]);
  for (const address of ["javascript:x", "JaVa&#115;cript:x", "data:text/html,x", "/api/memory", "//a.test/http:", ""]) {
    assert.equal((await inline(`[x](${address})`))[0][0], "span");
  }
  assert.deepEqual(await parsed(""), []);
  assert.match(JSON.stringify(await parsed(`${">".repeat(500)} deep`)), /^(\["blockquote",\{\},|\[){40}"deep"/);
  for (const large of ["x".repeat(300_000), `[a]: http://${"b".repeat(9000)}\n\n${"[a] ".repeat(9000)}`]) {
    assert.deepEqual(await parsed(large), [["pre", {}, large]]);
  }
});

test("the cookie alone opens nothing under /api, and a gateway serves none of it", async (t) => {
  const { world, api } = await setUp(t);
  const traded = await api.request(`/?token=${api.token}`, { headers: { authorization: null } });
  const cookie = { authorization: null, cookie: traded.headers["set-cookie"][0].split(";")[0] };
  const gateway = await startServer(world, ["gateway", ...(await chatModel(t, [])).flags]);
  for (const { method, path } of operations.filter((one) => one.path.startsWith("/api/"))) {
    const target = path.replace(/\{\w+\}/g, "x");
    assert.equal((await api.request(target, { method, headers: cookie })).status, 403, path);
    assert.equal((await gateway.request(target, { method })).status, 404, path);
  }
  assert.equal((await gateway.request("/")).status, 303);
  const headers = { ...cookie, "x-foregone-key": traded.headers.location.split("#key=")[1] };
  assert.equal((await api.request("/api/memory", { headers })).status, 200);
});

test("the document is served whole, and each path takes just the methods that it lists", async (t) => {
  const { api } = await setUp(t);
  assert.deepEqual(await api.get("openapi.json"), openapi);
  for (const name of referredFiles) assert.ok((await api.get(`/schemas/${name}`)).title);
  for (const [path, methods] of Object.entries(openapi.paths)) {
    const { allow } = (await api.request(path.replace(/\{\w+\}/g, "x"), { method: "PUT" })).headers;
    assert.deepEqual(allow.toLowerCase().split(", ").filter((name) => name !== "head"), Object.keys(methods).sort(), path);
  }
  assert.equal((await api.get("tools")).tools.find(({ name }) => name === "bash").headline, "command");
  assert.equal((await api.get("plugins")).plugins.find(({ id }) => id === "workbench").mounted, true);
});

test("the tests above have had a reply that fits the document from every operation", () => {
  assert.deepEqual([...exercised].sort(), operations.map(({ operationId }) => operationId).sort());
});
