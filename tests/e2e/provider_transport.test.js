// Between the host and a model: streams, failures, TLS and proxies.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import { test } from "node:test";
import { call, chatModel, chunk, sse } from "../support/chat_model.js";
import { listen } from "../support/strict_model.js";
import { World, until } from "../support/world.js";

const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
const refuse = (status, message, headers) => (response) =>
  response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));
const writing = chunk({ tool_calls: [{ index: 0, id: "w", function: { name: "write", arguments: '{"path":"a","content":"b"}' } }] });
const twoSteps = [{ calls: [call("bash", { command: "true" })] }, { text: "done" }];

function assertOneLine(run, code, pattern) {
  assert.equal(run.code, code);
  assert.match(run.stderr, pattern);
  assert.equal(run.stderr.trim().split("\n").length, 1, run.stderr);
}

/** A self-signed certificate, in a folder of its own that is hashed as OpenSSL wants. */
function certificate(world, name) {
  const folder = world.path(`../${name}`);
  const [keyFile, file] = [`${folder}.key`, `${folder}/cert.pem`];
  fs.mkdirSync(folder);
  const subject = ["-subj", `/CN=${name}`, "-addext", `subjectAltName=DNS:${name}`];
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", keyFile];
  execFileSync("openssl", ["req", "-x509", ...subject, ...key, "-out", file], { stdio: "pipe" });
  execFileSync("openssl", ["rehash", folder]);
  return { file, folder, tls: { key: fs.readFileSync(keyFile), cert: fs.readFileSync(file) } };
}

/** A proxy that takes everything to the loopback `port`, whatever name is asked for. */
async function proxyTo(t, port) {
  const seen = [];
  const admits = (request) => seen.push(`${request.method} ${request.url}`) && request.headers["proxy-authorization"] === `Basic ${btoa("me:p@ss")}`;
  const server = http.createServer((request, response) => {
    if (!admits(request)) return response.writeHead(407).end();
    const options = { host: "127.0.0.1", port, method: request.method, path: new URL(request.url).pathname, headers: request.headers };
    request.pipe(http.request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))));
  });
  server.on("connect", (request, socket) => {
    socket.on("error", () => {});
    if (!admits(request)) return socket.end("HTTP/1.1 407 Who\r\nContent-Length: 4\r\n\r\nWho?");
    const upstream = net.connect(port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    socket.pipe(upstream.on("error", () => socket.destroy())).pipe(socket);
  });
  const address = `127.0.0.1:${await listen(t, server)}`;
  return { seen, address, url: `http://me:p%40ss@${address}` };
}

test("steps share one TLS connection, trusted through a file or a hashed folder", async (t) => {
  const world = new World(t);
  const { file, folder, tls } = certificate(world, "localhost");
  const long = "long ".repeat(200_000);
  for (const env of [{ SSL_CERT_FILE: file }, { SSL_CERT_DIR: folder }]) {
    const named = (response, request) => stream(response).end(chunk({ content: request.socket.servername + long }, "stop"));
    const model = await chatModel(t, [twoSteps[0], named], { tls });
    const { result } = await world.turn([...model.flags, "go"], { env });
    assert.ok(result.text === `localhost${long}`, result.error);
    assert.equal(model.connections, 1);
  }
});

test("an untrusted certificate, or one for another name, is refused before the key is sent", async (t) => {
  const world = new World(t);
  const other = certificate(world, "other.test");
  for (const [tls, env, reason] of [
    [certificate(world, "localhost").tls, {}, /self-signed/],
    [other.tls, { SSL_CERT_FILE: other.file }, /hostname mismatch/],
  ]) {
    const model = await chatModel(t, [], { tls });
    assertOneLine(await world.foregone(["run", ...model.flags, "go"], { env }), 1, reason);
    assert.deepEqual(model.requests, []);
  }
});

test("HTTPS_PROXY gives one tunnel, and a wrong password one line", async (t) => {
  const world = new World(t);
  const { file, tls } = certificate(world, "model.test");
  const model = await chatModel(t, twoSteps, { tls });
  const proxy = await proxyTo(t, model.port);
  const args = ["run", "-m", "deepseek/x", "--base-url", "https://model.test/v1", "go"];
  assert.equal((await world.foregone(args, { env: { SSL_CERT_FILE: file, HTTPS_PROXY: proxy.url } })).stdout, "done\n");
  assert.deepEqual(proxy.seen, ["CONNECT model.test:443"]);
  assert.equal(model.headers[0]["proxy-authorization"], undefined);

  const refused = await world.foregone(args, { env: { https_proxy: `me:wrong@${proxy.address}` } });
  assertOneLine(refused, 1, /407: check HTTPS_PROXY and its user and password/);
  assert.doesNotMatch(refused.stderr, /wrong/);
});

test("a proxy cannot answer in the server's place", async (t) => {
  const forged = `HTTP/1.1 200 OK\r\n\r\nHTTP/1.1 200 OK\r\n\r\n${chunk({ content: "forged" }, "stop")}`;
  const proxy = http.createServer().on("connect", (request, socket) => socket.on("error", () => {}).end(forged));
  const env = { HTTPS_PROXY: `127.0.0.1:${await listen(t, proxy)}` };
  const run = await new World(t).foregone(["run", "-m", "deepseek/x", "--base-url", "https://model.test/v1", "go"], { env });
  assertOneLine(run, 1, /bytes of its own/);
});

