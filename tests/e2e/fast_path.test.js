import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { chatModel } from "../support/chat_model.js";
import { lesson, ROMAN, roman, TESTS } from "../support/roman_detector.js";
import { World, jsonLines } from "../support/world.js";

/** The detector, with `lua` run first in each call. */
const doing = (lua) => ({ source: ROMAN.source.replace("(text)\n", `(text)\n${lua}\n`) });

const learn = (world, ...parts) => world.foregone(["detectors", "learn", roman(14), ...world.script(lesson(...parts))]);
const ask = async (world, prompt, replies = [{ text: "from the model" }], ...flags) =>
  (await world.turn([prompt, ...world.script(replies), ...flags])).result;
const learned = async (world) =>
  jsonLines((await world.foregone(["detectors", "list", "--json"])).stdout).filter(({ tier }) => tier !== "built-in");

test("a hit is a logged turn that needs no model and no key, and costs nothing", async (t) => {
  const world = new World(t);
  const { code, result } = await world.turn(["What is 255 in hexadecimal?"], { env: { DEEPSEEK_API_KEY: "" } });
  assert.equal(code, 0);
  assert.equal(result.text, "255 in base 10 is ff in base 16");
  assert.deepEqual([result.zero_model, result.model_requests], [true, 0]);
  assert.deepEqual(result.usage, { input: 0, cached: 0, output: 0 });
  assert.match((await world.foregone(["sessions", "show", "last"])).stdout, /zero-model.*ff in base 16/);
});

test("learning a detector leaves the last session the last", async (t) => {
  const world = new World(t);
  const { session } = await ask(world, "What is 2+2?");
  assert.equal((await learn(world)).code, 0);
  assert.equal((await ask(world, "What is 2+3?", undefined, "--resume", "last")).session, session);
});

test("--no-fast-path sends the prompt to the model", async (t) => {
  assert.equal((await ask(new World(t), "What is 2+2?", undefined, "--no-fast-path")).text, "from the model");
});

test("/model-answer in chat sends the prompt to the model", async (t) => {
  const world = new World(t);
  const input = "What is 6*7?\n/model-answer\n";
  const chat = await world.foregone(["chat", ...world.script([{ when: "6*7", text: "from the model" }])], { input });
  assert.match(chat.stdout, /6 × 7 = 42.*from the model/s);
});

test("a possible reply to the model, or a prompt that points back, goes to the model", async (t) => {
  const world = new World(t);
  const after = async (said, prompt) => {
    await ask(world, "Set up the server", [{ text: said }]);
    return (await ask(world, prompt, undefined, "--resume", "last")).zero_model;
  };
  assert.equal(await after("Which sum should the test use?", "What is 2+2?"), false);
  assert.equal(await after("The ports are open.", "Add 80 and 443"), false);
  assert.equal(await after("The ports are open.", "What is 80 + 443?"), true);
  await learn(world, { trigger: String.raw`(?i)(now )?write \d+ in roman numerals` });
  assert.equal(await after("Done.", "Now write 7 in Roman numerals"), false);
  assert.equal(await after("Done.", roman(7)), true);
});

test("try prints a line for each prompt, stores nothing, and names a bad line", async (t) => {
  const world = new World(t);
  const input = '\ufeff{"prompt":"1 divided by 3"}\r\n\r\n{"prompt":"Fix line 3"}\r\n{"text":"1+1"}';
  const run = await world.foregone(["detectors", "try", "--json"], { input });
  assert.deepEqual(jsonLines(run.stdout), [{ detector: "arithmetic", value: "1/3", answer: "1 / 3 = 1/3 ≈ 0.333333" }, null]);
  assert.match(run.stderr, /line 4 of the input/);
  assert.equal(run.code, 2);
  assert.equal(fs.existsSync(world.home), false);
});

test("a shape that comes twice is learned, tested apart from its code, and then costs nothing", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, [{ text: "XIV" }, ...lesson()]);
  const turn = async (n) => (await world.turn([roman(n), ...model.flags])).result;
  assert.equal((await turn(14)).model_requests, 1);

  const second = await turn(1994);
  assert.match(second.text, /^MCMXCIV\n.*candidate detector roman-numerals/);
  assert.deepEqual([second.model_requests, second.usage.input, second.zero_model], [2, 200, false]);
  const exam = JSON.stringify(model.requests[2]);
  assert.ok(exam.includes(roman(14)) && exam.includes(roman(1994)) && !exam.includes("function detect"));

  const third = await turn(2027);
  assert.match(third.text, /^MMXXVII\n/);
  assert.equal(third.zero_model, true);
  assert.equal((await learned(world))[0].hits, 2);
  assert.equal((await ask(world, roman(5000))).text, "from the model");
});

