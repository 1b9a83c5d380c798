// A loopback OpenAI Responses server that gives scripted replies and refuses what the real one refuses.
import { argumentText, halves, strictModel, typedEvent } from "./strict_model.js";

const encrypted = (body, id) => `${body.model} sealed ${id}`;

// The reasoning item `rs_N` is always followed by `fc_N_0` or `msg_N`.
const isFollower = (item, id) => [`fc_${id.slice(3)}_0`, `msg_${id.slice(3)}`].includes(item?.id);

function itemRefusal(item, at, body) {
  if (item.type === "reasoning") {
    if (item.encrypted_content !== encrypted(body, item.id)) return `item ${item.id} is not stored, and cannot be decrypted`;
    if (!Array.isArray(item.summary)) return `item ${item.id} lacks its summary`;
    return isFollower(body.input[at + 1], item.id) ? undefined : `item ${item.id} lacks the item that followed it`;
  }
  const reasoning = item.id?.replace(/^[a-z]+_(\d+).*/, "rs_$1");
  if (reasoning && !body.input.slice(0, at).some(({ id }) => id === reasoning)) return `item ${item.id} lacks its reasoning`;
  if (item.type === "function_call" && !(/^[\w-]{1,64}$/.test(item.name) && typeof item.arguments === "string")) return "bad call";
  return undefined;
}

function refusal(body) {
  if (body.store !== false) return "this organisation may not store responses";
  if (body.max_output_tokens < 16 || body.prompt_cache_key?.length > 64) return "a setting is out of range";
  for (const tool of body.tools ?? []) {
    if (!/^[\w-]{1,64}$/.test(tool.name)) return `bad tool name ${tool.name}`;
    if (tool.strict !== false || tool.parameters.type !== "object" || !tool.parameters.properties) return `bad schema for ${tool.name}`;
  }
  const issued = new Set();
  const waiting = new Set();
  for (const [at, item] of body.input.entries()) {
    const fault = itemRefusal(item, at, body);
    if (fault) return fault;
    if (item.type === "function_call_output" && !waiting.delete(item.call_id)) return `no call for the output ${item.call_id}`;
    if (item.type !== "function_call") continue;
    if (item.call_id.length > 64 || issued.has(item.call_id)) return `bad or repeated call id ${item.call_id}`;
    issued.add(item.call_id);
    waiting.add(item.call_id);
  }
  return waiting.size > 0 ? `no output for the call ${[...waiting]}` : undefined;
}

function streamOf({ text = "", calls = [], sealed = true, stop }, number, body) {
  const reasoning = { type: "reasoning", id: `rs_${number}`, summary: [] };
  if (sealed && body.include?.includes("reasoning.encrypted_content")) reasoning.encrypted_content = encrypted(body, reasoning.id);
  const message = { type: "message", id: `msg_${number}`, role: "assistant", status: "completed" };
  const items = [
    reasoning,
    ...(text ? [{ ...message, phase: calls.length > 0 ? "commentary" : "final_answer", content: [{ type: "output_text", text, annotations: [] }] }] : []),
    ...calls.map(({ tool, args, id }, at) => ({
      type: "function_call",
      id: `fc_${number}_${at}`,
      call_id: id ?? `call_${number}_${at}`,
      name: tool,
      arguments: argumentText(args),
    })),
  ];
  const usage = { input_tokens: 100, input_tokens_details: { cached_tokens: 60 }, output_tokens: 10 };
  return [
    typedEvent("response.created", { response: { error: null } }),
    ...items.flatMap((item) => [
      typedEvent("response.output_item.added", { item: { type: item.type, id: item.id } }),
      ...(item.type === "message" ? halves(text).map((delta) => typedEvent("response.output_text.delta", { delta })) : []),
      typedEvent("response.output_item.done", { item }),
    ]),
    typedEvent(stop ? "response.incomplete" : "response.completed", { response: { usage, incomplete_details: stop ? { reason: stop } : null } }),
  ].join("");
}

const wire = { path: "/responses", refusal, streamOf };

/**
 * Starts the server; see `strictModel`. A reply may also have `stop`, why it is incomplete, and `sealed: false` for
 * reasoning without its content. `--base-url` would change the wire, so the world's configuration needs `providers`.
 */
export async function responsesModel(t, replies, options) {
  const model = await strictModel(t, wire, replies, options);
  return Object.assign(model, { flags: ["-m", "openai/gpt-5"], providers: [{ name: "openai", baseUrl: model.url, keyVariable: "" }] });
}
