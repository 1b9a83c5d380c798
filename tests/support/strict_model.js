// What the loopback models of all three wires have in common.
import assert from "node:assert/strict";
import http from "node:http";
import https from "node:https";

export const argumentText = (args) => (typeof args === "string" ? args : JSON.stringify(args));

/** An event that is named after its `type`. */
export const typedEvent = (type, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

/** A text in two pieces. */
export const halves = (text) => [[...text].slice(0, text.length >> 1).join(""), [...text].slice(text.length >> 1).join("")];

/** Listens on a loopback port until the test ends, and returns the port. */
export async function listen(t, server) {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => {
    server.closeAllConnections?.();
    server.close();
  });
  return server.address().port;
}

/**
 * Starts a server for `wire`, and fails the test at its end if any request was refused.
 *
 * `replies` is a list, or a function from `(body, number)` to one reply. A reply is `{text, reasoning, calls, usage}`,
 * or a function that is given the response and writes what it likes.
 */
export async function strictModel(t, wire, replies, { tls } = {}) {
  const model = { requests: [], headers: [], sizes: [], refused: [], connections: 0 };
  const handle = async (request, response) => {
    const parts = [];
    for await (const part of request) parts.push(part);
    const bytes = Buffer.concat(parts);
    const body = JSON.parse(bytes);
    const number = model.requests.push(body) - 1;
    model.headers.push(request.headers);
    model.sizes.push(bytes.length);
    const reply = await (typeof replies === "function" ? replies(body, number) : replies[number]);
    const misdirected = request.url.split("?")[0] !== `/v1${wire.path}` && `nothing is at ${request.url}`;
    const fault = misdirected || wire.refusal(body, request.headers) || (!reply && "no reply is left");
    if (fault) {
      model.refused.push(fault);
      return response.writeHead(400).end(JSON.stringify({ error: { message: fault } }));
    }
    if (typeof reply === "function") return reply(response, request);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(wire.streamOf(reply, number, body));
  };
  const listener = (request, response) => handle(request, response).catch((error) => response.destroy(error));
  const server = tls ? https.createServer(tls, listener) : http.createServer(listener);
  server.on("connection", () => model.connections++);
  model.port = await listen(t, server);
  t.after(() => assert.deepEqual(model.refused, []));
  model.url = `${tls ? "https://localhost" : "http://127.0.0.1"}:${model.port}/v1`;
  model.flags = ["-m", wire.model, "--base-url", model.url];
  return model;
}