test("ordinary work pays no extra request, and a refusal is remembered", async (t) => {
  const world = new World(t);
  const withTool = [{ calls: [{ tool: "no_such_tool" }] }, { text: "Fixed." }];
  for (const line of [3, 4]) assert.equal((await ask(world, `Fix line ${line}`, withTool)).model_requests, 2);
  for (const round of [1, 2]) assert.equal((await ask(world, "What is a monad?")).model_requests, 1, `round ${round}`);

  const replies = [{ when: "Write a detector", text: '{"refuse":"It needs facts."}' }, { text: "A lot." }];
  const requests = [];
  for (const year of [1914, 1939, 1969]) requests.push((await ask(world, `What happened in ${year}?`, replies)).model_requests);
  assert.deepEqual(requests, [1, 2, 1]);
});

test("a prompt from another workspace is not sent along for learning", async (t) => {
  const world = new World(t);
  const other = new World(t);
  await other.turn([roman(777), ...other.script([{ text: "DCCLXXVII" }])], { env: { FOREGONE_HOME: world.home } });
  const model = await chatModel(t, lesson());
  assert.match((await world.turn([roman(14), ...model.flags])).result.text, /^XIV\n/);
  assert.doesNotMatch(JSON.stringify(model.requests), /Write 777/);
});

test("deleting a session takes the candidate that holds its prompt off the disk", async (t) => {
  const world = new World(t);
  const first = await ask(world, roman(1994));
  const repeat = await ask(world, roman(14), lesson());
  assert.match(repeat.text, /^XIV\n/);
  assert.equal((await world.foregone(["sessions", "delete", first.session])).code, 0);
  assert.deepEqual(await learned(world), []);
  for (const file of fs.readdirSync(world.home, { withFileTypes: true }).filter((entry) => entry.isFile()))
    assert.equal(fs.readFileSync(`${world.home}/${file.name}`).includes(roman(1994)), false, file.name);

  await ask(world, roman(1994));
  assert.match((await ask(world, roman(14), lesson())).text, /^XIV\n/);
  await world.foregone(["detectors", "promote", ROMAN.name, "--yes"]);
  assert.equal((await world.foregone(["sessions", "delete", "last"])).code, 0);
  assert.equal((await ask(world, roman(9))).text, "IX");
});

test("a try whose code was paid for is not made again when its tests could not be had", async (t) => {
  const world = new World(t);
  world.configure({ "fast-path": { learn: "on-miss" } });
  const refuse = (response) => response.writeHead(400).end("{}");
  const model = await chatModel(t, [{ text: lesson()[0].text }, refuse, { text: "XIV" }, { text: "XV" }]);
  for (const n of [14, 15]) await world.turn([roman(n), ...model.flags]);
  assert.equal(model.requests.length, 4);
});

test("on-miss learns at once, off never, and a useless reply does not break the turn", async (t) => {
  const world = new World(t);
  world.configure({ "fast-path": { learn: "off" } });
  for (const n of [14, 1994]) assert.equal((await ask(world, roman(n), [...lesson(), { text: "?" }])).model_requests, 1);
  world.configure({ "fast-path": { learn: "on-miss" } });
  assert.equal((await ask(world, roman(14), [{ when: roman(14), text: "no JSON" }, { text: "XIV" }])).text, "XIV");
  assert.deepEqual(await learned(world), []);

  const eager = new World(t);
  eager.configure({ "fast-path": { learn: "on-miss" } });
  assert.match((await ask(eager, roman(14), lesson())).text, /^XIV\n/);
});

test("a provider error during learning leaves the prompt to the model", async (t) => {
  const world = new World(t);
  world.configure({ "fast-path": { learn: "on-miss" } });
  const model = await chatModel(t, [(response) => response.writeHead(400).end("{}"), { text: "XIV" }]);
  assert.equal((await world.turn([roman(14), ...model.flags])).result.text, "XIV");
});

