import assert from "node:assert/strict";
import test from "node:test";
import { call, chatModel, chunk } from "../support/chat_model.js";
import { Terminal } from "../support/terminal.js";
import { World, jsonLines, until } from "../support/world.js";

const lastPrompt = (model) => model.requests.at(-1).messages.findLast((message) => message.role === "user").content;
const numbered = (_body, number) => ({ text: `Reply ${number}.` });

async function chat(t, replies, { files, args = [], ...options } = {}) {
  const world = new World(t, files);
  const model = await chatModel(t, replies);
  const terminal = new Terminal(t, world, ["chat", ...model.flags, ...args], options);
  await terminal.ready();
  return { world, model, terminal };
}

/** A reply that stays open, for the test to write. */
function openReply() {
  const reply = (response) => (reply.response = response.writeHead(200, { "content-type": "text/event-stream" }));
  return reply;
}

test("bare foregone with no model says how to get one, and Ctrl-D leaves the terminal as it was", async (t) => {
  const terminal = new Terminal(t, new World(t), []);
  await terminal.sees(/No model is chosen[^]*\/model deepseek/);
  await terminal.enter("/model anthropic/claude-test", /ANTHROPIC_API_KEY/);
  await terminal.ready();
  terminal.press("C-d");
  await terminal.sees(/\[exit 0, modes restored\]/);
});

for (const signal of ["SIGTERM", "SIGQUIT"]) {
  test(`${signal} at the prompt leaves the terminal as it was`, async (t) => {
    const { terminal } = await chat(t, []);
    process.kill(terminal.pid, signal);
    await terminal.sees(/\[exit 13\d, modes restored\]/);
  });
}

