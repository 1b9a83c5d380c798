// Replays recorded sessions of pi, turn by turn, through a loopback model. FOREGONE_RECORDINGS names a folder of them,
// such as packages/coding-agent/test/fixtures in badlogic/pi-mono. No recorded command runs: its output is printed.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { chunk, sse } from "../support/chat_model.js";
import { listen } from "../support/strict_model.js";
import { jsonLines, World } from "../support/world.js";
import { median, peakMegabytes } from "./bench.js";

const FILLER = "// A line around the edit.\n".repeat(250);

const textOf = ({ content }, type = "text") => content.flatMap((part) => (part.type === type ? part[type] : [])).join("");
/** Providers stream a few tokens at a time. */
const pieces = (text) => text.match(/[^]{1,16}/gu) ?? [];
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** For each tool: the arguments of a call on `file`, and what the file must hold for it to go as recorded. */
const staging = {
  bash: ({ command }, result, file) => ({ args: { command: `: ${quoted(command)}; cat ${file}; exit ${Number(result.isError)}` }, holds: textOf(result) }),
  read: (_, result, file) => ({ args: { path: file }, holds: textOf(result) }),
  write: ({ content }, _, file) => ({ args: { path: file, content }, holds: "" }),
  edit: ({ oldText, newText }, result, file) => ({
    args: { path: file, old_string: oldText, new_string: newText },
    holds: FILLER + (result.isError ? "" : oldText) + FILLER,
  }),
};

/** The turns of a recording, each a prompt and its replies. Calls that never got a result are left out. */
function stageTurns(world, recording) {
  const messages = jsonLines(fs.readFileSync(recording, "utf8")).flatMap((entry) => entry.message ?? []);
  const results = new Map(messages.map((message) => [message.toolCallId, message]));
  const stage = ({ id, name, arguments: recorded }) => {
    const { args, holds } = staging[name](recorded, results.get(id), id);
    world.write(id, holds);
    return { id, name, args, failed: results.get(id).isError };
  };
  const turns = [];
  for (const message of messages) {
    if (message.role === "user") turns.push({ prompt: textOf(message), replies: [], answer: { text: "Stopped.", reasoning: "", calls: [] } });
    if (message.role !== "assistant") continue;
    const calls = message.content.filter((part) => part.type === "toolCall" && results.has(part.id)).map(stage);
    const reply = { text: textOf(message), reasoning: textOf(message, "thinking"), calls };
    if (calls.length > 0) turns.at(-1).replies.push(reply);
    else if (reply.text) turns.at(-1).answer = reply;
  }
  return turns.map(({ prompt, replies, answer }) => ({ prompt, replies: [...replies, answer] }));
}

const streamOf = ({ text, reasoning, calls }, requestBytes) => [
  ...pieces(reasoning).map((piece) => chunk({ reasoning_content: piece })),
  ...pieces(text).map((content) => chunk({ content })),
  ...calls.flatMap(({ id, name, args }, index) => [
    chunk({ tool_calls: [{ index, id, type: "function", function: { name } }] }),
    ...pieces(JSON.stringify(args)).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
  ]),
  chunk({}, calls.length > 0 ? "tool_calls" : "stop"),
  sse({ choices: [], usage: { prompt_tokens: requestBytes >> 2, completion_tokens: text.length >> 2 } }),
  sse("[DONE]"),
].join("");

async function replay(bench, recording) {
  const world = new World(bench);
  const gaps = {};
  let running, left, waiting;
  let megabytes = 0;
  const port = await listen(bench, http.createServer({ noDelay: true }, (request, response) => request.resume().on("end", () => {
    (gaps[waiting.for] ??= []).push(performance.now() - waiting.since);
    megabytes = Math.max(megabytes, peakMegabytes(running.child.pid));
    const reply = left.shift();
    const stream = streamOf(reply, Number(request.headers["content-length"]));
    waiting = { for: reply.calls.length === 1 ? `a step with ${reply.calls[0].name}` : "a step with several calls", since: performance.now() };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(stream);
  })));

  const flags = ["--json", "-m", "deepseek/deepseek-flash", "--base-url", `http://127.0.0.1:${port}/v1`, "--context-window", "10000000"];
  let differing = 0;
  for (const [number, { prompt, replies }] of stageTurns(world, recording).entries()) {
    left = [...replies];
    waiting = { for: "resume to first request", since: performance.now() };
    running = world.start(["run", ...flags, ...(number > 0 ? ["--resume", "last"] : []), "-"], { input: prompt });
    const { code, stdout, stderr } = await running.done;
    assert.deepEqual([code, left.length], [0, 0], `turn ${number + 1}: ${stderr}${stdout.slice(-500)}`);
    const failed = jsonLines(stdout).filter(({ type }) => type === "tool_result").map(({ receipt }) => receipt.return_code !== 0);
    differing += replies.flatMap((reply) => reply.calls).filter((call, at) => call.failed !== failed[at]).length;
  }

  const name = path.basename(recording, ".jsonl");
  for (const [what, taken] of Object.entries(gaps).sort()) bench.report(`${name}: ${what}, median of ${taken.length}`, median(taken), "ms");
  bench.report(`${name}: the slowest of all those`, Math.max(...Object.values(gaps).flat()), "ms");
  bench.report(`${name}: peak memory`, megabytes, "MB", { atMost: 30 });
  bench.report(`${name}: calls that did not end as recorded`, differing, "", { atMost: 0 });
}

export default async function (bench) {
  const folder = process.env.FOREGONE_RECORDINGS;
  if (!folder) return console.log("FOREGONE_RECORDINGS is not set, so there is nothing to replay.");
  for (const file of fs.readdirSync(folder).filter((name) => name.endsWith(".jsonl"))) await replay(bench, path.join(folder, file));
}
