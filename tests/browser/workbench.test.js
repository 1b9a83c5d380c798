import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchBrowser, openPage } from "../support/browser.js";
import { call, chatModel, chunk } from "../support/chat_model.js";
import { MARKUP, play, RUNS } from "../support/panel_runs.js";
import { lesson, roman } from "../support/roman_detector.js";
import { startServer } from "../support/server.js";
import { PASSED, subtask, taskModel } from "../support/task_model.js";
import { writes } from "../support/task_runs.js";
import { until, World } from "../support/world.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const HOSTILE = `${MARKUP}\n\n<script>document.title='ran'</script>\n\n[run](javascript:document.title='ran') ![dot](https://tracker.test/dot.png) **bold**`;

async function openWorkbench(t, world, flags = [], options = {}) {
  const server = await startServer(world, ["serve", ...flags]);
  return Object.assign(await openPage(t, browser, server.link, options), { server });
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const go = (page, name) => page.getByRole("link", { name, exact: true }).click();
const sees = (page, text) => page.getByText(text).first().waitFor();
const shows = (page, selector, wanted) =>
  until(async () => String(await page.locator(selector).allTextContents()) === String(wanted), `${selector} to be ${wanted}`);

async function send(page, text, label = "Prompt") {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

async function assertInert(page) {
  assert.equal(await page.locator("#injected, img, iframe, main script, dialog script, [href^='javascript' i]").count(), 0);
  assert.notEqual(await page.title(), "ran");
}

test("a chat asks for approval, also after a reload, and shows the diff and what needed no model", async (t) => {
  const world = new World(t, { "sum.txt": "a - b\n" });
  await play(world, RUNS.long);
  const then = [{ run: "cat sum.txt" }, { say: "Fixed the **sign**." }];
  const page = await openWorkbench(t, world, world.script([{ calls: [call("edit", { path: "sum.txt", old_string: "-", new_string: "+", then })] }]));
  await send(page, "Fix the sum");
  await page.getByRole("alertdialog", { name: "Allow edit?" }).waitFor();
  await page.reload();
  await shows(page, ".approval dd", ["sum.txt", "-", "+"]);
  assert.equal(world.read("sum.txt"), "a - b\n");
  await press(page, "Allow once");
  await page.getByRole("alertdialog", { name: "Allow bash?" }).waitFor();
  await press(page, "Allow once");

  await shows(page, ".prose strong", ["sign"]);
  assert.equal(world.read("sum.txt"), "a + b\n");
  await shows(page, ".diff :is(.removed, .added)", ["-a - b", "+a + b"]);
  await shows(page, ".no-model", ["no model", "no model · written in advance"]);
  await shows(page, '.inspector [data-key="substitutions"] .figure', ["2"]);
  await go(page, "Count to eight");
  await shows(page, '.inspector [data-key="substitutions"] .figure', ["8"]);
});

test("a denial carries its reason, a reply is formatted as it streams, and Escape stops it", async (t) => {
  const world = new World(t);
  const hang = (response) => response.writeHead(200, { "content-type": "text/event-stream" }).write(chunk({ content: "# Instead\n\n- one" }));
  const model = await chatModel(t, [...writes("a", "x\u202ey"), hang, { text: "Finished." }]);
  const page = await openWorkbench(t, world, model.flags);
  await send(page, "Write");
  await shows(page, ".approval .added", [String.raw`x\u{202e}y`]);
  await send(page, "too soon", "Why not? (optional)");
  await shows(page, ".prose :is(h1, li)", ["Instead", "one"]);
  assert.match(model.requests[1].messages.at(-1).content, /too soon/);
  await page.keyboard.press("Escape");
  await press(page, "Resume");
  await shows(page, ".prose", ["Finished."]);
  assert.equal(world.exists("a"), false);
});

test("with no model the page says how to set one, and a chat goes on across a restart", async (t) => {
  const world = new World(t);
  const page = await openWorkbench(t, world);
  await sees(page, "No model is set");
  await send(page, "What is 6*7?");
  await shows(page, ".prose", ["6 × 7 = 42"]);
  await page.server.stop();
  await page.locator(".offline").waitFor();
  await world.turn(["--resume", "last", "What is 2+3?"]);
  await startServer(world, ["serve", "--port", page.server.port]);
  await shows(page, ".prose", ["6 × 7 = 42", "2 + 3 = 5"]);
  await press(page, "Delete this session");
  await press(page, "Delete");
  await shows(page, ".history a", ["New chat"]);
});

test("a chat is handed over to a terminal, and back", async (t) => {
  const world = new World(t);
  const page = await openWorkbench(t, world);
  await send(page, "What is 6*7?");
  await sees(page, "Ask the model instead");
  const resume = () => world.turn(["--resume", "last", "What is 2+3?"]);
  assert.match((await resume()).stderr, /in use.*Continue in a terminal/);
  await press(page, "Continue in a terminal");
  await sees(page, "foregone chat --resume");
  assert.equal((await resume()).code, 0);
  await press(page.getByRole("dialog"), "Close");
  await send(page, "What is 1+1?");
  await shows(page, ".prose", ["6 × 7 = 42", "2 + 3 = 5", "1 + 1 = 2"]);
});

test("a task that is planned twice grows live, and keeps its finished work", async (t) => {
  const rest = [subtask(2, "Index", ["index.txt"]), subtask(3, "What is 6*7?")];
  let judging = false;
  const model = await taskModel(t, {
    plans: [[subtask(1, "Intro", ["intro.md"]), ...rest], [subtask(1, "Lively intro", ["intro.md"]), ...rest]],
    work: { Intro: writes("intro.md", "dry"), "Lively intro": writes("intro.md", "# Lively"), Index: writes("index.txt", "a-z") },
    verdicts: [{ passed: false, score: 20, feedback: "Too dry." }, PASSED],
    pause: (role) => role === "evaluator" && until(() => judging),
  });
  const page = await openWorkbench(t, new World(t), model.flags);
  await go(page, "Tasks");
  await send(page, "Write the handbook", "Goal");
  await sees(page, "The Evaluator is judging");
  await shows(page, ".subtask .tokens", ["220 tokens", "220 tokens", "0 tokens"]);
  await shows(page, ".subtask .tag", ["zero-model"]);
  judging = true;

  await shows(page, ".title-bar .tag", ["Passed"]);
  await shows(page, ".verdict", ["Not passedscore 20Too dry.", "Passedscore 90Good."]);
  const second = page.getByRole("region", { name: "Round 2" });
  assert.match(await second.locator(".subtask").nth(1).textContent(), /kept/);
  await shows(page, "table.numbers td:nth-child(2)", [2, 6, 2, 1, 11]);
  await second.getByRole("button", { name: "intro.md" }).click();
  await shows(page, "dialog h1", ["Lively"]);
  await page.keyboard.press("Escape");
  await go(page, "Chat");
  await shows(page, ".history a", ["New chat"]);
});

test("a task runs on the model that its form names", async (t) => {
  const model = await taskModel(t, { plans: [[subtask(1, "Intro")]] });
  const page = await openWorkbench(t, new World(t), model.flags);
  await go(page, "Tasks");
  await page.getByLabel("Goal", { exact: true }).waitFor();
  await page.getByLabel("Model", { exact: true }).fill("nowhere/model");
  await send(page, "Write the handbook", "Goal");
  await sees(page, 'unknown model "nowhere/model"');
  await page.getByLabel("Model", { exact: true }).fill("deepseek/deepseek-pro");
  await send(page, "Write the handbook", "Goal");
  await shows(page, ".title-bar .tag", ["Passed"]);
  assert.deepEqual(model.requests.map((body) => body.model), Array(4).fill("deepseek-pro"));
});

test("a detector is promoted only once that is confirmed, and can be deleted", async (t) => {
  const world = new World(t);
  const file = ".foregone/detectors/roman-numerals.yml";
  await world.foregone(["detectors", "learn", roman(14), ...world.script(lesson())]);
  const page = await openWorkbench(t, world);
  await go(page, "Detectors");
  await page.getByRole("link", { name: "roman-numerals" }).click();
  for (const text of ["function detect", "MCMXCIV", "1 hit"]) await sees(page, text);
  await press(page, "Promote");
  await press(page, "Cancel");
  await press(page, "Run tests");
  await sees(page, "It passes every check.");
  assert.equal(world.exists(file), false);
  await press(page, "Promote");
  await press(page.getByRole("dialog"), "Promote");
  await shows(page, ".tag-line .tag", ["promoted"]);
  assert.equal(world.exists(file), true);
  await press(page, "Delete this detector");
  await press(page, "Delete");
  await sees(page, "Nothing has been learned yet");
});

test("markup and script stay inert in a chat and in memory", async (t) => {
  const world = new World(t);
  const calls = [call("write", { path: "<i>.html", content: HOSTILE }), call("remember", { text: MARKUP })];
  const { result } = await world.turn([MARKUP, ...world.script([{ calls }, { text: HOSTILE }])]);
  const page = await openWorkbench(t, world);
  await page.goto(`${page.server.origin}/#/chat/${result.session}`);
  await shows(page, ".prose strong", ["bold"]);
  await shows(page, ".prose p:first-child", [MARKUP.replace("&amp;", "&")]);
  await shows(page, ".prose a", ["dot"]);
  await assertInert(page);
  await go(page, "Memory");
  await shows(page, ".fact", [MARKUP]);
  await assertInert(page);
  await press(page, "Forget this fact");
  await press(page, "Forget");
  await sees(page, "Nothing is remembered yet");
});

test("markup and script stay inert in a task and its artifacts", async (t) => {
  const files = { "a.html": HOSTILE, "a.svg": `<svg onload="document.title='ran'"/>`, "a.md": HOSTILE };
  const model = await taskModel(t, {
    plans: [[{ ...subtask(1, "Make", Object.keys(files)), title: MARKUP }]],
    work: { Make: Object.entries(files).flatMap((file) => writes(...file)) },
    verdicts: [{ ...PASSED, feedback: MARKUP }],
    report: HOSTILE,
  });
  const page = await openWorkbench(t, new World(t), model.flags);
  await go(page, "Tasks");
  await send(page, MARKUP, "Goal");
  await shows(page, ".prose strong", ["bold"]);
  for (const [name, content] of Object.entries(files)) {
    await page.getByRole("button", { name }).click();
    await (name === "a.md" ? shows(page, "dialog strong", ["bold"]) : shows(page, "dialog pre", [content]));
    await assertInert(page);
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    assert.equal(download.suggestedFilename(), name);
    await press(page, "Close");
  }
});

test("every section fits a phone, in Chinese, and can be reached by keyboard", async (t) => {
  const world = new World(t);
  await play(world, RUNS.markup);
  const page = await openWorkbench(t, world, [], { locale: "zh-CN", viewport: { width: 360, height: 700 } });
  const assertFits = async () =>
    assert.ok(await page.locator(".pane, .scroller").evaluateAll((parts) => parts.every((part) => part.scrollWidth <= 360)));
  await press(page, "菜单");
  await page.locator(".history a").nth(1).click();
  await page.locator(".diff").waitFor();
  await assertFits();
  for (const [at, text] of ["今天要做什么？", "把目标变成交付物", "尚未学到检测器", "还没有任何记忆", "harnessmm_status"].entries()) {
    await page.keyboard.press(`Alt+${at + 1}`);
    await sees(page, text);
    await assertFits();
  }
});
