// The tool fetch, against loopback servers of the test's own.
import assert from "node:assert/strict";
import http from "node:http";
import { test } from "node:test";
import { chatModel } from "../support/chat_model.js";
import { listen } from "../support/strict_model.js";
import { resultsOf } from "../support/tools.js";
import { World } from "../support/world.js";

const page = (type, body, status = 200) => (response) => response.writeHead(status, { "content-type": type }).end(body);
const redirect = (location) => (response) => response.writeHead(302, { location, "set-cookie": "id=1" }).end();

/** Serves `routes`, and keeps each request. */
async function site(t, routes) {
  const seen = [];
  const port = await listen(t, http.createServer((request, response) => {
    seen.push(request);
    (routes[request.url] ?? page("text/html", "<h1>Not here</h1>", 404))(response);
  }));
  return { seen, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

function fetchAll(t, urls, config) {
  const world = new World(t);
  world.configure({ approval: { allow: ["fetch"] }, fetch: config });
  return resultsOf(world, urls.map((url) => ["fetch", { url }]));
}

test("HTML comes as readable text and other text as it is; the rest is an error that says why", async (t) => {
  const { url, host } = await site(t, {
    "/caf%C3%A9%20menu": page("text/html", "<script>x()</script><h1>Menu</h1><a href=tea>Tea</a>"),
    "/data": page("application/json", '{"a": "<b>"}\n'),
    "/empty": page("text/plain", ""),
    "/image": (response) => response.writeHead(200, { "content-type": "image/png" }).write("never ends"),
    "/packed": (response) => response.writeHead(200, { "content-encoding": "gzip" }).end("x"),
    "/short": (response) => response.writeHead(200, { "content-length": 100 }).write("part", () => response.destroy()),
  });
  const paths = ["/café menu", "/data", "/empty", "/image", "/packed", "/short", "/gone"];
  const [html, data, empty, ...failed] = await fetchAll(t, [...paths.map((path) => url + path), `ftp://${host}/`], { allowPrivate: [host] });
  assert.equal(html.text, `# Menu\n\n[Tea](${url}/tea)`);
  assert.equal(data.receipt.stdout, '{"a": "<b>"}\n');
  assert.equal(empty.text, "[the page has no text]");
  const reasons = [/binary \(image\/png\)/, /in gzip/, /closed the connection too early/, /answered 404: # Not here/, /not a URL of the form http/];
  reasons.forEach((reason, index) => assert.match(failed[index].receipt.error, reason));
});

test("a loopback server is refused however it is spelt, and gets no request", async (t) => {
  const { port, seen } = await site(t, {});
  const hosts = ["127.0.0.1", "localhost", "127.1", "0x7f000001", "2130706433", "0177.0.0.1", "[::ffff:127.0.0.1]"];
  const world = new World(t);
  world.configure({ approval: { allow: ["fetch"] } });
  const calls = hosts.map((host) => ["fetch", { url: `http://${host}:${port}/` }]);
  const results = await resultsOf(world, calls, { env: { NO_PROXY: hosts.join() } });
  for (const result of results) assert.match(result.receipt.error, /not public.*allowPrivate/);
  assert.deepEqual(seen, []);
});

test("each redirect is checked, counted, and sent without credentials", async (t) => {
  const other = await site(t, {});
  const { url, host, seen } = await site(t, {
    "/old": redirect("new"),
    "/new": page("text/plain", "moved"),
    "/away": redirect(other.url),
    "/loop": redirect("/loop"),
  });
  const [moved, away, loop] = await fetchAll(t, [`http://me:pw@${host}/old#part`, `${url}/away`, `${url}/loop`], { allowPrivate: [host] });
  assert.equal(moved.text, `[redirected to ${url}/new#part]\nmoved`);
  assert.deepEqual(seen.slice(0, 2).map(({ headers }) => [headers.authorization, headers.cookie]), [[`Basic ${btoa("me:pw")}`, undefined], [undefined, undefined]]);
  assert.match(away.receipt.error, /not public/);
  assert.deepEqual(other.seen, []);
  assert.match(loop.receipt.error, /more than 10 times/);
});

test("a long or endless page is cut, and its receipt says so", async (t) => {
  const endless = (response) => {
    const more = () => response.write("x".repeat(1 << 20));
    response.on("drain", more);
    more();
  };
  const { url } = await site(t, { "/fits": page("text/plain", "x".repeat(1000)), "/long": page("text/plain", "中".repeat(400)), "/endless": endless });
  const results = await fetchAll(t, [`${url}/fits`, `${url}/long`, `${url}/endless`], { allowPrivate: ["127.0.0.0/8"], maxBytes: 1000 });
  assert.deepEqual(results.map(({ receipt }) => Boolean(receipt.stdout_truncated)), [false, true, true]);
  assert.equal(results[1].text, `${results[1].receipt.stdout}\n[cut after 999 of 1200 bytes]`);
  assert.match(results[2].text, /x\n\[cut after 1000 of at least \d+ bytes]$/);
});

test("a page that stalls times out", async (t) => {
  const { url, host } = await site(t, { "/": (response) => response.write("a start") });
  const [{ receipt }] = await fetchAll(t, [url], { allowPrivate: [host], timeout: 1 });
  assert.deepEqual([receipt.timed_out, receipt.error], [true, "the page did not arrive within 1 s"]);
});

test("in `run` nothing is fetched without the user's word", async (t) => {
  const { url, host, seen } = await site(t, {});
  const world = new World(t);
  world.configure({ fetch: { allowPrivate: [host] } });
  const [result] = await resultsOf(world, [["fetch", { url }]]);
  assert.match(result.text, /denied.*add fetch to `allow`/);
  assert.deepEqual(seen, []);
});

test("the first request, with every default tool, is under 5,000 bytes", async (t) => {
  const model = await chatModel(t, [{ text: "Hello." }]);
  await new World(t).turn([...model.flags, "say hello"]);
  const names = model.requests[0].tools.map((tool) => tool.function.name);
  for (const name of ["bash", "read", "write", "edit", "fetch", "remember", "recall"]) assert.ok(names.includes(name), name);
  t.diagnostic(`${model.sizes[0]} bytes`);
  assert.ok(model.sizes[0] < 5000);
});
