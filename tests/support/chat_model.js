// A loopback Chat Completions server that gives scripted replies and refuses what real providers refuse.
import assert from "node:assert/strict";
import { argumentText, strictModel } from "./strict_model.js";

/** The reason for which a provider would refuse this request, if there is one. */
export function refusal(body, { reasoning = false } = {}) {
  const issued = new Set();
  let waiting = [];
  for (const tool of body.tools ?? []) {
    if (!/^[A-Za-z0-9_-]{1,64}$/.test(tool.function.name)) return `bad tool name ${tool.function.name}`;
  }
  for (const message of body.messages) {
    if (message.role === "tool") {
      if (!waiting.includes(message.tool_call_id)) return `result for ${message.tool_call_id} follows no such call`;
      waiting = waiting.filter((id) => id !== message.tool_call_id);
      continue;
    }
    if (waiting.length > 0) return `call ${waiting[0]} has no result`;
    if (message.role !== "assistant") continue;
    if (reasoning && !message.reasoning_content) return "an assistant message lacks reasoning_content";
    if (reasoning && typeof message.content !== "string") return "an assistant message has no content";
    for (const call of message.tool_calls ?? []) {
      if (!/^[A-Za-z0-9_-]{1,40}$/.test(call.id) || issued.has(call.id)) return `bad or repeated call id ${call.id}`;
      issued.add(call.id);
      waiting.push(call.id);
      try {
        JSON.parse(call.function.arguments);
      } catch {
        return `call ${call.id} has arguments that are not JSON`;
      }
    }
  }
  return waiting.length > 0 ? `call ${waiting[0]} has no result` : undefined;
}

export const sse = (payload) => `data: ${typeof payload === "string" ? payload : JSON.stringify(payload)}\n\n`;
export const chunk = (delta, finish = null) => sse({ choices: [{ index: 0, delta, finish_reason: finish }] });

/** A call in a reply. `args` is an object, or the exact text of the arguments. */
export const call = (tool, args = {}) => ({ tool, args });

const defaultUsage = { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 60 } };

function streamOf({ text = "", reasoning = "Thinking.", calls = [], usage }, number) {
  const fragments = calls.map(({ tool, args, id }, index) => ({
    index,
    id: id ?? `call_${number}_${index}`,
    type: "function",
    function: { name: tool, arguments: argumentText(args) },
  }));
  return [
    chunk({ role: "assistant", reasoning_content: reasoning }),
    text && chunk({ content: text }),
    ...fragments.map((fragment) => chunk({ tool_calls: [fragment] })),
    chunk({}, calls.length > 0 ? "tool_calls" : "stop"),
    sse({ choices: [], usage: usage ?? defaultUsage }),
    sse("[DONE]"),
  ].join("");
}

const wire = {
  path: "/chat/completions",
  model: "deepseek/deepseek-flash",
  refusal: (body) => refusal(body, { reasoning: body.model.startsWith("deepseek") }),
  streamOf,
};

/** Starts the server; see `strictModel`. */
export const chatModel = (t, replies, options) => strictModel(t, wire, replies, options);

/** Asserts that each request repeats the one before it exactly, and then goes on. */
export function assertEachExtendsTheLast(requests) {
  for (let at = 1; at < requests.length; at++) {
    const before = requests[at - 1];
    assert.deepEqual({ ...requests[at], messages: requests[at].messages.slice(0, before.messages.length) }, before);
  }
}
