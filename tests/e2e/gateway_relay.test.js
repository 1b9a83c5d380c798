import assert from "node:assert/strict";
import http from "node:http";
import test from "node:test";
import { call, chatModel, chunk, sse } from "../support/chat_model.js";
import { Agent, gatewayFor, startGateway, toolsOf } from "../support/gateway.js";
import { listen } from "../support/strict_model.js";
import { until, World } from "../support/world.js";

const messages = [{ role: "user", content: "Hello" }];
const post = (gateway, body) => gateway.request("/v1/chat/completions", { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) });
const streaming = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
const withoutComments = (text) => text.replaceAll(/^:\n\n/gm, "");

test("unknown fields and exact numbers pass in both directions", async (t) => {
  const odd = '"novel":{"big":12345678901234567890,"tenth":0.10}';
  const calls = chunk({ tool_calls: [{ index: 0, id: "odd:id", function: { name: "bash", arguments: '{ "command": "ls" }' }, novel: 1 }] });
  const reply = `data: {"choices":[{"index":0,"delta":{"content":"Hi",${odd}}}],${odd}}\n\n${calls}${chunk({}, "tool_calls")}${sse("[DONE]")}`;
  let received = "";
  const provider = http.createServer((request, response) => request.on("data", (bytes) => (received += bytes)).on("end", () => streaming(response).end(reply)));
  const gateway = await startGateway(new World(t), { flags: ["-m", "openai/x", "--base-url", `http://127.0.0.1:${await listen(t, provider)}`] });
  const message = `{"role":"user","content":[{"type":"image_url","image_url":{"url":"u"}}],${odd}}`;
  const answer = await post(gateway, `{"model":"m","stream":true,${odd},"tools":${JSON.stringify(toolsOf.pi)},"messages":[${message}]}`);
  assert.equal(withoutComments(answer.text), reply);
  assert.ok(received.startsWith(`{"model":"x","stream":true,${odd},`) && received.endsWith(`${message}]}`), received);
});

test("text arrives as it is written, and a hang-up cancels the upstream request", async (t) => {
  let closed = false;
  const endless = (response) => streaming(response.on("close", () => (closed = true))).write(chunk({ role: "assistant", content: "So far <CHISEL" }));
  const { gateway } = await gatewayFor(t, [endless]);
  const stream = await new Agent(gateway).openai.chat.completions.create({ model: "m", messages, tools: toolsOf.pi, stream: true });
  const chunks = stream[Symbol.asyncIterator]();
  const first = await chunks.next();
  assert.equal(first.value.choices[0].delta.content, "So far ");
  await chunks.return();
  await until(() => closed);
  await until(async () => /abandoned_total 1\n[^]*in_flight 0\n/.test((await gateway.request("/metrics")).text));
});

test("a hang-up before the provider's first byte cancels the request too", async (t) => {
  let closed = false;
  const { model, gateway } = await gatewayFor(t, [(response) => response.on("close", () => (closed = true))]);
  const controller = new AbortController();
  const asked = new Agent(gateway).openai.chat.completions.create({ model: "m", messages }, { signal: controller.signal });
  await until(() => model.requests.length > 0);
  controller.abort();
  await assert.rejects(asked);
  await until(() => closed);
});

test("errors keep their status and Retry-After, and each key stays on its side", async (t) => {
  const complaint = (request) => ({ error: { message: `slow down, ${request.headers.authorization}` } });
  const world = new World(t);
  const model = await chatModel(t, [
    (response, request) => response.writeHead(429, { "retry-after": "7", "set-cookie": "a=b" }).end(JSON.stringify(complaint(request))),
    (response, request) => streaming(response).end(sse(complaint(request))),
    (response) => response.destroy(),
    (response) => response.destroy(),
  ]);
  const gateway = await startGateway(world, model, [], { DEEPSEEK_API_KEY: "the-provider-key" });
  const refused = await post(gateway, { messages });
  assert.deepEqual([refused.status, refused.headers["retry-after"], refused.headers["set-cookie"]], [429, "7", undefined]);
  assert.equal(refused.json().error.message, "slow down, Bearer ***");
  assert.match((await post(gateway, { messages, stream: true })).text, /slow down, Bearer \*\*\*/);
  assert.equal((await post(gateway, { messages })).status, 502);
  assert.equal(model.headers[0].authorization, "Bearer the-provider-key");
  assert.ok(!JSON.stringify(model.headers).includes(gateway.token));
});

test("a reply that is cut gives an error and no call; one that is filtered keeps its reason", async (t) => {
  const fragment = chunk({ tool_calls: [{ index: 0, id: "c", function: { name: "bash", arguments: '{"command":"ls","then":[{"run' } }] });
  const filtered = chunk({ content: "No" }, "content_filter") + sse("[DONE]");
  const replies = [fragment, fragment + chunk({}, "length") + sse("[DONE]"), filtered].map((text) => (response) => streaming(response).end(text));
  const { gateway } = await gatewayFor(t, replies);
  const ask = async () => withoutComments((await post(gateway, { messages, tools: toolsOf.pi, stream: true })).text);
  assert.match(await ask(), /^data: \{"error":.*cut off.*\n\n$/);
  assert.match(await ask(), /"arguments":"\{\}"[^]*"length"/);
  assert.equal(await ask(), filtered);
});

test("a tool's own `then` reaches the client", async (t) => {
  const { gateway } = await gatewayFor(t, [{ calls: [call("rule", { then: [1] })] }]);
  const own = { type: "function", function: { name: "rule", parameters: { type: "object", properties: { then: { type: "array" } } } } };
  const message = await new Agent(gateway, { tools: [...toolsOf.pi, own] }).step();
  assert.deepEqual([message.content, message.tool_calls[0].function.arguments], [null, '{"then":[1]}']);
});

test("it serves models, metrics and the panel behind the fence, and nothing that runs a tool", async (t) => {
  const { gateway } = await gatewayFor(t, []);
  assert.deepEqual((await new Agent(gateway).openai.models.list()).data.map(({ id }) => id), ["deepseek-flash"]);
  for (const path of ["/v1/models", "/metrics", "/plugins/harnessmm/panel", "/plugins/harnessmm/status"]) {
    assert.equal((await gateway.request(path)).status, 200, path);
    assert.equal((await gateway.request(path, { headers: { authorization: null } })).status, 401, path);
  }
  assert.equal((await gateway.request("/api/sessions")).status, 404);
  for (const body of ["{", "[]", '{"messages":[]}', "[".repeat(1000)]) assert.equal((await post(gateway, body)).status, 400, body);
});

test("it does not start without a model that it can serve, or with a bad rule", async (t) => {
  const world = new World(t);
  const refusal = async (...flags) => {
    const run = await world.foregone(["gateway", "--port", "0", ...flags]);
    assert.equal(run.code, 2);
    return run.stderr;
  };
  assert.match(await refusal(), /needs a model/);
  assert.match(await refusal("-m", "anthropic/x"), /speaks Chat Completions, one of deepseek/);
  assert.match(await refusal("-m", "openai/x"), /OPENAI_API_KEY is not set/);
  world.configure({ gateway: { clients: [{ name: "pi", tools: { edit: { success: "(" } } }] } });
  assert.match(await refusal("-m", "deepseek/x"), /success is no regular expression/);
});