test("Chinese is edited by characters, tokens are shown, and history outlives the program", async (t) => {
  const { world, model, terminal } = await chat(t, numbered);
  terminal.type("你好世界");
  terminal.press("Left", "BSpace", "End");
  terminal.type("!\r");
  await terminal.sees(/Reply 0\.\n1 model request; 100 tokens in \(60 cached\), 10 out/);
  assert.equal(lastPrompt(model), "你好界!");
  await terminal.enter(" a secret", /Reply 1/);
  await terminal.enter("/exit", /\[exit 0/);

  const again = new Terminal(t, world, ["chat", ...model.flags, "--resume", "last"]);
  await again.sees(/> 你好界!\nReply 0\.[^]*Reply 1\.[^]*\n>$/);
  again.press("Up", "Up", "Enter");
  await again.sees(/Reply 2/);
  assert.equal(lastPrompt(model), "你好界!");
});

test("a wrapped line of Chinese stays whole on the screen while its start is edited", async (t) => {
  const { terminal } = await chat(t, [], { columns: 21 });
  const line = "这是一个很长的中文输入行，用来测试行编辑是否正常 end";
  terminal.type(line);
  await terminal.sees(/end$/);
  terminal.press("C-a");
  for (const [key, start] of [["X", "X"], ["中", "X中"], ["\x7f", "X"]]) {
    terminal.type(key);
    await terminal.sees(new RegExp(`leaves\\.\\n\\n> ${[...start, ...line].join(" ?")}$`));
  }
});

test("editing follows a resize, and the arrows move between a prompt's lines", async (t) => {
  const { model, terminal } = await chat(t, numbered);
  const long = "word ".repeat(12).trim();
  terminal.type(long);
  await terminal.sees(new RegExp(long));
  await terminal.resize(40);
  terminal.press("C-a", "X", "C-e", "Y");
  await terminal.sees(new RegExp(`> X${long}Y$`));
  terminal.press("C-u", "a", "M-Enter", "b", "Up", "C", "Down", "D", "Enter");
  await terminal.sees(/Reply 0/);
  assert.equal(lastPrompt(model), "aC\nbD");
});

test("a paste is one prompt, however many lines it has", async (t) => {
  const { model, terminal } = await chat(t, numbered);
  const long = Array.from({ length: 900 }, (_, at) => `\tline ${at} 行`).join("\n");
  terminal.paste("one\ntwo\n");
  terminal.paste(long);
  terminal.press("M-Enter");
  terminal.type("end\r");
  await terminal.sees(/\[paste 1: 900 lines\][^]*Reply 0/);
  assert.equal(model.requests.length, 1);
  assert.equal(lastPrompt(model), `one\ntwo\n${long}\nend`);
});

test("text shows as it streams and cannot drive the terminal; Ctrl-C ends only the turn", async (t) => {
  const reply = openReply();
  const { terminal } = await chat(t, [reply, { text: "Still here." }]);
  await terminal.enter("tell me a story", /thinking \d+ s/);
  await until(() => reply.response);
  for (const content of ["Once\x1b", "[2J upon\x1b]0;own", "ed\x07 a\r time"]) reply.response.write(chunk({ content }));
  await terminal.sees(/tell me a story\nOnce upon a time/);
  assert.doesNotMatch(terminal.title(), /owned/);
  terminal.press("C-c");
  await terminal.sees(/Interrupted\.[^]*\n>$/);
  terminal.type("half a thought");
  await terminal.sees(/half a thought/);
  terminal.press("C-c");
  await terminal.enter("go on", /\n> go on\nStill here\.\n1 model request/);
});

test("reasoning and type-ahead show while the model works, and a stop keeps only an unfinished line", async (t) => {
  const reply = openReply();
  const { model, terminal } = await chat(t, [reply, openReply(), { text: "Fine." }], { columns: 60 });
  await terminal.enter("ponder", /thinking/);
  await until(() => reply.response);
  reply.response.write(chunk({ reasoning_content: `${"先想一想。".repeat(200)}\nThe second way` }));
  await terminal.sees(/> ponder\n. thinking .*想。 The second way$/);
  terminal.type("用第一种错\x7f");
  await terminal.sees(/> ponder\n. thinking .*> 用第一种$/);
  terminal.press("Escape");
  await terminal.sees(/Interrupted\.\n+> 用第一种$/);
  terminal.type("\rqueued\r");
  await terminal.sees(/> queued ↵$/);
  await until(() => model.requests.length === 2);
  terminal.press("C-c");
  await terminal.enter("last", /Fine/);
  const prompts = model.requests[2].messages.slice(1).map(({ content }) => content);
  assert.deepEqual(prompts, ["ponder", "用第一种", "last"]);
});

test("Ctrl-C at an approval tells the model that nothing ran", async (t) => {
  const { model, terminal } = await chat(t, [{ calls: [call("bash", { command: "touch made" })] }, { text: "Fine." }]);
  await terminal.enter("do it", /Allow\?$/);
  terminal.press("C-c");
  await terminal.enter("leave it", /Fine/);
  assert.match(model.requests[1].messages.at(-2).content, /nothing ran/);
});

test("Esc stops a running command", async (t) => {
  const { world, terminal } = await chat(t, [{ calls: [call("bash", { command: "touch begun; sleep 600" })] }]);
  await terminal.enter("wait", /Allow\?$/);
  terminal.type("y\r");
  await until(() => world.exists("begun"));
  terminal.press("Escape");
  await terminal.sees(/Interrupted\.[^]*\n>$/);
});

test("the last line that a running command has printed shows in the status line, as plain text", async (t) => {
  const build = [
    "await() { until [ -e $1 ]; do sleep 0.02; done; }",
    "seq 9000; printf 'compiling \\033[2Ja.c\\n\\n'; await first",
    "printf '10%%\\r55%%' >&2; await second",
  ].join("\n");
  const replies = [{ calls: [call("bash", { command: "bash build.sh" })] }, openReply()];
  const { world, terminal } = await chat(t, replies, { files: { "build.sh": build } });
  await terminal.enter("build it", /Allow\?$/);
  terminal.type("y\r");
  await terminal.sees(/> build it\n[^]*\n. running .*\) compiling a\.c$/);
  world.write("first", "");
  await terminal.sees(/\n. running .*\) 55%$/);
  world.write("second", "");
  await terminal.sees(/\n. thinking .*\)$/);
});

test("a resumed chat leaves out the calls that a summary stands for", async (t) => {
  const reading = (path) => ({ calls: [call("read", { path })] });
  const replies = [reading("old.txt"), { text: "Read the old." }, { text: "A summary." }, reading("new.txt"), { text: "Read the new." }];
  const { terminal } = await chat(t, replies, { files: { "old.txt": "old", "new.txt": "new" } });
  await terminal.enter("first", /Read the old/);
  await terminal.enter("/compact", /is summarised/);
  await terminal.enter("second", /Read the new/);
  await terminal.enter("/new", /new session/);
  await terminal.enter("/resume last", /Resumed session/);
  assert.match(terminal.screen(), /has the earlier part\n+> first\nRead the old\.\n+> second\n→ read new\.txt\nRead the new\.\n+Resumed/);
});

