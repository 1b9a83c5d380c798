// A model with a context window, which it measures with a real tokenizer.
import { createHash } from "node:crypto";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { call, chatModel } from "./chat_model.js";

const textOf = (message) =>
  [message.content, message.reasoning_content, ...(message.tool_calls ?? []).map((one) => JSON.stringify(one.function))].join(" ");

export const asksForSummary = (body) => /Summarise the conversation above/.test(body.messages.at(-1).content);

/**
 * Refuses a request that leaves under 1,000 tokens of `window` for the reply. `step(number, body)` gives each reply
 * but the summaries. Each text is tokenized only once, and only the last request is kept.
 */
export async function windowModel(t, window, step, { reportsUsage = true } = {}) {
  const counts = new Map();
  const count = (text) => counts.get(text) ?? counts.set(text, countTokens(text) + 8).get(text);
  const seen = { steps: 0, summaries: 0, overflows: 0, largest: 0 };
  const model = await chatModel(t, (body, number) => {
    model.requests[number - 1] = undefined;
    const texts = [JSON.stringify(body.tools ?? []), ...body.messages.map(textOf)];
    const tokens = texts.reduce((sum, text) => sum + count(text), 0);
    seen.largest = Math.max(seen.largest, tokens);
    if (tokens + 1000 > window) {
      seen.overflows++;
      const error = { code: "context_length_exceeded", message: `This model's maximum context length is ${window} tokens.` };
      return (response) => response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ error }));
    }
    const reply = asksForSummary(body) ? { text: `Summary ${++seen.summaries}. ${"Work went on. ".repeat(100)}` } : step(seen.steps++, body);
    return { ...reply, usage: reportsUsage ? { prompt_tokens: tokens, completion_tokens: 20 } : {} };
  });
  return Object.assign(seen, { flags: model.flags, requests: model.requests });
}

const noise = (seed, encoding) => createHash("sha512").update(String(seed)).digest(encoding);
const KINDS = [
  (at) => `const total${at} = items.reduce((sum, item) => sum + item.price * ${at}, 0);`,
  (at) => `第${at}行：缓存在重启之后失效，饕餮纹样的鬻爨齉龘需要重新载入。`,
  (at) => noise(at, "base64"),
  (at) => noise(at, "hex"),
  (at) => `The quick brown fox ${at} jumps over the lazy dog 🦊🐕.`,
];

/** Files of code, Chinese, Base64, hashes and prose, with `lines` lines each. */
export const sampleFiles = (lines) =>
  Object.fromEntries(KINDS.map((line, kind) => [`${lines}-${kind}.txt`, Array.from({ length: lines }, (_, at) => line(at)).join("\n")]));

export const readSample = (lines, number) => call("read", { path: `${lines}-${number % KINDS.length}.txt` });
