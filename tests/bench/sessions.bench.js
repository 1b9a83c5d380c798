// 200 sessions in one server, each with its own sandbox and event stream, while some run tools that never end.
import assert from "node:assert/strict";
import { startApi } from "../support/api.js";
import { chatModel } from "../support/chat_model.js";
import { connect } from "../support/server.js";
import { bash } from "../support/task_runs.js";
import { until, World } from "../support/world.js";
import { median, peakMegabytes, times } from "./bench.js";

const SESSIONS = 200;
const HOGS = ["yes", "while :; do :; done", ...Array(18).fill("sleep 600")];
const STALLED_READERS = 100;

/** The prompt is a command to run, and its output the answer. */
function replyTo({ messages }) {
  const { role, content } = messages.at(-1);
  return role === "user" ? bash(content) : { text: content };
}

/** Gives each of `sessions` a turn with one command, all at once, and returns the milliseconds of each. */
const turnsAtOnce = (api, sessions) =>
  Promise.all(sessions.map(async (session) => {
    const start = performance.now();
    const { text } = await api.post(`${session}/turns`, { prompt: `echo ${session}`, wait: true });
    assert.equal(text.trim(), session);
    return performance.now() - start;
  }));

async function megabytesForStalledReaders(world) {
  // With no model each turn fails, and leaves its prompt in the log.
  world.configure({ compaction: { contextWindow: 100_000_000 } });
  const api = await startApi(world);
  const session = await api.newSession();
  await times(200, () => api.post(`${session}/turns`, { prompt: "word ".repeat(10_000), wait: true }));
  const before = peakMegabytes(api.running.child.pid);
  const request = `GET /api/${session}/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${api.token}\r\n\r\n`;
  const readers = [];
  while (readers.length < STALLED_READERS) readers.push(await connect(api));
  for (const { socket } of readers) socket.pause().write(request);
  await api.follow(session).next(({ type }) => type === "state");
  const added = peakMegabytes(api.running.child.pid) - before;
  for (const { socket } of readers) socket.destroy();
  return added;
}

export default async function (bench) {
  const world = new World(bench);
  world.configure({ approval: { allow: ["bash"] } });
  const model = await chatModel(bench, replyTo);
  const api = await startApi(world, model.flags);
  const sessions = await Promise.all(Array.from({ length: SESSIONS }, api.newSession));
  for (const session of sessions) api.follow(session);
  bench.report("200 first turns at once, each starting its sandbox: the slowest", Math.max(...(await turnsAtOnce(api, sessions))), "ms");

  const [hogs, others] = [sessions.slice(0, HOGS.length), sessions.slice(HOGS.length)];
  const alone = await turnsAtOnce(api, others);
  await Promise.all(hogs.map((session, at) => api.post(`${session}/turns`, { prompt: `touch hog${at}; ${HOGS[at]}` })));
  await until(() => HOGS.every((_, at) => world.exists(`hog${at}`)));
  const beside = await turnsAtOnce(api, others);
  const single = await times(20, () => turnsAtOnce(api, others.slice(0, 1)));
  for (const session of hogs) assert.deepEqual(await api.post(`${session}/cancel`), { cancelled: true });

  bench.report("180 turns at once: the slowest", Math.max(...alone), "ms");
  bench.report("the same beside 20 tools that flood, spin or sleep", Math.max(...beside), "ms");
  // Two of those tools take a core each.
  bench.report("the slowest turn beside them, against without", Math.max(...beside) / Math.max(...alone), "times", { atMost: 4 });
  bench.report("one turn beside them", median(single), "ms", { atMost: 100 });
  bench.report("the server's peak memory with 200 sessions", peakMegabytes(api.running.child.pid), "MB", { atMost: 100 });
  await api.stop();
  bench.report("memory added by 100 stalled readers of a 10 MB session", await megabytesForStalledReaders(world), "MB", { atMost: 30 });
}
