import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertEachExtendsTheLast, call, chatModel } from "../support/chat_model.js";
import { jsonLines, until, World } from "../support/world.js";

const bash = (command) => ({ calls: [call("bash", { command })] });

test("a session that ran against a server of the user's is not resumed against the provider's", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, () => ({ text: "Yes." }));
  const resume = (...flags) => world.foregone(["run", "--resume", "last", ...flags, "more"]);
  await world.turn([...model.flags, "private"]);
  const refused = await resume();
  assert.equal(refused.code, 2);
  assert.match(refused.stderr, /ran with --base-url: give that again/);
  world.configure({ agent: { model: "deepseek/deepseek-flash" } });
  assert.match((await resume()).stderr, /ran with --base-url: give that again/);
  assert.match((await world.foregone(["chat"], { input: "/resume last\nmore\n" })).stderr, /ran with --base-url: give that again/);
  assert.equal((await resume("--base-url", model.url)).code, 0);
  assert.equal((await resume(...world.script([{ text: "a" }, { text: "b" }, { text: "c" }]))).code, 0);
  assert.doesNotMatch((await resume()).stderr, /--base-url/);
});

test("a resumed session keeps its model against a standing choice, and gives it up for -m", async (t) => {
  const world = new World(t);
  const [own, other] = ["own", "other"].map((text) => `script/${world.write(`${text}.json`, JSON.stringify([{ text }]))}`);
  const answer = async (flags, env) => (await world.turn([...flags, "go on"], { env })).result.text;
  await answer(["-m", own]);
  world.configure({ agent: { model: other } });
  assert.equal(await answer(["--resume", "last"]), "own");
  assert.equal(await answer(["--resume", "last"], { FOREGONE_MODEL: other }), "own");
  assert.equal(await answer(["--resume", "last", "-m", other]), "other");
});

test("a last - adds stdin to the prompt, and a pipe that is left unread draws a warning", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, () => ({ text: "Fine." }));
  const under = ["bash", "-c", 'echo "+ a line" | { until read -t 0; do sleep 0.01; done; exec "$@"; }', "bash"];
  const piped = (...words) => world.foregone(["run", ...model.flags, ...words], { under });
  assert.doesNotMatch((await piped("review this", "-")).stderr, /warning/);
  assert.match((await piped("review", "-", "this")).stderr, /put - after the prompt/);
  assert.deepEqual(model.requests.map((body) => body.messages.at(-1).content), ["review this\n\n+ a line", "review - this"]);
});

test("the answer goes to stdout and progress to stderr, with nothing that drives a terminal", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, [bash("echo '\x1b[2J'; exit 4"), { text: "All \x1b]0;title\x07done." }]);
  const run = await world.foregone(["run", ...model.flags, "try", "it"]);
  assert.deepEqual([run.code, run.stdout], [0, "All done.\n"]);
  assert.match(run.stderr, /→ \$ echo ''; exit 4\n {2}exit 4\n2 model requests; 200 tokens in \(120 cached\), 20 out/);
  assert.equal(model.requests[0].messages.at(-1).content, "try it");
  assert.equal(fs.statSync(world.home).mode & 0o777, 0o700);
});

test("--json ends with the result, and - reads the prompt from stdin", async (t) => {
  const model = await chatModel(t, [{ text: "Hello." }]);
  const { result, events } = await new World(t).turn([...model.flags, "-"], { input: "\uFEFFgreet me\r\n" });
  assert.equal(model.requests[0].messages.at(-1).content, "greet me");
  assert.deepEqual(result, {
    type: "result",
    session: events[0].session,
    text: "Hello.",
    model_requests: 1,
    substitutions: 0,
    zero_model: false,
    usage: { input: 100, cached: 60, output: 10 },
  });
});

test("the step limit is exit 3, and --resume goes on from there in the session's workspace", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, [bash("echo 1 >>log"), bash("echo 2 >>log"), bash("echo 3 >>log"), { text: "Done." }]);
  const first = await world.turn([...model.flags, "--max-steps", "2", "count"]);
  assert.deepEqual([first.code, world.read("log")], [3, "1\n2\n"]);
  const second = await world.turn(["--base-url", model.url, "--resume", first.result.session], { cwd: world.folder });
  assert.deepEqual([second.code, second.result.text, world.read("log")], [0, "Done.", "1\n2\n3\n"]);
  assertEachExtendsTheLast(model.requests);
});

