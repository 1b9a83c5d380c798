// What is said on each of the three wires, to servers that refuse what the real ones refuse.
import assert from "node:assert/strict";
import { test } from "node:test";
import { anthropicModel, unmarked } from "../support/anthropic_model.js";
import { assertEachExtendsTheLast, call, chatModel, chunk } from "../support/chat_model.js";
import { responsesModel } from "../support/responses_model.js";
import { typedEvent } from "../support/strict_model.js";
import { World } from "../support/world.js";

const wires = { chat: chatModel, anthropic: anthropicModel, responses: responsesModel };
const echo = (word, id) => ({ ...call("bash", { command: `echo ${word}` }), id });
const done = { text: "done" };
const messagesOf = (body) => body.messages ?? body.input;

async function setUp(t, wire, replies, config = {}) {
  const world = new World(t);
  const model = await wires[wire](t, replies);
  world.configure({ agent: { providers: model.providers, ...config } });
  return { world, model, turn: (...args) => world.turn([...model.flags, ...args]) };
}

for (const wire of Object.keys(wires)) {
  test(`${wire}: each request extends the last, across a resume, and usage is counted`, async (t) => {
    const { model, turn } = await setUp(t, wire, [{ text: "Two é😀.", calls: [echo("a"), echo("b")] }, { calls: [echo("c")] }, done, done]);
    const { result, results } = await turn("go");
    assert.deepEqual(results.map(({ text }) => text.trim()), ["a", "b", "c"]);
    assert.deepEqual(result.usage, { input: 300, cached: 180, output: 30 });
    assert.equal(model.connections, 1);
    assert.equal((await turn("--resume", "last", "more")).result.text, "done");
    const comparable = (body) => unmarked({ ...body, input: undefined, messages: messagesOf(body) });
    assertEachExtendsTheLast(model.requests.map(comparable));
  });

  test(`${wire}: broken arguments, made-up names and repeated ids do not spoil later requests`, async (t) => {
    const bad = [call("write", '{"path":"a","content":"b'), call("no.such tool", "")];
    const { world, turn } = await setUp(t, wire, [{ calls: [echo("a", "same"), ...bad] }, { calls: [echo("b", "same"), echo("c", "f.x:0")] }, done]);
    const { result, results } = await turn("go");
    assert.equal(result.text, "done");
    assert.match(results[1].text, /not a complete JSON object/);
    assert.equal(world.exists("a"), false);
  });

  test(`${wire}: a bank finishes the turn with one request, and the session goes on`, async (t) => {
    const then = [{ run: "cat a", expect: { stdout_contains: "fresh" } }, { say: "Written." }];
    const { model, turn } = await setUp(t, wire, [{ calls: [call("write", { path: "a", content: "fresh", then })] }, done]);
    const { result } = await turn("go");
    assert.deepEqual([result.text, result.model_requests, result.substitutions], ["Written.", 1, 2]);
    assert.equal((await turn("--resume", "last", "more")).result.text, "done");
    assert.match(JSON.stringify(messagesOf(model.requests[1]).at(-2)), /"assistant".*Written\./);
  });
}

test("a session moves from each wire to each other, and leaves foreign reasoning behind", async (t) => {
  const world = new World(t);
  const models = {};
  for (const [wire, start] of Object.entries(wires)) {
    models[wire] = await start(t, (body, number) => (number % 2 === 0 ? { reasoning: "Private.", calls: [echo(wire)] } : done));
  }
  world.configure({ agent: { providers: models.responses.providers } });
  for (const [at, wire] of ["chat", "anthropic", "responses", "chat", "responses", "anthropic", "chat"].entries()) {
    const { result } = await world.turn([...models[wire].flags, ...(at > 0 ? ["--resume", "last"] : []), "go"]);
    assert.equal(result.text, "done", result.error);
    assert.doesNotMatch(JSON.stringify(messagesOf(models[wire].requests.at(-2))), /Private|signature|sealed/);
  }
});

test("effort and the output limit take each wire's and each model's form", async (t) => {
  for (const [wire, name, expected] of [
    ["chat", "deepseek/x", { reasoning_effort: "high", max_tokens: 4000 }],
    ["chat", "openai/gpt-5", { reasoning_effort: "high", max_completion_tokens: 4000 }],
    ["chat", "openrouter/anthropic/claude", { reasoning: { effort: "high" }, cache_control: { type: "ephemeral" } }],
    ["anthropic", "anthropic/claude-opus-4-7", { output_config: { effort: "high" }, max_tokens: 4000 }],
    ["anthropic", "anthropic/claude-haiku-4-5", { thinking: { type: "enabled", budget_tokens: 3000 } }],
    ["responses", "openai/gpt-5", { reasoning: { effort: "high" }, max_output_tokens: 4000 }],
  ]) {
    const { world, model } = await setUp(t, wire, [done], { maxOutputTokens: 4000 });
    await world.turn(["-m", name, ...model.flags.slice(2), "--effort", "high", "go"]);
    for (const [key, value] of Object.entries(expected)) assert.deepEqual(model.requests[0][key], value, `${name}: ${key}`);
  }
});

