import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertConsistent, auditEvents, auditFile, auditFiles, fillAuditLog, recordHead, reseal, sql, status, verify } from "../support/audit_home.js";
import { World } from "../support/world.js";

const chainOf = (word) => [{ calls: [{ tool: "harnessmm_status", args: { then: [{ tool: "harnessmm_receipts" }, { say: `Said ${word}.` }] } }] }];

/** A turn that adds seven lines, with certificates on the fourth and the last. Returns its session. */
async function chain(world, word = "it") {
  const { result, stderr } = await world.turn([...world.script(chainOf(word)), "Report."]);
  assert.equal(result.substitutions, 2, stderr);
  return result.session;
}

const linesOf = (world) => fs.readFileSync(auditFile(world), "utf8").split(/(?<=\n)/);
const contentsOf = (world) => fs.readdirSync(world.home).map((name) => fs.readFileSync(path.join(world.home, name), "latin1"));

test("verify names the first line that was changed, removed, moved or added", async (t) => {
  const world = new World(t);
  await chain(world);
  assert.equal(fs.statSync(auditFile(world)).mode & 0o777, 0o600);
  const lines = linesOf(world);
  const edited = (at, from, to) => lines.map((line, index) => (index === at ? line.replace(from, to) : line));
  const cases = [
    [edited(2, '"step":2', '"step":3'), 3, /changed/],
    [edited(6, "Said it.", "Said so."), 7, /changed/],
    [edited(6, /,"guard":.*/, ',"erased":true}'), 7, /was not deleted/],
    [edited(1, /.*/, "{}"), 2, /not an audit line/],
    [lines.slice(1), 1, /missing/],
    [[lines[0], lines[2], lines[1], ...lines.slice(3)], 2, /moved/],
    [[...lines, reseal(lines[6].trimEnd(), { seq: 7, hash: JSON.parse(lines[6]).sha256 })], 8, /no record/],
    [lines.slice(0, 5), 6, /has been cut/],
    [edited(6, /.{9}\n/, ""), 7, /has been cut/],
    [[], 1, /has been cut/],
  ];
  for (const [changed, line, words] of cases) {
    fs.writeFileSync(auditFile(world), changed.join(""));
    const verified = await verify(world);
    assert.deepEqual([verified.code, verified.line], [1, line], verified.stderr);
    assert.match(verified.stderr, words);
  }
  assert.equal((await status(world)).audit.chain, "broken");
});

test("a cut tail stays visible after the next writer", async (t) => {
  const world = new World(t);
  await chain(world);
  fs.writeFileSync(auditFile(world), linesOf(world).slice(0, 5).join(""));
  await chain(world);
  assert.equal((await verify(world)).line, 6);
});

test("a chain that was sealed again is caught by the recorded head, and then by the session log", async (t) => {
  const world = new World(t);
  await chain(world);
  const last = { seq: 0, hash: "0".repeat(64) };
  const forged = linesOf(world).map((line) => reseal(line.trimEnd().replace('"exact_native_tool":"harnessmm_receipts"', '"exact_native_tool":"bash"'), last));
  fs.writeFileSync(auditFile(world), forged.join(""));
  assert.match((await status(world)).audit.problem, /rewritten/);
  recordHead(world, last);
  assert.match((await verify(world)).stderr, /line 4 .* differ on its call/);
});

test("verify holds each certificate against the receipts in the session log", async (t) => {
  const world = new World(t);
  await chain(world);
  sql(world, `UPDATE entries SET body=replace(body, '"return_code":0', '"return_code":1') WHERE position=3`);
  assert.match((await verify(world)).stderr, /line 4 .* the receipt that its guard read/);
});

test("the next writer completes an append that a crash cut short, at any byte", async (t) => {
  for (const kept of [0, 40, Infinity]) {
    const world = new World(t);
    await chain(world);
    const lines = linesOf(world);
    sql(world, `UPDATE reuse_head SET written=5, written_hash='${JSON.parse(lines[4]).sha256}';
      INSERT INTO reuse_unwritten VALUES(6, '${lines[5]}'), (7, '${lines[6]}')`);
    fs.writeFileSync(auditFile(world), lines.slice(0, 5).join("") + lines.slice(5).join("").slice(0, kept));
    assert.equal((await verify(world)).code, 0);
    await chain(world);
    assert.equal((await assertConsistent(world)).audit.lines, 14);
  }
});

