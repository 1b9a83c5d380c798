import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { chatModel } from "../support/chat_model.js";
import { connect, startServer } from "../support/server.js";
import { until, World } from "../support/world.js";

const [STATUS, PANEL, HEALTH] = ["status", "panel", "health"].map((name) => `/plugins/harnessmm/${name}`);
const NO_TOKEN = { authorization: null };

async function serve(t, config, options) {
  const world = new World(t);
  if (config) world.configure({ serve: config });
  return { world, ...(await startServer(world, ["serve"], options)) };
}

const head = (server, line, more = "") =>
  `${line} HTTP/1.1\r\nHost: ${server.host}\r\nAuthorization: Bearer ${server.token}\r\n${more}\r\n`;
const statuses = (text) => [...text.matchAll(/HTTP\/1\.1 (\d{3}) /g)].map((match) => Number(match[1]));

/** Sends bytes, and gives all that comes back before the server closes. */
async function converse(server, bytes) {
  const connection = await connect(server);
  connection.socket.write(bytes);
  return connection.closed;
}

test("the token is made once, kept at 0600, and agreed on by servers that start together", async (t) => {
  const world = new World(t);
  const servers = await Promise.all([1, 2, 3].map(() => startServer(world)));
  const file = path.join(world.home, "token");
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  for (const { link, port } of servers) assert.equal(link, `http://127.0.0.1:${port}/?token=${world.read(file).trim()}`);
  assert.ok(servers[0].token.length >= 32);
});

test("FOREGONE_TOKEN takes its place, whatever characters it has, and reaches no log", async (t) => {
  const token = "s3cret+/=&#%?";
  const server = await serve(t, null, { env: { FOREGONE_TOKEN: token, FOREGONE_LOG: "debug" } });
  assert.equal(server.token, token);
  assert.equal((await server.request(HEALTH)).status, 200);
  assert.equal((await server.request(`/${new URL(server.link).search}`, { headers: NO_TOKEN })).status, 303);
  const { stderr, code } = await server.stop();
  assert.equal(code, 0);
  assert.match(stderr, /GET \/: 303/);
  assert.doesNotMatch(stderr, /s3cret/);
  assert.ok(!server.world.exists(path.join(server.world.home, "token")));
});

test("a token file with a BOM and CRLF is read, and an empty one is refused", async (t) => {
  const world = new World(t);
  world.write(path.join(world.home, "token"), "\ufeffmy-own-token\r\n");
  assert.equal((await startServer(world)).token, "my-own-token");
  world.write(path.join(world.home, "token"), "\n");
  const run = await world.foregone(["serve", "--port", "0"]);
  assert.equal(run.code, 2);
  assert.match(run.stderr, /token must hold/);
});

test("without the token every path and method is 401", async (t) => {
  const server = await serve(t);
  const wrong = [null, "Bearer", "Bearer x", `Bearer ${server.token}x`, `Bearer ${server.token.slice(0, -1)}`, server.token];
  for (const authorization of wrong) {
    for (const target of [STATUS, PANEL, HEALTH, "/", "/none", "/?token=", "/?token=x"]) {
      const reply = await server.request(target, { headers: { authorization } });
      assert.deepEqual([reply.status, reply.headers["www-authenticate"]], [401, "Bearer"], `${authorization} ${target}`);
      assert.match(reply.json().error.message, /FOREGONE_TOKEN/);
    }
  }
  assert.equal((await server.request(STATUS, { method: "POST", headers: NO_TOKEN })).status, 401);
  assert.equal((await server.request(HEALTH, { headers: { authorization: `bearer  ${server.token}` } })).status, 200);
});

test("a foreign Host or Origin is 403, even with the token", async (t) => {
  const server = await serve(t, { allowedHosts: ["Panel.Test"] });
  const status = async (headers) => (await server.request(HEALTH, { headers })).status;
  for (const host of ["other.test", "localhost.other.test", "127.0.0.1.other.test:80", "localhost:1@other.test"]) {
    assert.equal(await status({ host }), 403, host);
  }
  for (const origin of ["http://other.test", "null", "", "http://127.0.0.1:1", `${server.origin}.other.test`]) {
    assert.equal(await status({ origin }), 403, origin);
  }
  assert.deepEqual(statuses(await converse(server, head(server, `GET ${HEALTH}`, "Host: b\r\nConnection: close\r\n"))), [403]);
  assert.equal(await status({ origin: server.origin }), 200);
  assert.equal(await status({ host: "LOCALHOST:9" }), 200);
  assert.equal(await status({ host: "[::1]:9" }), 200);
  assert.equal(await status({ host: "panel.test", origin: "https://panel.test" }), 200);
});

