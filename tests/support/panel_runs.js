// Real runs, with a scripted model, that put the panel in each of its states.
import assert from "node:assert/strict";

const bash = (command, then) => ({ calls: [{ tool: "bash", args: { command, then } }] });
const done = { text: "Done." };

export const MARKUP = `</script><img src=x onerror="document.title='ran'"><b id="injected">&amp;</b>`;

/** Each is a prompt, and the model's replies. */
export const RUNS = {
  noBank: ["List the files", [bash("ls"), done]],
  guardFails: [
    "Release if the changelog is ready",
    [bash("grep -s Unreleased CHANGELOG.md", [{ run: "echo 1.4.0 > VERSION" }, { say: "Released." }]), done],
  ],
  chain: [
    "Fix the sum",
    [bash("echo 'a + b' > sum.txt", [{ run: "cat sum.txt", expect: { stdout_contains: "a + b" } }, { run: "wc -l sum.txt" }, { say: "Fixed." }])],
  ],
  branch: [
    "Make the config if it is missing",
    [bash("true", [{ run: "test -f missing.conf", else: [{ run: "echo made" }] }, { run: "cat missing.conf" }]), done],
  ],
  markup: [MARKUP, [bash("true", [{ tool: "write", args: { path: "<i>page.html", content: MARKUP } }, { say: MARKUP }])]],
  long: ["Count to eight", [bash("true", [1, 2, 3, 4, 5, 6, 7, 8].map((number) => ({ run: `echo ${number}` }))), done]],
};

/** Plays one of `RUNS` in `world`, and gives its session's id. */
export async function play(world, [prompt, replies]) {
  const run = await world.turn([...world.script(replies), prompt]);
  assert.equal(run.code, 0, run.stderr);
  return run.result.session;
}