test("deleting a session erases its arguments everywhere, and the chain survives", async (t) => {
  const world = new World(t);
  const [secret, other] = [await chain(world, "swordfish"), await chain(world, "herring")];
  assert.equal((await world.foregone(["sessions", "delete", secret])).code, 0);
  assert.equal(contentsOf(world).some((bytes) => bytes.includes("swordfish")), false);
  assert.match(fs.readFileSync(auditFile(world), "utf8"), /herring/);
  const verified = await verify(world);
  assert.deepEqual([verified.lines, verified.certificates, verified.chain_only], [14, 2, 2]);
  const panel = await assertConsistent(world);
  const listed = panel.sessions.map(({ id }) => id);
  assert.deepEqual([panel.status.counters.certificates, panel.status.sessions, listed], [4, 1, [other]]);
});

test("rotation keeps every segment, and deletion reaches into all of them", async (t) => {
  const world = new World(t);
  const session = await fillAuditLog(world, 10);
  const last = { seq: 10, hash: auditEvents(world).at(-1).sha256 };
  const long = linesOf(world)[1].trimEnd().replace('"step"', `"padding":"${"x".repeat(1 << 20)}","step"`);
  fs.appendFileSync(auditFile(world), Array.from({ length: 16 }, () => reseal(long, last)).join(""));
  recordHead(world, last);
  await world.turn([...world.script(chainOf("more")), "--resume", session, "Report."]);
  assert.deepEqual(auditFiles(world).map((file) => path.basename(file)), ["harnessmm-audit.000000000026.jsonl", "harnessmm-audit.jsonl"]);
  assert.equal((await verify(world)).certificates, 5);
  await world.foregone(["sessions", "delete", session]);
  assert.equal(auditEvents(world).some((event) => event.exact_arguments ?? event.actions), false);
  assert.equal((await verify(world)).chain_only, 5);
  fs.rmSync(auditFiles(world)[0]);
  assert.match((await verify(world)).stderr, /line 1 .* missing/);
});

test("sixteen processes append to one chain while it is read", async (t) => {
  const world = new World(t);
  const flags = world.script(chainOf("it"));
  const writers = Promise.all(Array.from({ length: 16 }, () => world.turn([...flags, "Report."])));
  for (let reading = 0; reading < 4; reading++) {
    assert.equal((await verify(world)).stderr, "");
    assert.notEqual((await status(world)).audit.chain, "broken");
  }
  assert.deepEqual((await writers).map((run) => run.result.substitutions), Array(16).fill(2));
  const { counters, sessions } = (await assertConsistent(world)).status;
  assert.deepEqual([counters.requests, counters.certificates, sessions], [48, 32, 16]);
});

test("reading changes nothing; lists are bounded and totals exact", async (t) => {
  const world = new World(t);
  await fillAuditLog(world, 1000);
  const stored = () => [sql(world, ".dump"), fs.readFileSync(auditFile(world), "utf8")];
  const before = stored();
  const panel = await status(world);
  assert.deepEqual([panel.status.counters.certificates, panel.audit.lines], [300, 1000]);
  assert.deepEqual(panel.trend.at(-1), { step: 400, substitutions: 300 });
  assert.deepEqual([panel.banks.length, panel.certificates.length, panel.events.length], [20, 50, 100]);
  assert.equal((await verify(world)).certificates, 300);
  assert.deepEqual(stored(), before);
});

test("long arguments are cut in status, and whole in the log", async (t) => {
  const world = new World(t);
  await chain(world, "é".repeat(20_000));
  const [certificate] = (await assertConsistent(world)).certificates;
  assert.ok(certificate.abridged && certificate.exact_arguments.text.length < 1024);
  assert.equal(auditEvents(world).at(-1).exact_arguments.text.length, 20_006);
});

test("with auditLog: false there are figures and no file", async (t) => {
  const world = new World(t);
  world.configure({ "harnessmm-guarded-reuse": { auditLog: false } });
  await chain(world);
  assert.deepEqual([(await status(world)).certificates.length, auditFiles(world)], [2, []]);
});