test("the link trades the token for a cookie that only reads, and only at this port", async (t) => {
  const server = await serve(t);
  const traded = await server.request(`${PANEL}?session=a%20b&token=${server.token}`, { headers: NO_TOKEN });
  const [place, key] = traded.headers.location.split("#key=");
  assert.deepEqual([traded.status, place], [303, `${PANEL}?session=a%20b`]);
  assert.match(traded.headers["set-cookie"][0], /; HttpOnly; SameSite=Strict/);
  assert.ok(!JSON.stringify(traded.headers).includes(server.token));

  const cookie = traded.headers["set-cookie"][0].split(";")[0];
  const [name, value] = cookie.split("=");
  const status = async (at, headers, method) =>
    (await at.request(STATUS, { method, headers: { ...NO_TOKEN, ...headers } })).status;
  assert.equal(await status(server, { cookie: `a=b; ${name}=stale; ${cookie}` }), 200);
  assert.equal(await status(server, { authorization: `Bearer ${value}` }), 401);
  assert.equal(await status(server, { "x-foregone-key": key }), 401);
  assert.equal(await status(server, { cookie }, "POST"), 403);
  assert.equal(await status(server, { cookie, "x-foregone-key": key }, "POST"), 405);
  const other = await startServer(server.world);
  assert.equal(await status(other, { cookie: `${cookie}; foregone_${other.port}=${value}` }), 401);
  assert.match((await server.request(`//other.test/?token=${server.token}`, { headers: NO_TOKEN })).headers.location, /^\/#/);
});

test("a browser's cookie alone opens the pages and no data, since other ports see it too", async (t) => {
  const world = new World(t);
  const gateway = await startServer(world, ["gateway", ...(await chatModel(t, [])).flags]);
  for (const [server, data] of [[await startServer(world), "/api/sessions"], [gateway, "/metrics"]]) {
    for (const mark of [{ accept: "text/html,*/*" }, { "sec-fetch-site": "none" }]) {
      const traded = await server.request(`/?token=${server.token}`, { headers: { ...NO_TOKEN, ...mark } });
      const cookie = traded.headers["set-cookie"][0].split(";")[0];
      const ask = (target, more) => server.request(target, { headers: { ...NO_TOKEN, cookie, ...more } });
      const statuses = (targets, more) => Promise.all(targets.map(async (target) => (await ask(target, more)).status));
      assert.deepEqual(await statuses([PANEL, HEALTH, STATUS, data, "/none"]), [200, 200, 403, 403, 403]);
      assert.deepEqual(await statuses([STATUS, data], { "x-foregone-key": traded.headers.location.split("#key=")[1] }), [200, 200]);
    }
  }
});

test("the three routes answer GET and HEAD, and nothing else", async (t) => {
  const server = await serve(t);
  const { uptimeSeconds, ...health } = (await server.request(HEALTH)).json();
  assert.deepEqual(health, { ok: true, schema: "harnessmm-panel/v1" });
  assert.ok(Number.isInteger(uptimeSeconds));
  for (const target of [STATUS, PANEL, HEALTH]) {
    const bare = await converse(server, head(server, `HEAD ${target}`, "Connection: close\r\n"));
    assert.match(bare, /^HTTP\/1\.1 200 [^]*content-length: [1-9][^]*\r\n\r\n$/);
    assert.match(bare, /x-content-type-options: nosniff/);
    assert.match(bare, /content-security-policy: default-src 'none'/);
    assert.doesNotMatch(bare, /unsafe-/);
    for (const method of ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"]) {
      const reply = await server.request(target, { method });
      assert.deepEqual([reply.status, reply.headers.allow], [405, "GET, HEAD"]);
    }
  }
  assert.equal((await server.request("/plugins/harnessmm/none")).status, 404);
  assert.equal((await server.request(`${STATUS}?session=%ff'--`)).json().status.counters.requests, 0);
  assert.deepEqual(fs.readdirSync(server.world.home), ["token"]);
});

test("without the API there is no workbench, and / leads to the panel", async (t) => {
  const world = new World(t);
  const server = await startServer(world, ["serve", "--patch", world.write("patch.yml", "- {id: api, disabled: true}")]);
  assert.equal((await server.request("/")).headers.location, PANEL);
  assert.equal((await server.request("/api/sessions")).status, 404);
});

test("one connection carries requests in turn, even when they are sent at once", async (t) => {
  const server = await serve(t);
  const requests = head(server, `GET ${HEALTH}`) + head(server, "GET /none") + head(server, `GET ${HEALTH}`, "Connection: close\r\n");
  assert.deepEqual(statuses(await converse(server, requests)), [200, 404, 200]);
});

test("what is malformed or too large is refused, and its body is never taken for a request", async (t) => {
  const server = await serve(t, { idleSeconds: 10 });
  const inner = head(server, `GET ${HEALTH}`);
  const cases = [
    [400, "nonsense\r\n\r\n"],
    [400, head(server, "GET /%zz")],
    [400, head(server, `GET ${HEALTH}`, "Transfer-Encoding: gzip\r\n") + inner],
    [400, head(server, `GET ${HEALTH}`, "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n") + inner],
    [431, head(server, `GET ${HEALTH}`, `X-Long: ${"a".repeat(40_000)}\r\n`)],
    [431, head(server, `GET ${HEALTH}`, "X-Many: a\r\n".repeat(20_000))],
    [431, `GET /${"a".repeat(200_000)}`],
    [413, head(server, `GET ${HEALTH}`, "Content-Length: 9999999999\r\nExpect: 100-continue\r\n")],
    [413, `${head(server, `GET ${HEALTH}`, "Transfer-Encoding: chunked\r\n")}5\r\nhello\r\n0\r\n\r\n`],
    [405, head(server, `POST ${HEALTH}`, `Content-Length: ${inner.length}\r\n`) + inner],
    [413, head(server, `GET ${HEALTH}`, "Content-Length: 5000000\r\n") + "a".repeat(5_000_000)],
  ];
  for (const [status, bytes] of cases) {
    assert.deepEqual(statuses(await converse(server, bytes)), [status], bytes.slice(0, 200));
  }
  assert.equal((await server.request(HEALTH)).status, 200);
});

test("a client that is silent, dribbles its head or never reads is dropped", async (t) => {
  const server = await serve(t, { idleSeconds: 1 });
  const descriptors = () => fs.readdirSync(`/proc/${server.running.child.pid}/fd`).length;
  const before = descriptors();
  const [silent, slow, deaf] = await Promise.all([1, 2, 3].map(() => connect(server)));
  slow.socket.write("GET /");
  const dribble = setInterval(() => slow.socket.write("a"), 100);
  t.after(() => clearInterval(dribble));
  deaf.socket.pause().write(head(server, `GET ${PANEL}`).repeat(2000));
  assert.deepEqual(await Promise.all([silent.closed, slow.closed]), ["", ""]);
  await until(() => descriptors() === before);
  deaf.socket.resume();
  assert.ok(statuses(await deaf.closed).length < 2000);
});

test("past maxConnections a client gets 503, until one leaves", async (t) => {
  const server = await serve(t, { maxConnections: 2 });
  const [first, second] = [await connect(server), await connect(server)];
  assert.match(await (await connect(server)).closed, /^HTTP\/1\.1 503 [^]*maxConnections/);
  first.socket.destroy();
  await until(async () => (await server.request(HEALTH).catch(() => ({}))).status === 200);
  second.socket.destroy();
});

test("while it shuts down it answers 503, and then its port is free at once", async (t) => {
  const server = await serve(t, { shutdownSeconds: 600 });
  const unfinished = await connect(server);
  const request = head(server, `GET ${HEALTH}`);
  unfinished.socket.write(request + request.slice(0, -2));
  await until(() => unfinished.received.includes("uptimeSeconds"));
  const stopped = server.stop();
  await until(async () => (await server.request(HEALTH)).status === 503);
  unfinished.socket.write("\r\n");
  assert.deepEqual(statuses(await unfinished.closed), [200, 503]);
  assert.equal((await stopped).code, 0);
  assert.equal((await startServer(server.world, ["serve", "--port", server.port])).link, server.link);
});

test("an address that cannot be used is named, with the remedy", async (t) => {
  const { world, port } = await serve(t);
  const cases = [
    [["--port", port], 1, /cannot listen on 127\.0\.0\.1 port \d+: .*--port/],
    [["--port", "65536"], 2, /--port/],
    [["--bind", "not an address"], 2, /give an IP address/],
    [["--bind", "0.0.0.0", "--port", "0"], 2, /at least 16 characters/],
  ];
  for (const [args, code, message] of cases) {
    const run = await world.foregone(["serve", ...args], { env: { FOREGONE_TOKEN: "short" } });
    assert.deepEqual([run.code, run.stdout], [code, ""]);
    assert.match(run.stderr, message);
  }
});