test("an answer is wrapped between words, and code is not", async (t) => {
  const code = "make --directory some/folder all check install";
  const text = `The quick brown fox jumps over the **lazy** dog, and then 它又跑回了森林里面去睡觉了。\n\`\`\`\n${code}\n\`\`\``;
  const { terminal } = await chat(t, [{ text }], { columns: 30 });
  await terminal.enter("write", /model request/);
  const lines = ["The quick brown fox jumps", "over the **lazy** dog, and", "then 它又跑回了森林里面去睡觉", "了。", "```", code];
  assert.ok(terminal.screen().includes(lines.join("\n")), terminal.screen());
});

test("an edit is shown whole for approval, type-ahead does not answer, and a reused step is marked", async (t) => {
  const then = [{ run: "cat sum.py" }, { say: "Fixed." }];
  const edit = call("edit", { path: "sum.py", old_string: "a - b", new_string: "a + b", then });
  let release;
  const held = new Promise((resolve) => (release = () => resolve({ calls: [edit] })));
  const { world, terminal } = await chat(t, (_body, number) => number === 0 && held, { files: { "sum.py": "a - b\n" } });
  await terminal.enter("fix the sum", /thinking/);
  terminal.type("y");
  release();
  await terminal.sees(/│ - a - b\n {2}│ \+ a \+ b[^]*Allow\?$/);
  terminal.press("Enter");
  await terminal.sees(/Allow\?[^]*Allow\?$/);
  assert.equal(world.read("sum.py"), "a - b\n");
  terminal.type("s\r");
  await terminal.sees(/cat sum\.py +\[no model\][^]*Fixed\.[^]*\n> y$/);
  assert.equal(world.read("sum.py"), "a + b\n");
  assert.ok(terminal.screen({ colours: true }).includes("\x1b[32m    +a + b"));
});

test("a denial gives the model its reason, and nothing in a command is hidden", async (t) => {
  const replies = [{ calls: [call("bash", { command: "echo \x1b]0; touch made; \x07" })] }, { text: "Understood." }];
  const { world, model, terminal } = await chat(t, replies, { env: { NO_COLOR: "1" } });
  await terminal.enter("do it", /\$ echo \\x1b\]0; touch made; \\x07[^]*Allow\?$/);
  terminal.type("n use the Makefile\r");
  await terminal.sees(/Understood/);
  assert.match(model.requests[1].messages.at(-1).content, /use the Makefile/);
  assert.ok(!world.exists("made"));
  assert.ok(!terminal.screen({ colours: true }).includes("\x1b["));
});

test("slash commands change the model, compact, and move between sessions", async (t) => {
  const { model, terminal } = await chat(t, numbered);
  await terminal.enter("/help", /\/compact/);
  await terminal.enter("/modle", /no command \/modle/);
  await terminal.enter("/model nowhere/x", /unknown model/);
  await terminal.enter("/model deepseek/deepseek-v4-pro", /The model is/);
  await terminal.enter("/usr/bin/cc crashes", /Reply 0/);
  assert.equal(model.requests[0].model, "deepseek-v4-pro");
  await terminal.enter("/compact the flags", /is summarised/);
  assert.match(lastPrompt(model), /the flags/);
  await terminal.enter("/stat\t", /so far +2 model requests/);
  const [, id] = terminal.screen().match(/^session +(\w+)$/m);
  await terminal.enter("/new", /new session/);
  await terminal.enter("something else", /Reply 2/);
  assert.equal(model.requests[2].messages.length, 2);
  await terminal.enter("/resume", /cc crashes\n\/resume ID/);
  await terminal.enter(`/resume ${id}`, /Resumed session/);
  await terminal.enter("and now", /Reply 3/);
  assert.match(model.requests[3].messages[1].content, /Reply 1/);
});

test("through pipes each line is a turn, and /model-answer passes the fast path", async (t) => {
  const world = new World(t);
  const model = await chatModel(t, numbered);
  const run = await world.foregone(["chat", "--json", ...model.flags], { input: "\uFEFF2+2\r\n\r\n/model-answer" });
  const results = jsonLines(run.stdout).filter((event) => event.type === "result");
  assert.deepEqual(results.map((result) => result.zero_model), [true, false]);
  assert.equal(lastPrompt(model), "2+2");
  assert.equal(run.code, 0);
});

test("through pipes the first failure ends the chat with its exit code", async (t) => {
  const world = new World(t);
  const run = await world.foregone(world.script([{ text: "Hello." }]), { input: "greet me\nonce more\n/help\n" });
  assert.deepEqual([run.stdout, run.code], ["Hello.\n", 1]);
});
