// Counts Chat Completions traffic the same way for every host. docs/savings.md states the method.
import { encode } from "gpt-tokenizer/encoding/o200k_base";

/** DeepSeek's peak prices for flash, in dollars for a million tokens. */
const PRICES = { fresh: 0.3, cached: 0.006, output: 1.2 };
/** What a chat template puts around each message and each call. */
const FRAME = [-1, -1, -1, -1];

const textOf = (content) => (Array.isArray(content) ? content.map((part) => part.text).join("") : (content ?? ""));
const framed = (text) => [...FRAME, ...encode(text)];

function messageTokens({ content, tool_calls: calls = [] }) {
  return [framed(textOf(content)), ...calls.map((call) => framed(call.function.name + call.function.arguments))].flat();
}

function toolTokens(tools = []) {
  const textOfTool = ({ name, description, parameters }) => JSON.stringify({ name, description, parameters });
  return tools.flatMap((tool) => encode(textOfTool(tool.function)));
}

function replyTokens({ text, calls = [] }) {
  const onTheWire = ({ tool, args }) => ({ function: { name: tool, arguments: JSON.stringify(args) } });
  return messageTokens({ content: text, tool_calls: calls.map(onTheWire) });
}

function sharedStart(one, other) {
  const differs = one.findIndex((token, at) => token !== other[at]);
  return differs < 0 ? one.length : differs;
}

/**
 * Totals for one session's `{request, reply}` pairs. The longest start that a request shares with an earlier one is
 * cached. `cold` is the cost, in millionths of a dollar, when the cache starts empty; `warm`, when it already holds
 * the tools and the system prompt.
 */
export function countSession(exchanges) {
  const total = { requests: exchanges.length, tokens: 0, output: 0, cold: 0, warm: 0 };
  const earlier = [];
  for (const { request, reply } of exchanges) {
    const tools = toolTokens(request.tools);
    const input = [tools, ...request.messages.map(messageTokens)].flat();
    const output = replyTokens(reply).length;
    const cost = (cached) => cached * PRICES.cached + (input.length - cached) * PRICES.fresh + output * PRICES.output;
    const shared = Math.max(0, ...earlier.map((before) => sharedStart(before, input)));
    total.tokens += input.length + output;
    total.output += output;
    total.cold += cost(shared);
    total.warm += cost(Math.max(shared, tools.length + messageTokens(request.messages[0]).length));
    total.first ??= request.tools && input.length;
    earlier.push(input);
  }
  return total;
}