for (const [fault, reason, ...parts] of [
  ["wrong", /gives "MDCCCCXCIV" where "MCMXCIV" is right/, { source: ROMAN.source.replace("CM=900, ", "").replace("CD=400, ", "") }],
  ["blind to a near miss", /gives "MMMM" where no answer is right/, { source: ROMAN.source.replace("3999", "9999") }],
  ["triggered by anything", /too loose/, { trigger: ".*" }],
  ["triggered by ordinary work", /too loose: it matches/, { trigger: String.raw`(?i)write .*\d+.*` }],
  ["content with part of a prompt", /Then commit.* where no answer/, { trigger: `${ROMAN.trigger}.*` }],
  ["endless", /ran past its 250 ms/, doing("while true do end")],
  ["endless inside a library call", /ran past/, doing('string.find(("a"):rep(5000), ".-.-.-.-b")')],
  ["memory-hungry", /out of memory/, doing('local big = ("x"):rep(1 << 30)')],
  ["naming os, even where it never runs", /names os/, doing("if false then os.exit() end")],
  ["naming load", /names load/, doing('local run = load')],
  ["random", /names math.random/, doing("local r = math.random")],
  ["reading an address", /a table is not text/, doing("local address = tostring({})")],
  ["not Lua", /source:\d+:/, { source: "def detect(text): pass" }],
  ["untested on the user's prompt", /no answer for "Write 14/, {}, TESTS.filter(({ value }) => value !== "XIV")],
  ["without near misses", /too few tests/, {}, TESTS.slice(0, 4)],
]) {
  test(`a detector that is ${fault} is never saved`, async (t) => {
    const world = new World(t);
    const run = await learn(world, ...parts);
    assert.match(run.stderr, reason);
    assert.equal(run.code, 1);
    assert.deepEqual(await learned(world), []);
  });
}

test("a detector that would take one of the user's recent prompts is never saved", async (t) => {
  const world = new World(t);
  await ask(world, "Write 3 in Roman numerals on each slide");
  const run = await learn(world, { trigger: `${ROMAN.trigger}( on each slide)?` });
  assert.match(run.stderr, /on each slide" it gives "III"/);
});

test("a detector that fails later is set aside until it is tested again, and the model answers", async (t) => {
  const world = new World(t);
  await learn(world, doing('while text:find("77") do end'));
  assert.equal((await ask(world, roman(77))).text, "from the model");
  assert.match((await learned(world))[0].set_aside, /ran past/);
  assert.equal((await ask(world, roman(5))).text, "from the model");
  assert.equal((await world.foregone(["detectors", "test"])).code, 0);
  assert.match((await ask(world, roman(5))).text, /^V\n/);
});

test("after a delete the model answers again, and nothing is learned anew", async (t) => {
  const world = new World(t);
  await learn(world);
  assert.equal((await world.foregone(["detectors", "delete", ROMAN.name])).code, 0);
  for (const n of [14, 1994]) assert.equal((await ask(world, roman(n), [...lesson(), { text: "model" }])).text, "model");
  for (const name of [ROMAN.name, "arithmetic"]) assert.equal((await world.foregone(["detectors", "delete", name])).code, 2);
});

test("promotion shows the detector, needs a yes, and gives a file that others must trust", async (t) => {
  const world = new World(t);
  const file = `.foregone/detectors/${ROMAN.name}.yml`;
  await learn(world);
  const unasked = await world.foregone(["detectors", "promote", ROMAN.name]);
  assert.match(unasked.stderr, /1 hit.*function detect.*MCMXCIV.*--yes/s);
  assert.equal(world.exists(file), false);

  assert.equal((await world.foregone(["detectors", "promote", ROMAN.name, "--yes"])).code, 0);
  assert.equal((await ask(world, roman(9))).text, "IX");
  assert.deepEqual((await learned(world)).map(({ tier, hits }) => [tier, hits]), [["promoted", 2]]);

  const teammate = new World(t, { [file]: `\ufeff${world.read(file).replaceAll("\n", "\r\n")}` });
  assert.equal((await ask(teammate, roman(9))).text, "from the model");
  assert.match((await learned(teammate))[0].set_aside, /foregone trust/);
  await teammate.foregone(["trust"]);
  assert.equal((await ask(teammate, roman(9))).text, "IX");

  world.write(file, world.read(file).replace("return out", 'return "changed"'));
  assert.equal((await ask(world, roman(9))).text, "from the model");
});

test("promotion never overwrites another detector", async (t) => {
  const world = new World(t);
  await learn(world);
  const file = world.write(`.foregone/detectors/${ROMAN.name}.yml`, "theirs");
  const run = await world.foregone(["detectors", "promote", ROMAN.name, "--yes"]);
  assert.match(run.stderr, /exists already/);
  assert.equal(world.read(file), "theirs");
  assert.match((await ask(world, roman(9))).text, /^IX\n.*candidate/);
});

test("a broken detector file is named, and stops nothing", async (t) => {
  const world = new World(t, { ".foregone/detectors/later.yml": "schema: foregone-detector/v2\n" });
  await world.foregone(["trust"]);
  assert.equal((await ask(world, roman(9))).text, "from the model");
  const run = await world.foregone(["detectors", "test"]);
  assert.match(run.stdout, /later fails: later.yml:1/);
  assert.equal(run.code, 1);
});