test("Ctrl-C in a call is exit 130, and every call has a result in the next request", async (t) => {
  const world = new World(t);
  const calls = [call("bash", { command: "touch started; sleep 600" }), call("bash", { command: "touch never" })];
  const model = await chatModel(t, [{ calls }, { text: "Back." }]);
  const running = world.start(["run", ...model.flags, "wait"]);
  await until(() => world.exists("started"));
  const busy = await world.foregone(["run", ...model.flags, "--resume", "last", "me too"]);
  assert.match(busy.stderr, /is in use/);
  running.child.kill("SIGINT");
  assert.equal((await running.done).code, 130);

  assert.equal((await world.turn([...model.flags, "--resume", "last", "go on"])).result.text, "Back.");
  const results = model.requests[1].messages.filter((message) => message.role === "tool");
  assert.deepEqual(results.map(({ content }) => /interrupted and may have had effects/.test(content)), [true, true]);
  assert.equal(world.exists("never"), false);
});

test("Ctrl-C while the model is silent ends the run", async (t) => {
  const model = await chatModel(t, [() => {}]);
  const running = new World(t).start(["run", ...model.flags, "wait"]);
  await until(() => model.requests.length === 1);
  running.child.kill("SIGINT");
  assert.equal((await running.done).code, 130);
});

test("an unknown tool or invalid arguments give the model an error, and the turn goes on", async (t) => {
  const world = new World(t);
  const script = world.script([{ calls: [call("nope"), call("read", { path: 3 })] }, { text: "ok" }]);
  const { results, code } = await world.turn([...script, "x"]);
  assert.equal(code, 0);
  assert.match(results[0].text, /no tool named "nope"/);
  assert.match(results[1].text, /invalid arguments.*path/);
});

test("sessions can be listed, shown and deleted without a trace", async (t) => {
  const world = new World(t);
  const secret = await world.turn([...world.script([bash("echo hush-hush"), { text: "Said." }]), "say hush-hush"]);
  const other = await world.turn([...world.script([{ text: "Hi." }]), "hello"]);
  const listed = async () => jsonLines((await world.foregone(["sessions", "list", "--json"])).stdout).map(({ id }) => id);
  assert.deepEqual(await listed(), [other.result.session, secret.result.session]);
  assert.match((await world.foregone(["sessions", "list"])).stdout, /say hush-hush/);
  const shown = await world.foregone(["sessions", "show", secret.result.session.slice(0, 8)]);
  assert.match(shown.stdout, /user: say hush-hush\nmodel: bash .*\n {4}hush-hush\nmodel: Said\./);

  assert.equal((await world.foregone(["sessions", "delete", secret.result.session, "unknown"])).code, 2);
  assert.equal((await listed()).length, 2);
  assert.equal((await world.foregone(["sessions", "delete", secret.result.session])).code, 0);
  assert.deepEqual(await listed(), [other.result.session]);
  for (const file of fs.readdirSync(world.home, { withFileTypes: true }).filter((entry) => entry.isFile())) {
    assert.equal(fs.readFileSync(`${world.home}/${file.name}`).includes("hush-hush"), false, file.name);
  }
});

for (const [args, expected] of [
  [["run", "tidy up"], /no model is chosen: pass -m/],
  [["run", "-m", "gpt", "tidy up"], /unknown model "gpt": write provider\/model.*deepseek/],
  [["run", " "], /the prompt is empty/],
  [["run", "--max-steps", "many", "x"], /--max-steps: maxSteps must be a whole number/],
  [["run", "--resume", "last"], /no session has run in/],
  [["run", "-C", "missing", "x"], /the workspace missing is not a folder/],
  [["run", "--nope", "x"], /--nope.*foregone run --help/],
  [["-m", "a/b", "run", "x"], /options go after the command/],
  [["sessions"], /takes one of: list \| show \| delete/],
  [["rnu"], /there is no command "rnu"/],
]) {
  test(`foregone ${args.join(" ")} is exit 2 with one line`, async (t) => {
    const run = await new World(t).foregone(args);
    assert.deepEqual([run.code, run.stdout, run.stderr.trimEnd().split("\n").length], [2, "", 1]);
    assert.match(run.stderr, expected);
  });
}
