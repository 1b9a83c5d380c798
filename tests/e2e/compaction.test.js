import assert from "node:assert/strict";
import test from "node:test";
import { anthropicModel } from "../support/anthropic_model.js";
import { call, chatModel } from "../support/chat_model.js";
import { responsesModel } from "../support/responses_model.js";
import { asksForSummary, readSample, sampleFiles, windowModel } from "../support/window_model.js";
import { World } from "../support/world.js";

const REQUEST = "Read the samples, and keep 这句话 exactly as it is.";
const files = { ...sampleFiles(3), ...sampleFiles(40), ...sampleFiles(300) };
const compactions = (run) => run.events.filter((event) => event.type === "compaction");

/** Reads `steps` times: mostly short files, now and then several at once, or a long one. */
const reading = (steps) => (number, body) => {
  assert.ok(body.messages.some((message) => message.role === "user" && message.content.includes(REQUEST)));
  if (number >= steps) return { text: "Done." };
  if (number % 97 === 50) return { calls: [readSample(300, number)] };
  return { calls: number % 19 === 7 ? [readSample(40, number), readSample(40, number + 1)] : [readSample(3, number)] };
};

test("2,000 steps fit a window of 32,000 tokens", async (t) => {
  const model = await windowModel(t, 32_000, reading(2000));
  const run = await new World(t, files).turn([...model.flags, "--context-window", "32000", "--max-steps", "2001", REQUEST]);
  assert.equal(run.result.text, "Done.", run.result.error);
  assert.equal(model.overflows, 0);
  assert.ok(run.results.every((result) => !result.receipt.error));
  assert.ok(model.summaries > 0 && compactions(run).length < 100, `${compactions(run).length} compactions`);
  assert.equal(run.result.model_requests, 2001 + model.summaries);
  t.diagnostic(`largest request ${model.largest} tokens; ${compactions(run).length} compactions, ${model.summaries} summaries`);
});

test("the estimate alone keeps requests inside the window", async (t) => {
  const model = await windowModel(t, 16_000, reading(150), { reportsUsage: false });
  const run = await new World(t, files).turn([...model.flags, "--context-window", "16000", REQUEST]);
  assert.equal(run.result.text, "Done.", run.result.error);
  assert.equal(model.overflows, 0);
});

test("a window smaller than was believed is learnt from the provider's refusals", async (t) => {
  const model = await windowModel(t, 16_000, reading(200));
  const run = await new World(t, files).turn([...model.flags, REQUEST]);
  assert.equal(run.result.text, "Done.", run.result.error);
  assert.ok(model.overflows > 0 && model.overflows < 6, `${model.overflows} overflows`);
});

test("a resumed session sends the request that the compacted one would have", async (t) => {
  const model = await windowModel(t, 16_000, reading(60));
  const world = new World(t, files);
  const flags = [...model.flags, "--context-window", "16000"];
  const first = await world.turn([...flags, REQUEST]);
  assert.ok(model.summaries > 0 && compactions(first).some((one) => one.trimmed > 0));
  const before = model.requests.at(-1).messages;
  await world.turn([...model.flags, "--resume", "last", "and then?"]);
  assert.deepEqual(model.requests.at(-1).messages.slice(0, -2), before);
});

for (const wireModel of [anthropicModel, responsesModel]) {
  test(`${wireModel.name} accepts the steps that a summary has kept, with no signature of the old prefix`, async (t) => {
    const steps = Array.from({ length: 12 }, (_, number) => ({ calls: [readSample(3, number)] }));
    const model = await wireModel(t, [...steps, { text: "Read." }, { text: "So far." }, steps[0], { text: "Done." }]);
    const env = { ANTHROPIC_API_KEY: "test-key" };
    const world = new World(t, files);
    world.configure({ agent: { providers: model.providers ?? [] } });
    const run = await world.foregone(["chat", ...model.flags], { env, input: `${REQUEST}\n/compact\ngo on\n` });
    assert.match(run.stdout, /Done\.\n$/, run.stderr);
    const after = JSON.stringify(model.requests[14]);
    assert.match(after, /So far\..*(tool_result|function_call_output)/);
    assert.doesNotMatch(after, /"signature"/);
  });
}

test("a call too big for the window is summarised away with its result", async (t) => {
  const huge = call("read", { path: files["300-2.txt"] });
  const model = await windowModel(t, 16_000, (number) => (number === 0 ? { calls: [huge] } : { text: "Done." }));
  const run = await new World(t).turn([...model.flags, "--context-window", "16000", REQUEST]);
  assert.deepEqual([run.result.text, model.overflows], ["Done.", 0]);
});

test("a prompt too big for the window is refused, not cut, and the session goes on", async (t) => {
  const model = await windowModel(t, 16_000, () => ({ text: "Done." }));
  const world = new World(t);
  const flags = [...model.flags, "--context-window", "16000"];
  for (const copies of [1, 40]) {
    const refused = await world.turn([...flags, "-"], { input: files["300-2.txt"].repeat(copies) });
    assert.match(refused.result.error, /not fit the model's context window.*save long text in a file/);
    const next = await world.turn([...flags, "--resume", "last", "never mind"]);
    assert.equal(next.result.text, "Done.", next.result.error);
  }
  assert.equal(model.overflows, 1);
});

test("a pasted log that the provider refuses does not cost the conversation before it", async (t) => {
  const model = await windowModel(t, 16_000, () => ({ text: "Done." }));
  const world = new World(t);
  await world.turn([...model.flags, REQUEST]);
  const run = await world.turn([...model.flags, "--resume", "last", "-"], { input: files["300-2.txt"] });
  assert.match(run.result.error, /not fit/);
  assert.deepEqual(compactions(run), []);
});

test("a model that gives no summary costs the conversation nothing", async (t) => {
  const usage = { prompt_tokens: 15_000, completion_tokens: 10 };
  const reply = (body) => (asksForSummary(body) ? { calls: [call("read")] } : { text: files["40-3.txt"], usage });
  const model = await chatModel(t, reply);
  const world = new World(t);
  await world.turn([...model.flags, "say a lot"]);
  const run = await world.turn([...model.flags, "--context-window", "16000", "--resume", "last", "more"]);
  assert.match(run.result.error, /no summary/);
  assert.deepEqual(compactions(run), []);
});

test("in a large window, old output is cleared seldom and with no request", async (t) => {
  const step = (number) => (number < 120 ? { calls: [readSample(40, number)] } : { text: "Done." });
  const model = await windowModel(t, 1_000_000, step);
  const run = await new World(t, files).turn([...model.flags, REQUEST]);
  assert.equal(model.summaries, 0);
  assert.ok([1, 2].includes(compactions(run).length), `${compactions(run).length} compactions`);
  assert.match(model.requests.at(-1).messages[3].content, /cut to save context/);
  assert.doesNotMatch(model.requests.at(-1).messages.at(-1).content, /cut to save context/);
});

test("with no model, a long prompt is told that there is none", async (t) => {
  const run = await new World(t).turn(["--context-window", "16000", "word ".repeat(24_000)]);
  assert.match(run.stderr, /no model is chosen/);
});
