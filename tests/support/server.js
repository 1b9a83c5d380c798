// Runs a command that serves HTTP, and talks to it.
import http from "node:http";
import net from "node:net";
import { until } from "./world.js";

/**
 * Starts `foregone ARGS` in `world` and waits for its link. It gets a free port unless ARGS name one.
 *
 * `request(path, {method, headers, body})` sends the token unless `headers` has an `authorization` (null for none),
 * and gives `{status, headers, text, json()}`. `stop()` sends SIGTERM and gives the finished run.
 */
export async function startServer(world, args = ["serve"], options = {}) {
  const running = world.start(args.includes("--port") ? args : [...args, "--port", "0"], options);
  await until(() => {
    if (running.code !== undefined) throw new Error(`the server ended: ${running.stderr}`);
    return running.stdout.includes("\n");
  });
  const link = running.stdout.split("\n")[0];
  const { origin, host, port, searchParams } = new URL(link);
  const token = searchParams.get("token");
  const request = (path, { headers, body, ...rest } = {}) =>
    new Promise((resolve, reject) => {
      const given = Object.entries({ authorization: `Bearer ${token}`, ...headers }).filter(([, value]) => value !== null);
      const settings = { path, agent: false, headers: Object.fromEntries(given), ...rest };
      const outgoing = http.request(origin, settings, (reply) => {
        let text = "";
        reply.setEncoding("utf8").on("data", (piece) => (text += piece)).on("error", reject);
        reply.on("end", () => resolve({ status: reply.statusCode, headers: reply.headers, text, json: () => JSON.parse(text) }));
      });
      outgoing.on("error", reject).end(body);
    });
  const stop = () => {
    running.child.kill("SIGTERM");
    return running.done;
  };
  return { running, link, origin, host, port, token, request, stop };
}

/** Opens a bare connection. `received` grows as the server writes, and `closed` resolves to all of it. */
export async function connect(server) {
  const socket = net.connect(server.port, "127.0.0.1").setEncoding("latin1");
  const connection = { socket, received: "" };
  socket.on("data", (text) => (connection.received += text)).on("error", () => {});
  connection.closed = new Promise((resolve) => socket.on("close", () => resolve(connection.received)));
  await new Promise((resolve) => socket.on("connect", resolve));
  return connection;
}
