// A loopback Anthropic Messages server that gives scripted replies and refuses what the real one refuses.
import { createHash } from "node:crypto";
import { argumentText, halves, strictModel, typedEvent } from "./strict_model.js";

const isThinking = (block) => block.type === "thinking" || block.type === "redacted_thinking";

/** A copy without its cache marks, which move from one request to the next. */
export const unmarked = (value) => JSON.parse(JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner)));

/** Thinking is bound to its words, the model, the system prompt, the tools and the messages before it. */
const signature = (body, position, words) =>
  createHash("sha256")
    .update(JSON.stringify(unmarked([words, body.model, body.system, body.tools, body.messages.slice(0, position)])))
    .digest("base64");

function settingsRefusal(body, headers) {
  if (!headers["anthropic-version"]) return "the header anthropic-version is required";
  if (!Number.isInteger(body.max_tokens)) return "max_tokens is required";
  if ((JSON.stringify(body).match(/"cache_control":/g) ?? []).length > 4) return "at most 4 blocks may have cache_control";
  const older = body.model.includes("-4-5");
  if (body.thinking?.type === (older ? "adaptive" : "enabled")) return `this model has no thinking of type ${body.thinking.type}`;
  const budget = body.thinking?.budget_tokens;
  if (budget < 1024 || budget >= body.max_tokens) return "budget_tokens must be from 1024 to below max_tokens";
  for (const { name, input_schema: schema } of body.tools ?? []) {
    if (!/^[\w-]{1,64}$/.test(name)) return `bad tool name ${name}`;
    if (schema.type !== "object" || schema.oneOf || schema.anyOf || schema.allOf) return `bad input_schema for ${name}`;
  }
  return undefined;
}

function blockRefusal(block, body, position, issued) {
  if (block.type === "text" && !block.text.trim()) return "a text block is blank";
  if (block.type === "tool_result" && block.is_error && !block.content) return "an error result is empty";
  if (isThinking(block) && block.cache_control) return "thinking cannot have cache_control";
  if (isThinking(block) && (block.signature ?? block.data) !== signature(body, position, block.thinking)) return "invalid signature";
  if (block.type !== "tool_use") return undefined;
  if (!/^[\w-]+$/.test(block.id) || issued.has(block.id)) return `bad or repeated call id ${block.id}`;
  issued.add(block.id);
  return block.input?.constructor === Object && block.name ? undefined : `call ${block.id} needs a name and an object as input`;
}

function refusal(body) {
  const issued = new Set();
  let waiting = [];
  if (body.messages[0]?.role !== "user" || body.messages.at(-1).role !== "user") return "the messages must start and end with the user";
  for (const [position, { role, content }] of body.messages.entries()) {
    if (!["user", "assistant"].includes(role) || content.length === 0) return `message ${position} has a bad role or no content`;
    if (isThinking(content.at(-1))) return "a message cannot end in thinking";
    const answered = content.filter((block) => block.type === "tool_result").map((block) => block.tool_use_id);
    if (String(answered) !== String(waiting)) return `the calls [${waiting}] are followed by results for [${answered}]`;
    waiting = content.filter((block) => block.type === "tool_use").map((block) => block.id);
    const fault = content.map((block) => blockRefusal(block, body, position, issued)).find(Boolean);
    if (fault) return fault;
  }
  return undefined;
}

function streamOf({ text = "", reasoning = "Thinking.", calls = [], stop }, number, body) {
  const sign = (words) => signature(body, body.messages.length, words);
  const pieces = (type, key, whole) => halves(whole).map((piece) => ({ type, [key]: piece }));
  const thinking = (words) => [
    { type: "thinking", thinking: "", signature: "" },
    ...pieces("thinking_delta", "thinking", words),
    { type: "signature_delta", signature: sign(words) },
  ];
  const blocks = [
    thinking(reasoning),
    [{ type: "redacted_thinking", data: sign(undefined) }],
    ...(text ? [[{ type: "text", text: "" }, ...pieces("text_delta", "text", text)]] : []),
    ...calls.flatMap(({ tool, args, id }, at) => [
      thinking(""),
      [{ type: "tool_use", id: id ?? `toolu_${number}_${at}`, name: tool, input: {} }, ...pieces("input_json_delta", "partial_json", argumentText(args))],
    ]),
  ];
  const usage = { input_tokens: 10, cache_creation_input_tokens: 30, cache_read_input_tokens: 60, output_tokens: 1 };
  return [
    typedEvent("message_start", { message: { role: "assistant", content: [], usage } }),
    typedEvent("ping"),
    ...blocks.flatMap(([start, ...deltas], index) => [
      typedEvent("content_block_start", { index, content_block: start }),
      ...deltas.map((delta) => typedEvent("content_block_delta", { index, delta })),
      typedEvent("content_block_stop", { index }),
    ]),
    typedEvent("message_delta", {
      delta: { stop_reason: stop ?? (calls.length > 0 ? "tool_use" : "end_turn") },
      usage: { input_tokens: null, output_tokens: 10 },
    }),
    typedEvent("message_stop"),
  ].join("");
}

const wire = {
  path: "/messages",
  model: "anthropic/claude-opus-4-7",
  refusal: (body, headers) => settingsRefusal(body, headers) ?? refusal(body),
  streamOf,
};

/** Starts the server; see `strictModel`. A reply may also have `stop`, its stop reason. */
export const anthropicModel = (t, replies, options) => strictModel(t, wire, replies, options);
