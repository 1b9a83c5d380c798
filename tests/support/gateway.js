// The gateway, nginx before it, and a client that keeps a conversation as pi or dsh does.
import { spawn } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import OpenAI from "openai";
import { chatModel } from "./chat_model.js";
import { startServer } from "./server.js";
import { root, until, World } from "./world.js";

export const token = "token-of-the-replicas";

const tool = (name, description, required, optional = {}) => ({
  type: "function",
  function: {
    name,
    description,
    parameters: { type: "object", required, properties: { ...Object.fromEntries(required.map((key) => [key, { type: "string" }])), ...optional } },
  },
});

/** As much of each client's tools as it is recognised by. */
export const toolsOf = {
  pi: [
    tool("bash", "Execute a bash command in the current working directory. And so on.", ["command"], { timeout: { type: "number" } }),
    tool("write", "Writes.", ["path", "content"]),
    tool("read", "Reads.", ["path"]),
  ],
  dsh: [
    tool("bash", "Execute a bash command (`bash -c`) and return its stdout/stderr. And so on.", ["command", "description"]),
    tool("write", "Writes.", ["file_path", "content"]),
  ],
  unknown: [tool("bash", "Runs a command.", ["command"], { timeout: { type: "number" } })],
};

export const startGateway = (world, model, args = [], env = {}) =>
  startServer(world, ["gateway", ...model.flags, ...args], { env: { FOREGONE_TOKEN: token, ...env } });

/** A world, a model that gives `replies`, and a gateway before it. */
export async function gatewayFor(t, replies, config) {
  const world = new World(t);
  if (config) world.configure(config);
  const model = await chatModel(t, replies);
  return { world, model, gateway: await startGateway(world, model) };
}

export class Agent {
  messages = [{ role: "system", content: "Be brief." }, { role: "user", content: "Do the job." }];
  /** All that the gateway has sent, as JSON. */
  received = "";

  constructor({ origin }, { tools = toolsOf.pi, stream = true } = {}) {
    this.openai = new OpenAI({ baseURL: `${origin}/v1`, apiKey: token, maxRetries: 0 });
    Object.assign(this, { tools, stream });
  }

  /** Gives the next message, without keeping it. */
  async peek(fields = {}) {
    const request = { model: "any", messages: this.messages, tools: this.tools, ...fields };
    if (!this.stream) {
      const completion = await this.openai.chat.completions.create(request);
      this.received += JSON.stringify(completion);
      return completion.choices[0].message;
    }
    let reasoning = "";
    const stream = this.openai.chat.completions.stream(request).on("chunk", (chunk) => {
      this.received += JSON.stringify(chunk);
      reasoning += chunk.choices[0]?.delta.reasoning_content ?? "";
    });
    const { role, content, tool_calls } = await stream.finalMessage();
    return { role, content, ...(tool_calls && { tool_calls }), ...(reasoning && { reasoning_content: reasoning }) };
  }

  /** Gives the next message and keeps it, with `results` for its calls. */
  async step(results = ["(no output)"], fields = {}) {
    const message = await this.peek(fields);
    const answers = (message.tool_calls ?? []).map(({ id }, at) => ({ role: "tool", tool_call_id: id, content: results[at] }));
    this.messages.push(message, ...answers);
    return message;
  }
}

export const commandOf = ({ tool_calls: calls }) => calls && JSON.parse(calls[0].function.arguments).command;

export const nginx = ["/usr/sbin/nginx", path.join(root, "build/nginx/usr/sbin/nginx")].find((file) => fs.existsSync(file));

async function freePort() {
  const server = net.createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Runs nginx with the shipped configuration, in which only the ports are changed. */
export async function startNginx(t, world, [first, second]) {
  const port = await freePort();
  const ports = { 7420: port, 7421: first, 7422: second };
  const shipped = fs.readFileSync(path.join(root, "examples/nginx/nginx.conf"), "utf8");
  const file = world.write("nginx/nginx.conf", shipped.replace(/742[012]/g, (old) => ports[old]));
  const child = spawn(nginx, ["-p", path.dirname(file), "-c", file, "-e", "stderr"], { stdio: ["ignore", "ignore", "pipe"] });
  let complaints = "";
  child.stderr.on("data", (text) => (complaints += text));
  const ended = new Promise((resolve) => child.on("close", resolve));
  t.after(() => (child.kill(), ended));
  await until(() => {
    if (child.exitCode !== null) throw new Error(`nginx ended: ${complaints}`);
    return world.exists("nginx/nginx.pid");
  });
  return { origin: `http://127.0.0.1:${port}` };
}
