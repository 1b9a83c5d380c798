// A client of /api that holds every reply against the OpenAPI document.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { ajv } from "./schemas.js";
import { startServer } from "./server.js";
import { root, until } from "./world.js";

const schemaFile = (name) => JSON.parse(fs.readFileSync(path.join(root, "schemas", name), "utf8"));
export const openapi = schemaFile("openapi.json");
export const referredFiles = [...new Set(JSON.stringify(openapi).match(/(?<="\.\.\/schemas\/)[\w-]+\.json/g))];
for (const name of ["openapi.json", ...referredFiles]) ajv.addSchema({ ...schemaFile(name), $id: `/schemas/${name}` });

/** The operations that have answered with success in this process. */
export const exercised = new Set();

function assertDescribed(method, target, status, type, value) {
  const fits = (template) => new RegExp(`^${template.replace(/\{\w+\}/g, "[^/]+")}(\\?|$)`).test(target);
  if (status >= 400) return assert.ok(ajv.validate("/schemas/http-error.json", value));
  const template = Object.keys(openapi.paths).find(fits);
  const pointer = ["paths", template, method.toLowerCase(), "responses", status, "content", type, "schema"];
  const $ref = `/schemas/openapi.json#/${pointer.map((part) => encodeURIComponent(String(part).replaceAll("/", "~1"))).join("/")}`;
  if (value !== undefined) assert.ok(ajv.validate($ref, value), `${target}: ${JSON.stringify(value)}: ${ajv.errorsText()}`);
  exercised.add(openapi.paths[template][method.toLowerCase()].operationId);
}

/** `events` and their `ids` grow as they come; `next(test)` waits for the first not yet taken that passes. */
function openEvents(server, target, lastId) {
  const headers = { authorization: `Bearer ${server.token}`, ...(lastId && { "last-event-id": lastId }) };
  const stream = { events: [], ids: [], taken: 0 };
  const request = http.get(`${server.origin}${target}`, { headers, agent: false }).on("error", () => {});
  stream.ended = new Promise((resolve) => request.on("response", (reply) => {
    let pending = "";
    reply.setEncoding("utf8").on("error", () => {}).on("close", () => resolve(reply.complete)).on("data", (piece) => {
      const blocks = (pending + piece).split("\n\n");
      pending = blocks.pop();
      for (const block of blocks.filter((one) => one !== ":")) {
        stream.events.push(JSON.parse(block.match(/^data: (.*)$/m)[1]));
        stream.ids.push(block.match(/^id: (.*)$/m)?.[1]);
        assertDescribed("GET", target, reply.statusCode, reply.headers["content-type"], stream.events.at(-1));
      }
    });
  }));
  stream.close = () => request.destroy();
  stream.next = async (passes) => {
    const isNext = (event, at) => at >= stream.taken && passes(event);
    stream.taken = await until(() => stream.events.findIndex(isNext) + 1, String(passes));
    return stream.events[stream.taken - 1];
  };
  return stream;
}

/**
 * Starts `foregone serve FLAGS`. `send(method, path, body)` gives `{status, body, headers}`; `get`, `post` and `erase`
 * assert success and give the body. Relative paths are from /api/.
 */
export async function startApi(world, flags = []) {
  const server = await startServer(world, ["serve", ...flags]);
  const send = async (method, target, sent) => {
    const full = target.startsWith("/") ? target : `/api/${target}`;
    const reply = await server.request(full, { method, body: typeof sent === "object" ? JSON.stringify(sent) : sent });
    const type = reply.headers["content-type"];
    const body = type === "application/json" ? reply.json() : undefined;
    assertDescribed(method, full, reply.status, type, body);
    return { ...reply, body };
  };
  const succeeding = (method) => async (target, sent) => {
    const reply = await send(method, target, sent);
    assert.ok(reply.status < 300, reply.text);
    return reply.body;
  };
  const [get, post, erase] = ["GET", "POST", "DELETE"].map(succeeding);
  const newSession = async () => `sessions/${(await post("sessions")).id}`;
  return { ...server, send, get, post, erase, newSession, follow: (target, lastId) => openEvents(server, `/api/${target}/events`, lastId) };
}
