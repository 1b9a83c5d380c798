// The record of reuse in a test's home: reading it, checking it, and filling it with many valid events.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { assertFits } from "./schemas.js";
import { jsonLines } from "./world.js";

const SEGMENT_BYTES = 16 << 20;

export const auditFile = (world) => path.join(world.home, "harnessmm-audit.jsonl");

/** Every segment, oldest first. */
export const auditFiles = (world) =>
  fs.readdirSync(world.home).filter((name) => name.startsWith("harnessmm-audit.")).sort().map((name) => path.join(world.home, name));

export const auditEvents = (world) => auditFiles(world).flatMap((file) => jsonLines(fs.readFileSync(file, "utf8")));

/** Runs SQL on the home's database, and returns what it prints. */
export const sql = (world, script) =>
  execFileSync("sqlite3", ["-bail", path.join(world.home, "foregone.db")], { input: script, encoding: "utf8" }).trim();

/** Gives a line a new place in a chain. `last` is `{seq, hash}`, and is moved on. */
export function reseal(line, last) {
  const [, middle, content] = line.match(/^\{"v":1,"seq":\d+,"prev":"\w+"(.*?,"content_sha256":"\w+"),"sha256":"\w+"(.*)$/);
  const head = `{"v":1,"seq":${++last.seq},"prev":"${last.hash}"${middle}`;
  last.hash = createHash("sha256").update(head).digest("hex");
  return `${head},"sha256":"${last.hash}"${content}\n`;
}

export const recordHead = (world, { seq, hash }) =>
  sql(world, `UPDATE reuse_head SET written=${seq}, committed=${seq}, written_hash='${hash}', committed_hash='${hash}'`);

function repeatLines(world, lines, count) {
  const last = { seq: 0, hash: "0".repeat(64) };
  let text = "";
  while (last.seq < count) {
    if (text.length >= SEGMENT_BYTES) {
      fs.writeFileSync(path.join(world.home, `harnessmm-audit.${String(last.seq).padStart(12, "0")}.jsonl`), text, { mode: 0o600 });
      text = "";
    }
    text += reseal(lines[last.seq % lines.length], last);
  }
  fs.writeFileSync(auditFile(world), text);
  recordHead(world, last);
}

function repeatRows(world, events, turns) {
  const copies = `WITH RECURSIVE copies(n) AS (SELECT 1 WHERE ${turns} > 1 UNION ALL SELECT n+1 FROM copies WHERE n+1 < ${turns})`;
  sql(world, `PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-200000; BEGIN;
    ${copies} INSERT INTO reuse_events SELECT NULL, session, n||key, kind, line+n*${events}, view, certificate FROM copies CROSS JOIN reuse_events;
    ${copies} INSERT INTO reuse_banks SELECT NULL, session, n||bank, at, step, open, pending, view FROM copies CROSS JOIN reuse_banks;
    ${copies} INSERT INTO reuse_trend SELECT scope, substitutions+n*3, step+n*4 FROM copies CROSS JOIN reuse_trend;
    UPDATE reuse_counts SET count=count*${turns};
    UPDATE reuse_requests SET requests=requests*${turns}, steps=steps*${turns};
    COMMIT; PRAGMA journal_mode=WAL;`);
}

/**
 * Gives a new home `count` audit events, a multiple of ten, that `audit verify` accepts. One real turn makes ten
 * (a bank and three substitutions in four steps); the rest are copies of those. Returns the session's id.
 */
export async function fillAuditLog(world, count) {
  const then = [{ tool: "harnessmm_receipts" }, { tool: "harnessmm_receipts", args: { limit: 1 } }, { say: "Done." }];
  const { result, stderr } = await world.turn([...world.script([{ calls: [{ tool: "harnessmm_status", args: { then } }] }]), "Report."]);
  const lines = fs.readFileSync(auditFile(world), "utf8").trimEnd().split("\n");
  assert.equal(lines.length, 10, stderr);
  assert.equal(count % lines.length, 0);
  repeatRows(world, lines.length, count / lines.length);
  repeatLines(world, lines, count);
  return result.session;
}

/** The output of `foregone status`, which must fit its schema. */
export async function status(world, ...flags) {
  const { code, stdout, stderr } = await world.foregone(["status", ...flags]);
  assert.equal(code, 0, stderr);
  return assertFits("harnessmm-panel", JSON.parse(stdout));
}

/** The output of `foregone audit verify --json`, with its exit `code` and `stderr`. */
export async function verify(world) {
  const { code, stdout, stderr } = await world.foregone(["audit", "verify", "--json"]);
  return { ...assertFits("audit-verify", JSON.parse(stdout)), code, stderr };
}

/** Asserts that the log holds, that the counters say what it says, and that each substitution ended once. */
export async function assertConsistent(world) {
  const verified = await verify(world);
  assert.deepEqual([verified.code, verified.unwritten], [0, 0], verified.stderr);
  const events = auditEvents(world).map((event) => assertFits("audit-line", event));
  const of = (kind) => events.filter((event) => event.kind === `gdr/${kind}`);
  const panel = await status(world);
  const { counters, pendingActions } = panel.status;
  const kinds = {
    substitutions: "compiled-native-action",
    certificates: "substitution-certificate",
    uncertified: "uncertified-execution",
    deferrals: "defer",
    banksAuthored: "bank-authored",
    invalidBanks: "invalid-bank",
  };
  for (const [counter, kind] of Object.entries(kinds)) assert.equal(counters[counter], of(kind).length, counter);
  const names = (list) => list.map((event) => `${event.session} ${event.bank} ${event.candidate_id}`).sort();
  assert.deepEqual(names([...of("substitution-certificate"), ...of("uncertified-execution")]), names(of("compiled-native-action")));
  assert.deepEqual([pendingActions, panel.audit.lines, panel.audit.chain], [0, events.length, "holds"]);
  return panel;
}
