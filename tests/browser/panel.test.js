import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { launchBrowser, openPage } from "../support/browser.js";
import { MARKUP, play, RUNS } from "../support/panel_runs.js";
import { startServer } from "../support/server.js";
import { until, World } from "../support/world.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const panelLink = (server) => server.link.replace("/?", "/plugins/harnessmm/panel?");

/** Plays the runs, and only then starts the server: all that the page shows has outlived its process. */
async function panelAfter(t, runs, options) {
  const world = new World(t);
  const sessions = [];
  for (const run of runs) sessions.push(await play(world, run));
  const server = await startServer(world);
  const page = await openPage(t, browser, panelLink(server), options);
  await page.locator(".figures").waitFor();
  return { world, sessions, server, page };
}

const heading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();
const texts = (page, selector) => page.locator(selector).allTextContents();
const figures = (page) => texts(page, ".figures .figure");
const nodeStates = (bank) => bank.locator(".node").evaluateAll((nodes) => nodes.map((node) => node.ariaLabel));
const substitutionsReach = (page, count) => until(async () => (await figures(page))[1] === String(count));

test("the page goes through its three states as other processes run", async (t) => {
  const { world, page } = await panelAfter(t, [RUNS.noBank]);
  await heading(page, "Enabled · no bank yet");
  assert.match(await page.locator(".state p").textContent(), /^2 requests intercepted/);
  assert.deepEqual(await figures(page), ["2", "0", "0", "0", "—"]);

  await play(world, RUNS.guardFails);
  await heading(page, "Armed · Awaiting Match");
  await until(async () => (await figures(page)).join() === "4,0,0,1,0%");
  assert.deepEqual(await texts(page, ".rejection li"), ["The guard was false1"]);

  await play(world, RUNS.chain);
  await heading(page, "Reusing");
  await until(async () => (await figures(page)).join() === "8,3,3,2,75%");
  assert.deepEqual(await texts(page, ".tools li"), ["bash2", "say1"]);
  assert.deepEqual(await texts(page, ".guard-fields li"), ["return_code3", "stdout_contains1"]);
  assert.equal(await page.locator(".chart").getAttribute("aria-label"), "3 skipped by step 8");
  assert.match(await page.locator(".provenance").textContent(), /Reasoning skippedstatus\.counters\.substitutions\w/);
  assert.doesNotMatch(await page.locator("body").innerText(), /tokens|saved|undefined|NaN|[{}]/i);
});

test("routines are counted apart, and their events are marked", async (t) => {
  const { world, page } = await panelAfter(t, [RUNS.chain]);
  const before = await figures(page);
  assert.deepEqual(await texts(page, ".routines"), []);
  await world.foregone(["routines", "run", world.write("two.yml", "description: Two\nsteps: [{run: echo 1}, {run: echo 2}]\n")]);
  await page.getByText("1 run · 1 certificate · 0 uncertified").waitFor();
  assert.deepEqual(await figures(page), before);
  await page.getByLabel("Filter events").fill("routine");
  assert.deepEqual(await texts(page, ".events .kind"), ["Certified", "Routine step", "Bank written"]);
  assert.deepEqual(await texts(page, ".events .tag"), Array(3).fill("routine"));
});

test("it says so when reuse is off", async (t) => {
  const world = new World(t);
  for (const row of [{ config: { enabled: false } }, { disabled: true }]) {
    world.write(path.join(world.home, "config.yml"), JSON.stringify([{ id: "harnessmm-guarded-reuse", ...row }]));
    await heading(await openPage(t, browser, panelLink(await startServer(world))), "Reuse is off");
  }
});

