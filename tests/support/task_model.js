// A loopback model that plays the four roles of a task, and tells them apart by their system prompts.
import { chatModel } from "./chat_model.js";

export const PASSED = { passed: true, score: 90, feedback: "Good." };

/** One subtask of a plan. */
export const subtask = (index, instruction, artifacts = [], depends_on = []) => ({ index, title: `Part ${index}`, instruction, artifacts, depends_on });

const replyOf = (value) => (typeof value === "function" ? value : { text: typeof value === "string" ? value : JSON.stringify(value) });

/**
 * `plans` and `verdicts` are given in turn: each a list of subtasks or a verdict, the text of a reply, or a function
 * that writes the response. `work` maps an instruction to the Specialist's replies, or is a function from
 * `(instruction, step, body)` to one; when it has none, the Specialist says that it is done. `pause` is awaited before
 * each reply. The result has the requests by role in `asked`.
 */
export async function taskModel(t, { plans, work = {}, verdicts = [PASSED], report = "The report.", pause }) {
  const asked = { planner: [], specialist: [], evaluator: [], reporter: [] };
  const model = await chatModel(t, async (body) => {
    const role = body.messages[0].content.match(/^You are (?:the|a) (\w+)/)[1].toLowerCase();
    const number = asked[role].push(body) - 1;
    await pause?.(role);
    if (role === "planner") return replyOf(Array.isArray(plans[number]) ? { subtasks: plans[number] } : plans[number]);
    if (role === "evaluator") return replyOf(verdicts[number]);
    if (role === "reporter") return replyOf(report);
    const instruction = body.messages[1].content;
    const step = body.messages.filter((message) => message.role === "assistant").length;
    const reply = typeof work === "function" ? await work(instruction, step, body) : work[instruction]?.[step];
    return reply ?? { text: `Done: ${instruction}` };
  });
  return Object.assign(model, { asked });
}
