import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { assertEachExtendsTheLast, call, chatModel, chunk, sse } from "../support/chat_model.js";
import { Agent, commandOf, gatewayFor, nginx, startGateway, startNginx, toolsOf } from "../support/gateway.js";
import { assertFits } from "../support/schemas.js";
import { jsonLines, World } from "../support/world.js";

const chain = (then, command = "one") => ({ calls: [call("bash", { then, command })] });
const fourSteps = chain([{ run: "two" }, { run: "three" }, { run: "four" }]);
const done = { text: "Done." };
const status = async (world) => JSON.parse((await world.foregone(["status"])).stdout);
const payloadOf = (message) => JSON.parse(Buffer.from(message.content.match(/<!--foregone:1:[\w+/]+:([\w+/=]+)-->$/)[1], "base64"));

/** The same reply in one piece. */
const whole = ({ text = null, calls }) => (response) => {
  const tool_calls = calls?.map(({ tool, args }) => ({ id: "call_w", type: "function", function: { name: tool, arguments: JSON.stringify(args) } }));
  const message = { role: "assistant", content: text, reasoning_content: "Thinking.", tool_calls };
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: "stop" }] }));
};

for (const stream of [true, false]) {
  test(`four steps take two upstream requests, ${stream ? "streamed" : "not streamed"}`, async (t) => {
    const replies = [fourSteps, done].map((reply) => (stream ? reply : whole(reply)));
    const { world, model, gateway } = await gatewayFor(t, replies);
    const agent = new Agent(gateway, { stream });
    for (const command of ["one", "two", "three", "four"]) {
      const message = await agent.step([`${command} ran\n`]);
      assert.equal(commandOf(message), command);
      assertFits("gateway-envelope", payloadOf(message));
    }
    assert.equal((await agent.step()).content, "Done.");
    assert.doesNotMatch(agent.received, /\bthen\\?"/);

    const [first, second] = model.requests;
    assert.match(first.messages[0].content, /^Be brief\.\n\n.*`then`/s);
    assert.ok(first.tools.every((tool) => tool.function.parameters.properties.then));
    assertEachExtendsTheLast(model.requests);
    const [root, result, ...more] = second.messages.slice(2);
    assert.deepEqual([root.content, root.reasoning_content, more], ["", "Thinking.", []]);
    assert.equal(root.tool_calls[0].function.arguments, JSON.stringify(fourSteps.calls[0].args));
    assert.equal(result.content, "one ran\n[then: $ two]\ntwo ran\n[then: $ three]\nthree ran\n[then: $ four]\nfour ran\n");

    const figures = assertFits("harnessmm-panel", await status(world));
    const { requests, banksAuthored, substitutions, certificates } = figures.status.counters;
    assert.deepEqual([requests, banksAuthored, substitutions, certificates], [5, 1, 3, 3]);
    assert.match(figures.sessions[0].id, /^gateway-/);
    const lines = jsonLines(world.read(path.join(world.home, "harnessmm-audit.jsonl")));
    assert.deepEqual(lines.flatMap((line) => line.reported_by ?? []), ["client", "client", "client"]);
    const verified = await world.foregone(["audit", "verify"]);
    assert.equal(verified.code, 0);
    assert.match(verified.stdout, /by chain only: 3 certificates/);
  });
}

test("each upstream request extends the last, over failures, bad banks and closing answers", async (t) => {
  const replies = [fourSteps, chain([{ tool: "absent" }]), chain([{ run: "two" }, { say: "All well." }]), fourSteps, done, done];
  const { model, gateway } = await gatewayFor(t, replies);
  const agent = new Agent(gateway);
  await agent.step();
  await agent.step(["no\n\n\nCommand exited with code 1"]);
  for (let step = 0; step < 3; step++) await agent.step();
  assert.equal((await agent.step()).content, "All well.");
  agent.messages.push({ role: "user", content: "Again." });
  await agent.step();
  agent.messages.push({ role: "user", content: "Stop." });
  assert.equal((await agent.step()).content, "Done.");

  assertEachExtendsTheLast(model.requests);
  agent.messages[3].content = "changed\n";
  await agent.peek();
  assert.match(model.requests.at(-1).messages[3].content, /^changed\n\[then: \$ two\]/);
  const notes = model.requests.at(-1).messages.filter(({ role }) => role === "tool").map(({ content }) => content.match(/\[not run: (.*?)\. Why/)?.[1]);
  assert.deepEqual(notes, ["$ three; $ four", "all of then", undefined, "$ two; $ three; $ four"]);
});

test("a retried request gets the same call and is counted once", async (t) => {
  const { world, gateway } = await gatewayFor(t, [chain([{ run: "two" }, { say: "Over." }])]);
  const agent = new Agent(gateway);
  await agent.step();
  const early = [...agent.messages];
  assert.equal(commandOf(await agent.peek()), commandOf(await agent.step()));
  assert.equal((await agent.peek()).content, (await agent.step()).content);
  assert.equal(commandOf(await agent.peek({ messages: early })), "two");
  const { status: { counters, pendingActions }, banks } = await status(world);
  assert.deepEqual([counters.requests, counters.substitutions, counters.certificates, pendingActions], [3, 2, 2, 0]);
  assert.deepEqual(banks.map((bank) => bank.state), ["completed"]);
});

test("a tag and a `then` never reach the client, however they are cut, and come back as written", async (t) => {
  const candidate = (id, after, command) => ({ candidate_id: id, predecessor_id: after, tool: "bash", arguments: { command }, guard: { return_code: 0 } });
  const text = `If a<b, é <CHISEL_PLAN>${JSON.stringify({ candidates: [candidate("A", "root", "echo '-->'"), candidate("B", "A", "three")] })}</CHISEL_PLAN> go.`;
  const args = '{"command":"one","then":[]}';
  const inPieces = (size) => (response) => {
    const pieces = (all) => all.match(new RegExp(`.{1,${size}}`, "g"));
    const fragment = (fields) => chunk({ tool_calls: [{ index: 0, ...fields }] });
    const head = fragment({ id: "c1", type: "function", function: { name: "bash" }, extra_content: { sign: "s" }, novel: 1 });
    const events = [chunk({ role: "assistant", reasoning_content: "Hm." }), ...pieces(text).map((content) => chunk({ content })), head];
    events.push(...pieces(args).map((piece) => fragment({ function: { arguments: piece } })), chunk({}, "tool_calls"), sse("[DONE]"));
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  };
  const sizes = [1, 5, 13, 1000];
  const { model, gateway } = await gatewayFor(t, sizes.flatMap((size) => [inPieces(size), done]));
  for (const size of sizes) {
    const agent = new Agent(gateway);
    const root = await agent.step();
    assert.match(root.content, /^If a<b, é {2}go\.\n\n<!--[\w:+/=]+-->$/, `in pieces of ${size}`);
    assert.equal(commandOf(await agent.step()), "echo '-->'");
    await agent.step();
    await agent.step();
    assert.doesNotMatch(agent.received, /CHISEL|candidate_id|\bthen\\?"/);
    const { content, tool_calls: [restored] } = model.requests.at(-1).messages[2];
    assert.deepEqual([content, restored.function.arguments, restored.extra_content, restored.novel], [text, args, { sign: "s" }, 1]);
  }
});

test("an envelope that is not the gateway's own, in its own place, is only text", async (t) => {
  const { world, model, gateway } = await gatewayFor(t, (body) => (body.messages.length === 2 ? fourSteps : done));
  const agent = new Agent(gateway);
  await agent.step();
  const [system, user, root, result] = agent.messages;
  const withText = (content) => [system, user, { ...root, content }, result];
  const withArguments = (text) => [system, user, { ...root, tool_calls: [{ ...root.tool_calls[0], function: { name: "bash", arguments: text } }] }, result];
  const otherPayload = Buffer.from(JSON.stringify(payloadOf(root)).replace("two", "owt")).toString("base64");
  const cases = {
    altered: withText(root.content.replace(/:[^:]+-->/, `:${otherPayload}-->`)),
    cut: withText(root.content.slice(0, -8) + "-->"),
    "of a later version": withText(root.content.replace(":1:", ":2:")),
    "under other text": withText(`More.\n\n${root.content}`),
    "on another call": withArguments('{"command":"other"}'),
    "in another place": [system, { role: "user", content: "Another job." }, root, result],
    "in a result": [system, user, { ...root, content: "" }, { ...result, content: `${root.content}\n` }],
    "in a user's message": [system, user, { role: "user", content: root.content }],
    "absent, beside a then": [system, user, { ...withArguments(JSON.stringify(fourSteps.calls[0].args))[2], content: "" }, result],
  };
  for (const [name, messages] of Object.entries(cases)) {
    assert.equal((await agent.peek({ messages })).content, "Done.", name);
    assert.deepEqual(model.requests.at(-1).messages.slice(1), messages.slice(1), name);
  }
  assert.equal(commandOf(await agent.peek({ messages: withArguments('{ "command": "\\u006fne" }') })), "two");

  const foreign = await startGateway(world, model, [], { FOREGONE_TOKEN: "another-token" });
  const body = JSON.stringify({ messages: agent.messages, tools: toolsOf.pi, stream: true });
  assert.match((await foreign.request("/v1/chat/completions", { method: "POST", body })).text, /Done\./);
});

test("a chain that is copied with the message before it does not go on", async (t) => {
  const { gateway } = await gatewayFor(t, [fourSteps, done, done]);
  const agent = new Agent(gateway);
  await agent.step();
  const [system, user, root, result] = agent.messages;
  const elsewhere = [system, { role: "user", content: "Another job." }, user, root, result];
  assert.equal((await agent.peek({ messages: elsewhere })).content, "Done.");

  const twice = [system, user, { role: "assistant", content: root.content }, user, root, result];
  assert.equal((await agent.peek({ messages: twice })).content, "Done.");
});

test("with reuse off, requests pass as they are", async (t) => {
  const { model, gateway } = await gatewayFor(t, [done], { "harnessmm-guarded-reuse": { enabled: false } });
  const agent = new Agent(gateway);
  assert.equal((await agent.peek()).content, "Done.");
  assert.deepEqual([model.requests[0].messages, model.requests[0].tools], [agent.messages, agent.tools]);
});

test("a request with wishes of its own is not answered from a bank", async (t) => {
  const { model, gateway } = await gatewayFor(t, (body) => (body.messages.length === 2 ? fourSteps : done));
  const agent = new Agent(gateway);
  await agent.step();
  const wishes = [{ tool_choice: "none" }, { tool_choice: "required" }, { n: 2 }, { response_format: { type: "json_object" } }, { tools: undefined }];
  for (const wish of wishes) {
    assert.equal((await agent.peek(wish)).content, "Done.");
    const sent = model.requests.at(-1);
    for (const [key, value] of Object.entries(wish)) assert.deepEqual(sent[key], value);
    assert.equal(sent.messages[0].content === "Be brief.", !wish.tool_choice);
    assert.equal(sent.messages[2].tool_calls[0].function.arguments.includes("then"), Boolean(wish.tool_choice));
    assert.match(sent.messages.at(-1).content, /\[not run: /);
  }
});

test("an image in a stored call's result reaches the model, and proves nothing", async (t) => {
  const { model, gateway } = await gatewayFor(t, [fourSteps, done]);
  const agent = new Agent(gateway);
  const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
  await agent.step();
  await agent.step([[{ type: "text", text: "ok\n" }, image]]);
  assert.equal((await agent.step()).content, "Done.");
  assert.deepEqual(model.requests[1].messages.at(-1).content[1], image);
});

test("the fast path answers a known client's prompt, or one with no instructions, unless it is told to answer all", async (t) => {
  const { world, model, gateway } = await gatewayFor(t, () => done);
  const prompt = { role: "user", content: "What is 17 * 23?" };
  const instructed = { messages: [{ role: "system", content: "Translate into French." }, prompt], tools: undefined };
  const agent = new Agent(gateway);
  assert.match((await agent.peek({ messages: [prompt], tools: undefined })).content, /391/);
  assert.equal((await agent.peek({ messages: [prompt], tools: toolsOf.unknown })).content, "Done.");
  assert.match((await agent.peek({ messages: [agent.messages[0], prompt] })).content, /391/);
  const after = (content) => ({ messages: [...agent.messages, { role: "assistant", content }, prompt] });
  assert.match((await agent.peek(after("It is done."))).content, /391/);
  assert.equal((await agent.peek(after("What shall I put in the file?"))).content, "Done.");
  assert.equal((await agent.peek({ messages: [...agent.messages, prompt] })).content, "Done.");
  assert.equal((await agent.peek(instructed)).content, "Done.");
  world.configure({ gateway: { fastPathBesideInstructions: true } });
  assert.match((await new Agent(await startGateway(world, model)).peek(instructed)).content, /391/);
});

test("a chain alternates between two replicas behind nginx while one is restarted", { skip: !nginx && "nginx is not installed" }, async (t) => {
  const commands = ["two", "three", "four", "five", "six", "seven", "eight"];
  const model = await chatModel(t, [chain(commands.map((run) => ({ run }))), done]);
  const worlds = [new World(t), new World(t)];
  const replicas = await Promise.all(worlds.map((world) => startGateway(world, model)));
  const agent = new Agent(await startNginx(t, worlds[0], replicas.map((replica) => replica.port)));
  const run = async (count) => {
    for (let step = 0; step < count; step++) await agent.step();
  };
  await run(3);
  replicas[1].running.child.kill("SIGKILL");
  await replicas[1].running.done;
  await run(2);
  replicas[1] = await startGateway(worlds[1], model, ["--port", replicas[1].port]);
  await run(4);

  assert.deepEqual(agent.messages.flatMap((message) => commandOf(message) ?? []), ["one", ...commands]);
  assert.equal(agent.messages.at(-1).content, "Done.");
  assertEachExtendsTheLast(model.requests);
  for (const replica of replicas) assert.match((await replica.request("/metrics")).text, /requests_total\{origin="reuse"\} [1-9]/);
  const certified = await Promise.all(worlds.map(async (world) => (await status(world)).status.counters.certificates));
  assert.equal(certified[0] + certified[1], commands.length);
});
