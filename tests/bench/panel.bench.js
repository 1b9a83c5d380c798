// `status` over HTTP, and the server's memory, on a short and a very long history.
import assert from "node:assert/strict";
import http from "node:http";
import { fillAuditLog } from "../support/audit_home.js";
import { connect, startServer } from "../support/server.js";
import { until, World } from "../support/world.js";
import { median, peakMegabytes, times } from "./bench.js";

const ROUNDS = 20;
const REQUESTS_A_ROUND = 25;

async function serveHistory(bench, count) {
  const world = new World(bench);
  const session = await fillAuditLog(world, count);
  const server = await startServer(world);
  const agent = new http.Agent({ keepAlive: true });
  const get = async (path) => {
    const reply = await server.request(`/plugins/harnessmm/${path}`, { agent });
    assert.equal(reply.status, 200);
    return reply;
  };
  const { audit } = (await get("status")).json();
  assert.deepEqual([audit.lines, audit.chain], [count, "holds"]);
  await get("panel");
  const paths = { all: "status", one: `status?session=${session}`, health: "health" };
  return { events: `${count.toLocaleString("en")} events`, server, get, paths, taken: { all: [], one: [], health: [] } };
}

async function megabytesForConnections(server, count) {
  const before = peakMegabytes(server.running.child.pid);
  const connections = [];
  while (connections.length < count) connections.push(await connect(server));
  const request = `GET /plugins/harnessmm/health HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${server.token}\r\n\r\n`;
  for (const { socket } of connections) socket.write(request);
  await until(() => connections.every(({ received }) => received.startsWith("HTTP/1.1 200")));
  return peakMegabytes(server.running.child.pid) - before;
}

export default async function (bench) {
  const [short, long] = [await serveHistory(bench, 1000), await serveHistory(bench, 1_000_000)];
  // The two take turns, so that other load on the machine falls on both alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const { get, paths, taken } of [short, long]) {
      for (const name in paths) taken[name].push(...(await times(REQUESTS_A_ROUND, () => get(paths[name]))));
    }
  }
  bench.report("GET health: the client, the socket and the fence", median(short.taken.health), "ms");
  for (const { events, server, taken } of [short, long]) {
    bench.report(`GET status, ${events}`, median(taken.all), "ms", { atMost: 5 });
    bench.report(`GET status of one session, ${events}`, median(taken.one), "ms", { atMost: 5 });
    bench.report(`the server's peak memory, ${events}`, peakMegabytes(server.running.child.pid), "MB", { atMost: 30 });
  }
  bench.report("GET status, 1,000,000 events against 1,000", median(long.taken.all) / median(short.taken.all), "times", { atMost: 1.2 });
  bench.report("memory added by 1,000 open connections", await megabytesForConnections(short.server, 1000), "MB");
}
