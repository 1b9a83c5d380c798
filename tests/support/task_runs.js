// Running tasks, and reading what came of them.
import fs from "node:fs";
import path from "node:path";
import { call } from "./chat_model.js";
import { assertFits } from "./schemas.js";
import { jsonLines } from "./world.js";

export const bash = (command) => ({ calls: [call("bash", { command })] });
export const writes = (file, content) => [{ calls: [call("write", { path: file, content })] }];

export const showTask = async (world, id = "last") => assertFits("task", JSON.parse((await world.foregone(["tasks", "show", id, "--json"])).stdout));

/** Runs `foregone task --json ...`; adds `events`, `result`, the snapshot `task`, and `out(name)` to read a file. */
export async function runTask(world, args, options) {
  const run = await world.foregone(["task", "--json", ...args], options);
  const events = jsonLines(run.stdout);
  const result = assertFits("event", events.pop() ?? run.stderr);
  for (const event of events) assertFits("task-event", event);
  const task = await showTask(world, result.session);
  return { ...run, events, result, task, out: (name) => fs.readFileSync(path.join(task.out, name), "utf8") };
}

/** Each subtask of a round as its status and labels, such as "done kept". */
export const statuses = (round) => round.subtasks.map((one) => [one.status, ...one.labels].join(" "));

/** What the tools answered to the Specialist with this instruction. */
export const toolResults = (model, instruction) =>
  model.asked.specialist
    .filter((body) => body.messages[1].content === instruction)
    .at(-1)
    .messages.filter((message) => message.role === "tool")
    .map((message) => message.content);
