// How a scripted model words the moves of `starter_actions.js`. A style gives the replies for one move.

/** Each host's call for an action. */
const dialects = {
  foregone: {
    run: ({ command }) => ({ tool: "bash", args: { command } }),
    read: ({ path }) => ({ tool: "read", args: { path } }),
    write: ({ path, content }) => ({ tool: "write", args: { path, content } }),
    edit: ({ path, before, after }) => ({ tool: "edit", args: { path, old_string: before, new_string: after } }),
  },
  get pi() {
    return { ...this.foregone, edit: ({ path, before, after }) => ({ tool: "edit", args: { path, edits: [{ oldText: before, newText: after }] } }) };
  },
  dsh: {
    run: ({ command }) => ({ tool: "bash", args: { command, description: "Run it" } }),
    read: ({ path }) => ({ tool: "read", args: { file_path: path } }),
    write: ({ path, content }) => ({ tool: "write", args: { file_path: path, content } }),
    edit: ({ path, before, after }) => ({ tool: "edit", args: { file_path: path, old_string: before, new_string: after } }),
  },
};

const isCall = (action) => action.kind !== "say";
const reachesAnswer = (chain) => !isCall(chain.at(-1)) && !chain.some((action) => action.fails);
const answerOf = (chain) => (reachesAnswer(chain) ? [{ text: chain.at(-1).text }] : []);

/** One request for each call that is reached, and one for the answer. */
function stepwise(chain, call) {
  const reached = chain.slice(0, chain.findIndex((action) => action.fails) + 1 || undefined);
  return [...reached.filter(isCall).map((action) => ({ calls: [call(action)] })), ...answerOf(chain)];
}

/** All calls in one message, with commands that follow each other joined by `&&`. */
function batched(chain, call) {
  const actions = [];
  for (const action of chain.filter(isCall)) {
    const joins = action.kind === "run" && actions.at(-1)?.kind === "run";
    actions.push(joins ? { ...action, command: `${actions.pop().command} && ${action.command}` } : action);
  }
  return [...(actions.length > 0 ? [{ calls: actions.map(call) }] : []), ...answerOf(chain)];
}

/** A tag cannot hold the answer, and by default needs two successors. */
function tag(chain, call) {
  const [root, ...successors] = chain.filter(isCall);
  if (successors.length < 2) return stepwise(chain, call);
  const letter = (at) => (at < 0 ? "root" : String.fromCharCode(65 + at));
  const candidates = successors.map(call).map(({ tool, args }, at) => ({
    candidate_id: letter(at),
    predecessor_id: letter(at - 1),
    tool,
    arguments: args,
    guard: { return_code: 0 },
  }));
  return [{ text: `<CHISEL_PLAN>${JSON.stringify({ candidates })}</CHISEL_PLAN>`, calls: [call(root)] }, ...answerOf(chain)];
}

function then(chain, call) {
  if (chain.length === 1) return stepwise(chain, call);
  const entry = (action) => (isCall(action) ? { ...(action.kind === "run" ? { run: action.command } : call(action)), expect: action.expect } : { say: action.text });
  const { tool, args } = call(chain[0]);
  return [{ calls: [{ tool, args: { ...args, then: chain.slice(1).map(entry) } }] }];
}

const styles = { stepwise, batched, tag, then };

/** All the replies for a solution's moves. */
export function repliesFor(moves, style, host = "foregone") {
  const call = (action) => dialects[host][action.kind](action);
  return moves.flatMap(({ together, chain }) => (chain ? styles[style](chain, call) : [{ calls: together.map(call) }]));
}
