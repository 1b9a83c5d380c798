// What the gateway adds to a request, and what many streams cost it.
import http from "node:http";
import { chunk, sse } from "../support/chat_model.js";
import { Agent, nginx, startGateway, startNginx, token, toolsOf } from "../support/gateway.js";
import { listen } from "../support/strict_model.js";
import { until, World } from "../support/world.js";
import { median, peakMegabytes } from "./bench.js";

const opening = chunk({ role: "assistant", content: "Well" });
const closing = chunk({}, "stop") + sse("[DONE]");
const connections = new http.Agent({ keepAlive: true });

/** Gives the response once its first bytes are in, with the milliseconds that took. */
function ask(origin, body) {
  return new Promise((resolve, reject) => {
    const start = performance.now();
    const settings = { method: "POST", agent: connections, headers: { authorization: `Bearer ${token}` } };
    const onResponse = (response) => response.once("readable", () => resolve({ response, taken: performance.now() - start }));
    http.request(`${origin}/v1/chat/completions`, settings, onResponse).on("error", reject).end(body);
  });
}

const drain = (response) => new Promise((resolve) => response.on("end", resolve).resume());

/** The median time to the first byte from each origin. They take turns, and no request is another's retry.
 * With `unseen`, every result in the history is new each time, as for a replica that has just started. */
async function firstBytes(origins, body, count, { unseen = false } = {}) {
  const taken = origins.map(() => []);
  for (let run = 0; run < count; run++) {
    const seed = Math.floor(Math.random() * 1e12);
    const bytes = Buffer.from((unseen ? body.replaceAll("$ make", `$ ${seed}`) : body).replace("{", `{"seed":${seed},`));
    for (const [at, origin] of origins.entries()) {
      const answer = await ask(origin, bytes);
      taken[at].push(answer.taken);
      await drain(answer.response);
    }
  }
  return taken.map(median);
}

/** Gives requests of any size up to 4 MB, whose history is nothing but chains of two steps: the costliest kind. */
async function requestsFrom(gateway, provider) {
  const call = { index: 0, id: "c", type: "function", function: { name: "bash", arguments: '{"command":"ls","then":[{"run":"make"}]}' } };
  provider.answer = (response) => response.end(chunk({ role: "assistant", tool_calls: [call] }, "tool_calls") + sse("[DONE]"));
  const output = `$ make\n${"a line of a command's output\n".repeat(64)}`;
  const turns = [];
  for (let size = 0; size < 4.1 * 2 ** 20; size += JSON.stringify(turns.at(-1)).length) {
    const agent = new Agent(gateway);
    await agent.step([output]);
    await agent.step([output]);
    turns.push(agent.messages.slice(1));
  }
  return (bytes) => {
    const messages = turns.slice(0, Math.round(bytes / JSON.stringify(turns[0]).length)).flat();
    return JSON.stringify({ model: "m", stream: true, tools: toolsOf.pi, messages });
  };
}

async function measureStreams(bench, gateway, provider, body) {
  const open = [];
  provider.answer = (response) => open.push(response) && response.write(opening);
  const streams = await Promise.all(Array.from({ length: 1000 }, () => ask(gateway.origin, body)));
  for (const response of open) response.end(opening.repeat(50) + closing);
  await Promise.all(streams.map(({ response }) => drain(response)));
  bench.report("gateway: peak memory with 1,000 streams of 32 KB requests", peakMegabytes(gateway.running.child.pid), "MB", { atMost: 150 });
}

async function measureSlowReader(bench, [gateway, undisturbed], provider, body) {
  const piece = chunk({ content: "x".repeat(60_000) });
  let sent = 0;
  let lastTaken = performance.now();
  provider.answer = (response) => {
    const flood = () => {
      lastTaken = performance.now();
      sent += piece.length;
      if (sent < 2e8) response.write(piece, (error) => error || flood());
    };
    flood();
  };
  const { response } = await ask(gateway.origin, body);
  await until(() => performance.now() - lastTaken > 500);
  provider.answer = (other) => other.end(opening + closing);
  const [beside, alone] = await firstBytes([gateway.origin, undisturbed.origin], body, 300);
  response.destroy();
  bench.report("gateway: taken of 200 MB for a client that does not read", sent / 1e6, "MB", { atMost: 32 });
  bench.report("gateway: others' first byte beside that client, to without it", beside / alone, "x", { atMost: 1.5 });
}

export default async function (bench) {
  const world = new World(bench);
  const provider = http.createServer((request, response) =>
    request.resume().on("end", () => provider.answer(response.writeHead(200, { "content-type": "text/event-stream" }))),
  );
  const port = await listen(bench, provider);
  const direct = `http://127.0.0.1:${port}`;
  const start = () => startGateway(new World(bench), { flags: ["-m", "deepseek/x", "--base-url", `${direct}/v1`] });
  const gateway = await start();
  const requestOf = await requestsFrom(gateway, provider);
  const usual = requestOf(32 << 10);

  provider.answer = (response) => response.end(opening + closing);
  const proxies = nginx ? [(await startNginx(bench, world, [port, port])).origin] : [];
  const [bare, ours, theirs] = await firstBytes([direct, gateway.origin, ...proxies], usual, 1000);
  bench.report("gateway: added to the first byte of a 32 KB request", ours - bare, "ms", { atMost: 0.5 });
  if (nginx) bench.report("nginx as a plain proxy: the same", theirs - bare, "ms");
  const [plain, afresh] = await firstBytes([direct, gateway.origin], usual, 300, { unseen: true });
  bench.report("gateway: the same, if it has seen none of the history", afresh - plain, "ms");

  const perMegabyte = [];
  for (const megabytes of [0.25, 1, 4]) {
    const body = requestOf(megabytes * 2 ** 20);
    const [without, through] = await firstBytes([direct, gateway.origin], body, 21, { unseen: true });
    perMegabyte.push((through - without) / megabytes);
    bench.report(`gateway: added to an unseen request of ${megabytes} MB`, through - without, "ms");
  }
  bench.report("gateway: cost of a byte at 4 MB, to that at 0.25 MB", perMegabyte[2] / perMegabyte[0], "x", { atMost: 1.5 });

  await measureSlowReader(bench, [await start(), await start()], provider, usual);
  await measureStreams(bench, await start(), provider, usual);
  connections.destroy();
}
