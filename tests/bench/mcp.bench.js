// What an MCP server's tools add to a turn. The server is scripted, and its own time is included.
import { median, times } from "./bench.js";
import { stdioMcpServer } from "../support/mcp_server.js";
import { World } from "../support/world.js";

const CALLS = 200;

async function turnMilliseconds(bench, extraTools, calls) {
  const world = new World(bench);
  world.configure({ mcp: { servers: { s: stdioMcpServer({ extraTools }) } } });
  const step = (at) => ({ calls: [{ tool: "mcp__s__echo", args: { word: `w${at}` } }] });
  const flags = world.script([...Array.from({ length: calls }, (_, at) => step(at)), { text: "done" }]);
  const run = async () => {
    const { results } = await world.turn([...flags, "go"]);
    if (results.filter((result) => result.receipt.return_code === 0).length !== calls) throw new Error("a call failed");
  };
  return median(await times(5, run));
}

export default async (bench) => {
  for (const tools of [0, 500]) {
    const idle = await turnMilliseconds(bench, tools, 0);
    bench.report(`a turn with no call, ${tools} further tools`, idle, "ms");
    bench.report(`a step with one call, ${tools} further tools`, ((await turnMilliseconds(bench, tools, CALLS)) - idle) / CALLS, "ms");
  }
};
