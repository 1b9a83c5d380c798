// What the MCP conformance suite runs as its client: one turn of the real binary against the URL that it gives.
import { World } from "./world.js";

const calls = {
  tools_call: { tool: "mcp__s__add_numbers", args: { a: 2, b: 3 } },
  "sse-retry": { tool: "mcp__s__test_reconnection" },
  "elicitation-sep1034-client-defaults": { tool: "mcp__s__test_client_elicitation_defaults" },
}[process.env.MCP_CONFORMANCE_SCENARIO];

let cleanUp;
const world = new World({ after: (action) => (cleanUp = action) });
world.configure({ mcp: { servers: { s: { url: process.argv.at(-1), elicitation: "defaults" } } } });
const run = await world.turn([...world.script([...(calls ? [{ calls: [calls] }] : []), { text: "done" }]), "go"]);
await cleanUp();
console.log(run.stdout, run.stderr);
const failed = run.events.some((event) => event.type === "notice" || event.receipt?.error);
process.exitCode = failed ? 1 : run.code;