test("a bank's graph shows the path taken, and the guard that stopped it", async (t) => {
  const { page } = await panelAfter(t, [RUNS.guardFails, RUNS.branch]);
  const [branched, stopped] = await page.locator(".bank").all();
  assert.deepEqual(await nodeStates(branched), ["The model's own call", "Certified", "Certified", "Not taken"]);
  assert.equal(await branched.locator(".edges .taken").count(), 2);
  assert.deepEqual(await texts(branched, ".certified .condition"), ["if exit 0", "if not (exit 0)"]);
  const lefts = await branched.locator(".node").evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().x));
  assert.ok(lefts[2] > lefts[1] && lefts[3] === lefts[1], "the else stands to the right of the main line");

  assert.deepEqual(await nodeStates(stopped), ["The model's own call", "Stopped here", "Not taken"]);
  assert.deepEqual(await texts(stopped, ".blocked .condition"), ["if exit 0"]);
  assert.match(await stopped.locator("footer").textContent(), /^The guard was false./);
});

test("a certificate opens to its arguments, guard and hashes, and markup stays text", async (t) => {
  const { page, server } = await panelAfter(t, [RUNS.markup]);
  const certificate = (await server.request("/plugins/harnessmm/status")).json().certificates[1];
  const row = page.locator("details").nth(1);
  await row.locator("summary").click();
  const blocks = (await row.locator("pre").allInnerTexts()).map((text) => JSON.parse(text));
  assert.deepEqual(blocks, [{ path: "<i>page.html", content: MARKUP }, { return_code: 0 }]);
  for (const hash of ["bank_sha256", "guard_receipt_sha256", "native_receipt_sha256"]) {
    assert.ok((await row.innerText()).includes(certificate[hash]), hash);
  }
  for (const place of [".bank", ".events", "nav select"]) assert.match(await page.locator(place).textContent(), /<\/script><img/);
  assert.equal(await page.locator("img, i, #injected").count(), 0);
});

test("live updates keep scroll, focus, open rows and the filter", async (t) => {
  const { world, page } = await panelAfter(t, [RUNS.long, RUNS.long]);
  const row = await page.locator("details").nth(12).elementHandle();
  await (await row.$("summary")).click();
  await page.getByRole("searchbox").fill("echo");
  await page.locator(".events .list").evaluate((list) => list.scrollTo(0, 200));
  const event = await page.locator(".events li").nth(8).elementHandle();
  const tops = () => Promise.all([row, event].map(async (element) => Math.round((await element.boundingBox()).y)));
  const before = await tops();

  await play(world, RUNS.long);
  await substitutionsReach(page, 24);
  assert.deepEqual(await tops(), before);
  assert.ok(await row.evaluate((details) => details.open && details.isConnected));
  assert.equal(await page.locator("details[open]").count(), 1);
  assert.equal(await page.evaluate(() => document.activeElement.value), "echo");

  for (let run = 0; run < 4; run++) await play(world, RUNS.long);
  await substitutionsReach(page, 56);
  assert.equal(await page.locator("details").count(), 51, "the open row outlasts the newest 50");
  assert.ok(await row.evaluate((details) => details.open && details.isConnected));
});

test("numbers in arguments are shown as the model wrote them", async (t) => {
  const { world, page } = await panelAfter(t, []);
  const script = world.script([{ calls: [{ tool: "bash", args: { command: "true", then: [{ tool: "bash", args: { command: "ls", timeout: 9 } }] } }] }, { text: "Done." }]);
  const file = script[1].slice("script/".length);
  world.write(file, world.read(file).replace(":9", ":9.0"));
  await world.turn([...script, "List"]);
  assert.match(await page.locator("details pre").first().textContent(), /"timeout": 9\.0\n/);
});