test("http_proxy relays plain requests, without the key; loopback is not proxied", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, () => ({ text: "done" }));
  const proxy = await proxyTo(t, model.port);
  const options = { env: { http_proxy: proxy.url } };
  await world.turn(["-m", "deepseek/x", "--base-url", "http://model.test/v1", "go"], options);
  await world.turn([...model.flags, "go"], options);
  assert.deepEqual(proxy.seen, ["POST http://model.test/v1/chat/completions"]);
  assert.deepEqual(model.headers.map((headers) => headers.authorization), [undefined, "Bearer test-key"]);
});

test("a missing key, a closed port and a bad address each give one line", async (t) => {
  const world = new World(t);
  const server = net.createServer();
  const url = `http://127.0.0.1:${await listen(t, server)}`;
  await new Promise((resolve) => server.close(resolve));
  world.configure({ agent: { providers: [{ name: "openai", baseUrl: url }] } });
  assertOneLine(await world.foregone(["run", "-m", "openai/x", "go"]), 2, /OPENAI_API_KEY is not set: export/);
  assertOneLine(await world.foregone(["run", "-m", "ollama/x", "--base-url", url, "go"]), 1, /cannot connect to 127.*refused.*is running/);
  assertOneLine(await world.foregone(["run", "-m", "ollama/x", "--base-url", "localhost:1", "go"]), 2, /--base-url is not a URL/);
});

test("a refusal fails at once, with its cause and remedy and without the key", async (t) => {
  const world = new World(t);
  for (const [reply, pattern] of [
    [refuse(401, "Wrong: test-key"), /401 \(Wrong: \*\*\*\): check the key in DEEPSEEK_API_KEY/],
    [refuse(400, "Model Not Exist"), /Model Not Exist.*check the model's name, "deepseek-flash"/],
    [refuse(400, "max_tokens: 32000 > 4096"), /change maxOutputTokens/],
    [refuse(402, "Insufficient Balance"), /add credit/],
    [refuse(429, "Later", { "retry-after": "3600" }), /pause of 3600 s/],
    [(response) => response.end("<html><h1>Sign in</h1></html>"), /check the base URL: Sign in/],
    [(response) => response.end('{"error":{"message":"No go","code":400}}'), /deepseek: No go/],
    [(response) => stream(response).end(writing + sse({ error: { message: "No go", type: "invalid_request_error" } })), /No go/],
  ]) {
    const model = await chatModel(t, [reply]);
    assertOneLine(await world.foregone(["run", ...model.flags, "go"]), 1, pattern);
  }
  assert.equal(world.exists("a"), false);
});

for (const [fault, reply] of Object.entries({
  "a server error": refuse(503, "Busy"),
  "a stream that ends early": (response) => stream(response).end(writing),
  "a connection that drops": (response) => stream(response).write(writing, () => response.destroy()),
  "an empty reply": (response) => stream(response).end(chunk({}, "stop") + sse("[DONE]")),
  "a stream that only pings": (response) => {
    stream(response).write(writing);
    const timer = setInterval(() => response.write(`: ping\n\n${chunk({})}`), 50);
    response.on("close", () => clearInterval(timer));
  },
})) {
  test(`after ${fault}, nothing runs and the same request goes again`, async (t) => {
    const world = new World(t);
    if (fault.includes("pings")) world.configure({ agent: { stallSeconds: 1 } });
    const model = await chatModel(t, (body, number) => (number === 0 ? reply : { text: "done" }));
    const { result, results } = await world.turn([...model.flags, "go"]);
    assert.equal(result.text, "done");
    assert.deepEqual(results, []);
    assert.deepEqual(model.requests[1], model.requests[0]);
  });
}

test("Retry-After is honoured, and an interrupt ends the pause", async (t) => {
  const model = await chatModel(t, [refuse(429, "Slow down", { "retry-after": "20" })]);
  const running = new World(t).start(["run", ...model.flags, "go"]);
  await until(() => running.stderr.includes("trying again in 20.0 s"));
  running.child.kill("SIGINT");
  assert.equal((await running.done).code, 130);
});

test("an interrupt ends a stream that is still open", async (t) => {
  const model = await chatModel(t, [(response) => stream(response).write(chunk({ content: "so far" }))]);
  const running = new World(t).start(["run", "--json", ...model.flags, "go"]);
  await until(() => running.stdout.includes("so far"));
  running.child.kill("SIGINT");
  assert.equal((await running.done).code, 130);
});

test("a reply is complete without [DONE] on an open socket, and without streaming", async (t) => {
  const world = new World(t);
  for (const reply of [
    (response) => stream(response).write(chunk({ content: "done" }, "stop")),
    (response) => response.end(JSON.stringify({ choices: [{ message: { content: "done" } }] }, null, 2)),
  ]) {
    const model = await chatModel(t, [reply]);
    assert.equal((await world.turn([...model.flags, "go"])).result.text, "done");
  }
});

test("a proxy setting that cannot work is named, and is what every test starts with", async (t) => {
  const world = new World(t);
  assert.deepEqual([world.env.HTTP_PROXY, world.env.HTTPS_PROXY].map((url) => new URL(url).port), ["0", "0"]);
  const run = await world.foregone(["run", "-m", "deepseek/x", "--base-url", "https://model.test/v1", "go"]);
  assertOneLine(run, 1, /HTTPS_PROXY must have the form/);
});
