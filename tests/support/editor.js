// An editor, played by the official Agent Client Protocol SDK, with `foregone acp` as its agent.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { ajv } from "./schemas.js";
import { jsonLines } from "./world.js";

// The SDK forgives what it cannot read, so each message is also held against the protocol's own schema.
const require = createRequire(import.meta.url);
const protocol = JSON.parse(fs.readFileSync(require.resolve("@agentclientprotocol/sdk/schema/v1/schema.json")));
ajv.addSchema({ $defs: protocol.$defs }, "acp");

export function assertConforms(type, value) {
  assert.ok(ajv.validate(`acp#/$defs/${type}`, value), `${JSON.stringify(value)} is no ${type}: ${ajv.errorsText()}`);
}

/** `permit` answers permission requests. */
export async function openEditor(world, flags, { permit, clientCapabilities = {} } = {}) {
  const running = world.start(["acp", ...flags], { input: null, cwd: world.folder });
  const output = new ReadableStream({
    start(controller) {
      running.child.stdout.on("data", (text) => controller.enqueue(Buffer.from(text))).on("end", () => controller.close());
    },
  });
  const { agent } = acp
    .client({ name: "test" })
    .onNotification("session/update", () => {})
    .onRequest("session/request_permission", ({ params }) => permit(params))
    .connect(acp.ndJsonStream(Writable.toWeb(running.child.stdin), output));

  const sent = (method, type) => {
    const messages = jsonLines(running.stdout.slice(0, running.stdout.lastIndexOf("\n") + 1));
    const found = messages.filter((message) => message.method === method).map((message) => message.params);
    for (const params of found) assertConforms(type, params);
    return found;
  };
  const editor = {
    agent,
    hello: await agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities }),
    open: async (params) => (await agent.request("session/new", { cwd: world.workspace, mcpServers: [], ...params })).sessionId,
    prompt: (sessionId, prompt) =>
      agent.request("session/prompt", { sessionId, prompt: Array.isArray(prompt) ? prompt : [{ type: "text", text: prompt }] }),
    questions: () => sent("session/request_permission", "RequestPermissionRequest"),
    updates: (sessionId, kind) =>
      sent("session/update", "SessionNotification")
        .filter((params) => params.sessionId === sessionId && (!kind || params.update.sessionUpdate === kind))
        .map((params) => params.update),
    text: (sessionId, kind = "agent_message_chunk") => editor.updates(sessionId, kind).map((update) => update.content.text).join(""),
    /** The tool calls as the editor would show them now. */
    calls(sessionId) {
      const calls = editor.updates(sessionId, "tool_call");
      for (const update of editor.updates(sessionId, "tool_call_update")) {
        Object.assign(calls.find((call) => call.toolCallId === update.toolCallId), update);
      }
      return calls;
    },
    hangUp() {
      running.child.stdin.end();
      return running.done;
    },
  };
  return editor;
}