test("the keyboard alone chooses a session, opens a certificate and filters events", async (t) => {
  const { page, sessions } = await panelAfter(t, [RUNS.guardFails, RUNS.chain]);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "ArrowDown");
  await until(async () => (await figures(page)).join() === "4,3,3,1,100%");
  assert.equal(new URL(page.url()).search, `?session=${sessions[1]}`);
  await press("Tab", "Tab", "Tab", "Tab", "ArrowDown", "Enter");
  assert.deepEqual(await texts(page, "details[open] summary code"), ["bash wc -l sum.txt"]);

  await page.goBack();
  await until(async () => (await figures(page))[0] === "6");
  await press("/");
  await page.keyboard.type("GUARD_FALSE");
  assert.ok((await texts(page, ".events .kind")).includes("Model asked"));
  assert.ok(!(await texts(page, ".events .kind")).includes("Certified"));
  await press("Escape", "Tab", "ArrowDown");
  assert.deepEqual(await texts(page, ".events .kind"), ["Bank written", "Bank written"]);
});

test("it fits 360 px, follows the browser's language and theme, and remembers a choice", async (t) => {
  const options = { viewport: { width: 360, height: 740 }, locale: "zh-CN", colorScheme: "dark" };
  const { page } = await panelAfter(t, [RUNS.markup, RUNS.branch, RUNS.guardFails], options);
  const background = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  const overflowing = () =>
    page.evaluate(() => [...document.querySelectorAll("html, .card, .list")].filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className));
  await heading(page, "正在复用");
  await page.locator("summary").last().click();
  assert.ok((await background()) < 50);
  assert.deepEqual(await overflowing(), []);

  await page.getByRole("button", { name: "English" }).click();
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  await heading(page, "Reusing");
  assert.ok((await background()) > 200);
  assert.deepEqual(await overflowing(), []);
});

test("it counts the audit log's lines, and notices a broken chain", async (t) => {
  const { world, page } = await panelAfter(t, [RUNS.chain]);
  const file = path.join(world.home, "harnessmm-audit.jsonl");
  const log = world.read(file);
  assert.equal(await page.locator(".audit .figure").textContent(), String(log.split("\n").length - 1));
  await page.getByText("Chain holds").waitFor();
  fs.writeFileSync(file, log.replace('"candidate_id":"A"', '"candidate_id":"Z"'));
  await page.getByText("Chain broken").waitFor();
});

test("it keeps its figures while the server is away, and carries on after a restart", async (t) => {
  const { world, server, page } = await panelAfter(t, [RUNS.chain]);
  await server.stop();
  await page.getByRole("alert").waitFor();
  await heading(page, "Reusing");
  await play(world, RUNS.chain);
  await startServer(world, ["serve", "--port", server.port]);
  await substitutionsReach(page, 6);
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a browser with no token is told how to get in, and no secret stays in its address", async (t) => {
  const world = new World(t);
  const [server, neighbour] = [await startServer(world), await startServer(new World(t))];
  const page = await openPage(t, browser, `${server.origin}/plugins/harnessmm/panel?session=kept`);
  await heading(page, "This page needs your token");
  const enter = async (token) => {
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
  };
  await enter("wrong");
  await page.getByText("That is not this server's token.").waitFor();
  await enter(server.token);
  await heading(page, "Enabled · no bank yet");
  assert.equal(page.url(), `${server.origin}/plugins/harnessmm/panel?session=kept`);
  assert.equal(await page.evaluate(() => document.cookie), "");

  await (await page.context().newPage()).goto(neighbour.link);
  await page.reload();
  await heading(page, "Enabled · no bank yet");
});

test("the cookie that another port sees reads no figures, and the browser itself still does", async (t) => {
  const server = await startServer(new World(t));
  const page = await openPage(t, browser, server.link.replace("/?", "/plugins/harnessmm/panel?"));
  await heading(page, "Enabled · no bank yet");
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  assert.equal((await server.request("/plugins/harnessmm/status", { headers: { authorization: null, cookie } })).status, 403);

  await page.goto(`${server.origin}/plugins/harnessmm/status`);
  assert.equal(JSON.parse(await page.locator("pre.data").textContent()).schema, "harnessmm-panel/v1");
  await page.goto(`${server.origin}/plugins/harnessmm/misspelt`);
  assert.equal(await page.locator("pre.data").textContent(), "404: nothing is served at this path");
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await heading(page, "This page needs your token");
});
