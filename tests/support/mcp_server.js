// An MCP server of either generation whose tools misbehave on request.
// Over stdio: `node mcp_server.js OPTIONS_JSON`. Over HTTP: `httpMcpServer`.
import fs from "node:fs";
import http from "node:http";
import readline from "node:readline";
import { fileURLToPath } from "node:url";

const MODERN = "2026-07-28";
const program = fileURLToPath(import.meta.url);
const text = (words) => ({ content: [{ type: "text", text: words }] });
const fault = (code, message) => Object.assign(new Error(message), { code });
const schemaOf = (type) => ({ type: "object", properties: { word: { type, "x-mcp-header": "Word" } } });

/** The mcpServers entry for a stdio server. `log` names a file that gets its pid and each line that it reads. */
export function stdioMcpServer(options = {}) {
  return { command: process.execPath, args: [program, JSON.stringify(options)] };
}

/** Returns the function that takes one message. `push` sends one that answers nothing. */
function protocol({ modern = false, extraTools = 0, pageSize = 100, retypedIf, beforeInitialize, echoSchema }, push) {
  let wordType = retypedIf && fs.existsSync(retypedIf) ? "integer" : "string";
  let initialized = false;
  let subscribed = !modern;
  const asked = new Map();
  const ask = (method, params) => new Promise((resolve) => {
    const id = `ask-${asked.size}`;
    asked.set(id, resolve);
    push({ id, method, params });
  });
  const tools = {
    echo: ({ arguments: { word } }) => text(`echo ${word}`),
    env: () => text(JSON.stringify({ ...process.env, cwd: process.cwd() })),
    hang: () => new Promise(() => {}),
    die: () => (console.error("out of luck"), process.exit(7)),
    retype: (_, afterwards) => {
      wordType = "integer";
      if (subscribed) afterwards.push({ method: "notifications/tools/list_changed" });
      return text("retyped");
    },
    ask: async ({ arguments: { method, params }, inputResponses, requestState }) => {
      if (!modern) return text(JSON.stringify(await ask(method, params)));
      if (requestState === "asked") return text(JSON.stringify(inputResponses.one));
      return { resultType: "input_required", inputRequests: { one: { method, params } }, requestState: "asked" };
    },
  };
  const listing = () => [
    ...Object.keys(tools).map((name) => ({ name, description: name, inputSchema: name === "echo" ? (echoSchema ?? schemaOf(wordType)) : { type: "object" } })),
    ...Array.from({ length: extraTools }, (_, at) => ({ name: `extra_${at}`, description: "One of many. ".repeat(10), inputSchema: schemaOf("string") })),
  ];
  const capabilities = { tools: { listChanged: true } };
  const methods = {
    ...(modern
      ? {
          "server/discover": () => ({ supportedVersions: [MODERN], capabilities }),
          "subscriptions/listen": () => {
            subscribed = true;
            push({ method: "notifications/subscriptions/acknowledged" });
            return tools.hang();
          },
        }
      : { initialize: () => ((initialized = true), { protocolVersion: "2025-06-18", capabilities }), ping: () => ({}) }),
    "tools/list": ({ cursor = "0" }) => {
      const [all, end] = [listing(), Number(cursor) + pageSize];
      return { tools: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : undefined };
    },
    "tools/call": (params, afterwards) => tools[params.name](params, afterwards),
  };
  return async (message, respond) => {
    const { id, method, params } = message;
    if (!method) return asked.get(id)(message);
    if (id === undefined) return;
    if (!initialized && method !== "initialize" && beforeInitialize === "die") process.exit(1);
    if (!initialized && method !== "initialize" && beforeInitialize === "ignore") return;
    const afterwards = [];
    try {
      if (!methods[method]) throw fault(-32601, "Method not found");
      if (modern && params._meta?.["io.modelcontextprotocol/protocolVersion"] !== MODERN) throw fault(-32602, "no _meta");
      respond({ id, result: await methods[method](params, afterwards) });
    } catch (error) {
      respond({ id, error: { code: error.code ?? -32603, message: error.message } });
    }
    // Late enough for a client that does not wait to have made its next decision.
    if (afterwards.length > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    afterwards.forEach(push);
  };
}

const encode = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });

/** Starts a server on loopback. `seen` lists its POSTs; `expire()` makes it forget its session. */
export async function httpMcpServer(t, options = {}) {
  let stream;
  let session = 1;
  const seen = [];
  const take = protocol(options, (message) => stream?.write(`data: ${encode(message)}\n\n`));
  const server = http.createServer(async (request, response) => {
    const open = () => response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    if (options.token && request.headers.authorization !== `Bearer ${options.token}`) return response.writeHead(401).end();
    if (request.method === "GET") return (stream = response), open();
    let body = "";
    for await (const part of request.setEncoding("utf8")) body += part;
    const message = JSON.parse(body);
    const entry = { ...message, headers: request.headers };
    seen.push(entry);
    response.on("close", () => (entry.closed = true));
    if (message.method === "initialize") response.setHeader("mcp-session-id", session);
    else if (!options.modern && request.headers["mcp-session-id"] !== String(session)) {
      return response.writeHead(request.headers["mcp-session-id"] ? 404 : 400).end();
    }
    if (message.method === "subscriptions/listen") stream = response;
    if (message.id === undefined || !message.method) response.writeHead(202).end();
    else if (message.method !== "tools/list") open();
    take(message, (answer) => response.end(response.headersSent ? `data: ${encode(answer)}\n\n` : encode(answer)));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => (server.closeAllConnections(), server.close()));
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, seen, expire: () => session++ };
}

if (process.argv[1] === program) {
  const options = JSON.parse(process.argv[2]);
  const record = (line) => options.log && fs.appendFileSync(options.log, `${line}\n`);
  const send = (message) => process.stdout.write(`${encode(message)}\r\n`);
  const take = protocol(options, send);
  record(JSON.stringify({ pid: process.pid }));
  console.log("A banner, as many servers print.");
  if (options.stubborn) process.on("SIGTERM", () => {}), setInterval(() => {}, 1000);
  readline
    .createInterface({ input: process.stdin })
    .on("line", (line) => (record(line), take(JSON.parse(line), send)))
    .on("close", () => record(JSON.stringify({ closed: true })));
}