test("a named provider has its own wire, key, headers and fields", async (t) => {
  const world = new World(t);
  const model = await anthropicModel(t, [done]);
  const provider = { name: "Office", wire: "anthropic", baseUrl: model.url, keyVariable: "OFFICE_KEY", headers: { "X-Team": "a" }, body: { top_p: 0.1, tools: null } };
  world.configure({ agent: { providers: [provider] } });
  const { result } = await world.turn(["-m", "office/big/one", "go"], { env: { OFFICE_KEY: "office-key\r\n" } });
  assert.equal(result.text, "done");
  assert.deepEqual([model.headers[0]["x-api-key"], model.headers[0]["x-team"]], ["office-key", "a"]);
  assert.deepEqual([model.requests[0].model, model.requests[0].top_p, model.requests[0].tools], ["big/one", 0.1, undefined]);

  world.configure({ agent: { providers: [{ name: "office" }] } });
  assert.match((await world.foregone(["run", "-m", "office/x", "go"])).stderr, /baseUrl of the provider office .* missing/);
});

test("chat: Gemini gets its signature back, and Mistral ids of nine characters", async (t) => {
  const signed = { id: "call_long_id", function: { name: "bash", arguments: '{"command":"true"}' }, extra_content: { google: { thought_signature: "s" } } };
  const { world, model } = await setUp(t, "chat", [(response) => response.end(chunk({ tool_calls: [signed] }, "stop")), done, done]);
  await world.turn(["-m", "gemini/x", "--base-url", model.url, "go"]);
  await world.turn(["-m", "openai/devstral", "--base-url", model.url, "--resume", "last", "more"]);
  const [own, foreign] = model.requests.slice(1).map((body) => body.messages[2].tool_calls[0]);
  assert.deepEqual(own.extra_content, signed.extra_content);
  assert.equal(foreign.extra_content, undefined);
  assert.match(foreign.id, /^[a-z0-9]{9}$/i);
});

test("anthropic: blocks go back in order, and the ends of this request and the last are cached", async (t) => {
  const { model, turn } = await setUp(t, "anthropic", [{ text: "Two.", calls: [echo("a"), echo("b")] }, { calls: [echo("c")] }, done]);
  await turn("go");
  const { system, messages } = model.requests[2];
  assert.deepEqual(messages[1].content.map(({ type }) => type), ["thinking", "redacted_thinking", "text", "thinking", "tool_use", "thinking", "tool_use"]);
  assert.deepEqual([system, ...messages.map(({ content }) => content)].map((blocks) => "cache_control" in blocks.at(-1)), [true, false, false, true, false, true]);
});

test("anthropic: an overload in the stream is tried again, and a call cut by the output limit does not run", async (t) => {
  const overloaded = (response) => response.end(typedEvent("error", { error: { type: "overloaded_error", message: "Overloaded" } }));
  const { turn } = await setUp(t, "anthropic", [overloaded, { calls: [call("bash", "")], stop: "max_tokens" }, done]);
  const { result, results } = await turn("go");
  assert.equal(result.text, "done");
  assert.match(results[0].text, /the output limit cut them off/);
});

test("responses: reasoning goes back only with its content and the item that followed it", async (t) => {
  const { model, turn } = await setUp(t, "responses", [{ text: "One.", calls: [echo("a")] }, { calls: [echo("b")], sealed: false }, { stop: "max_output_tokens" }, done]);
  assert.match((await turn("go")).result.error, /output limit/);
  await turn("--resume", "last", "more");
  const named = model.requests[3].input.filter(({ id }) => id);
  assert.deepEqual(named.map(({ id }) => id), ["rs_0", "msg_0", "fc_0_0"]);
  assert.equal(named[1].phase, "commentary");
});

test("responses: the system prompt opens the input, where it is cached", async (t) => {
  const { model, turn } = await setUp(t, "responses", [done]);
  await turn("go");
  const { instructions, input } = model.requests[0];
  assert.deepEqual([instructions, input.map(({ role }) => role)], [undefined, ["developer", "user"]]);
  assert.match(input[0].content, /You are Foregone/);
});

test("responses: a stream without its last event is a cut, and a failed response is quoted", async (t) => {
  const item = { type: "function_call", call_id: "c", name: "bash", arguments: '{"command":"true"}' };
  const cut = (response) => response.end(`${typedEvent("response.output_item.done", { item })}data: [DONE]\n\n`);
  const failed = (response) => response.end(typedEvent("response.failed", { response: { error: { code: "invalid_prompt", message: "No go" } } }));
  const { result, results } = await (await setUp(t, "responses", [cut, failed])).turn("go");
  assert.deepEqual(results, []);
  assert.equal(result.error, "openai: No go");
});
