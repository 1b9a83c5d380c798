// What the results of each client prove: replayed, and then with the real clients.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { available, havePeers } from "../bench/peers.js";
import { assertEachExtendsTheLast, call } from "../support/chat_model.js";
import { Agent, commandOf, gatewayFor, token, toolsOf } from "../support/gateway.js";

const done = { text: "Done." };

/** Each case is `[result, verdict, {expect, command, root}]`, where the verdict is the guard's. */
async function assertVerdicts(t, tools, cases, config) {
  let first;
  const { gateway } = await gatewayFor(t, (body) => (body.messages.length === 2 ? first : done), config);
  for (const [result, verdict, { expect = {}, command = "make", root = call("bash", { command, description: "d" }) } = {}] of cases) {
    first = { calls: [call(root.tool, { ...root.args, then: [{ expect, else: [{ run: "false" }] }, { run: "true" }] })] };
    const agent = new Agent(gateway, { tools });
    await agent.step([result]);
    assert.equal(commandOf(await agent.step()) ?? "unknown", String(verdict), JSON.stringify([result, expect, command]));
  }
}

const write = { root: call("write", { path: "a", file_path: "a", content: "x" }) };

test("pi's results prove only what they must mean", (t) =>
  assertVerdicts(t, toolsOf.pi, [
    ["ok\n", true],
    ["ok", true],
    ["(no output)", true],
    ["no\n\n\nCommand exited with code 3", false],
    ["(no output)\n\nCommand exited with code 3", true, { expect: { return_code: 3 } }],
    ["\n\nCommand exited with code 0\n\nCommand exited with code 1", false],
    ["x\n\nCommand exited with code 3\nA hint.\n", "unknown"],
    ["x\n\nCommand exited with code 3", "unknown", { expect: { return_code: 3 }, command: "printf 'x\\n\\nCommand exited with code 3'" }],
    ["passed\n", "unknown", { expect: { stdout_contains: "passed" } }],
    ["(no output)", "unknown", { expect: { stderr_empty: true } }],
    ["ok\n", "unknown", { command: "make | tail" }],
    ["ok\n", "unknown", { command: "cat <<E\nit's\nE\nmake | tail # it's" }],
    ["(no output)", "unknown", { command: "make &" }],
    ["ok\n", true, { command: "grep 'a|b' f 2>&1 && ls || ls" }],
    ["x\n\n\n[Showing lines 2-2001 of 2001. Full output: /tmp/f]", true],
    ["x\n\n\nCommand timed out after 0.5 seconds", "unknown"],
    ["Command aborted", "unknown"],
    ["Not today", "unknown"],
    ["Ask Sam first", "unknown"],
    ["Nope", "unknown"],
    ["请先询问。", "unknown"],
    ["Command failed: check-policy\nrule 7\n", "unknown"],
    ["42", true],
    ["Hello there", true, { command: "touch a && printf 'Hello there'" }],
    ["hi", true, { command: "echo -n hi" }],
    ["sudo", "unknown", { command: "echo -n hi; sudo make" }],
    ["", "unknown", { command: "printf " }],
    ["ok\n", true, { command: "timeout 60 pytest -k slow" }],
    ["ok\n", "unknown", { command: "timeout -s TERM -k 5 60 make" }],
    ["ok\n", "unknown", { command: "timeout --signal=KILL 60 make" }],
    ["built\n\x1b[0m", true],
    ["(no output)", "unknown", { command: "pkill -f server; make" }],
    ["no such process\n\n\nCommand exited with code 1", false, { command: "kill 99" }],
    ["a.out: a.c:3: main: Assertion `n > 0' failed.\n", "unknown"],
    ["..\nFatal Python error: Segmentation fault\n\nCurrent thread:\n", "unknown"],
    ["Blocked by user", "unknown"],
    ["Plan mode: command blocked.\nCommand: make", "unknown"],
    ["0 blocked\n", true],
    ["Permission denied\n\nCommand exited with code 1", false],
    ["Working directory does not exist: /a\nCannot execute bash commands.", "unknown"],
    ["spawn /bin/bash ENOENT", "unknown"],
    ["No result provided", "unknown"],
    ["", "unknown"],
    ["Successfully wrote 1 bytes to a", true, write],
    ["EACCES: permission denied, open 'Successfully wrote 1 bytes to a'", "unknown", write],
    ["text\n", true, { root: call("read", { path: "a" }), expect: { stdout_equals: "text" } }],
    ["ENOENT: no such file or directory, access 'a'", "unknown", { root: call("read", { path: "a" }) }],
  ]));

test("dsh's results prove only what they must mean", (t) =>
  assertVerdicts(t, toolsOf.dsh, [
    ["passed\n", true, { expect: { stdout_equals: "passed", stderr_empty: true } }],
    ["ok", true, { expect: { stdout_equals: "ok" } }],
    ["failed\n", false, { expect: { stdout_contains: "passed" } }],
    ["passed\n[stderr]\nwarning\n", true, { expect: { stdout_contains: "passed" } }],
    ["[stderr]\npassed\n", "unknown", { expect: { stdout_contains: "passed" } }],
    ["a\n[stderr]\nb\n", "unknown", { expect: { stdout_equals: "a" } }],
    ["a\n[stderr]\nb\n", "unknown", { expect: { stderr_empty: false } }],
    ["(no output)", true],
    ["(no output)", "unknown", { expect: { stdout_contains: "output" } }],
    ["out\n[stderr]\nerr\n[exit code: 3]", false],
    ["out\n[exit code: 0]\n[exit code: 3]", true, { expect: { return_code: 3 } }],
    ["out\n[exit code: 3]\nA hint.\n", "unknown"],
    ["out\n[exit code: null]", "unknown"],
    ["out\n[timed out after 5ms]\n[exit code: 143]", "unknown"],
    ["out\n[killed by signal: SIGKILL]", "unknown"],
    ["no\n[sandbox: file access denied under read-only mode]\n[exit code: 1]", "unknown"],
    ["end\n[output truncated; full output: /tmp/f]\n[stderr]\nx\n", "unknown"],
    ["a\n\n[... tool result middle pruned ...]\n\nz\n", "unknown"],
    ["started background job 1", "unknown"],
    ["Error: the user refused\n", "unknown"],
    ["<path>a</path>\n<type>file</type>\n<content>\nCreated file\n</content>", true, write],
    ["Error: read the file first", "unknown", write],
  ]));

test("an unknown client is not taught, and its results go to the model", async (t) => {
  const { model, gateway } = await gatewayFor(t, [{ calls: [call("bash", { command: "ls", then: [{ say: "Over." }] })] }, done]);
  const agent = new Agent(gateway, { tools: toolsOf.unknown });
  assert.equal((await agent.step(["ok\n"])).tool_calls[0].function.arguments, '{"command":"ls"}');
  assert.equal((await agent.step()).content, "Done.");
  const [{ tools, messages }] = model.requests;
  assert.deepEqual([tools, messages], [toolsOf.unknown, agent.messages.slice(0, 2)]);
  assert.equal(model.requests[1].messages[2].tool_calls[0].function.arguments, '{"command":"ls","then":[{"say":"Over."}]}');
});

test("the configuration adds a client, and changes a shipped one key by key", async (t) => {
  const own = { name: "own", match: { tool: "bash", description: "^Runs" }, tools: { bash: { command: "command", exitCode: "\\Astatus (\\d+)\\n" } } };
  const config = { gateway: { clients: [own, { name: "pi", tools: { write: { success: "\\Asaved\\z" }, bash: { success: "\\n\\z" } } }] } };
  await assertVerdicts(t, toolsOf.unknown, [["status 0\nx", true], ["status 2\nx", false], ["x\n", "unknown"]], config);
  await assertVerdicts(t, toolsOf.pi, [["saved", true, write], ["ok\n", true], ["ok", "unknown"], ["x\n\nCommand exited with code 1", false]], config);
});

for (const name of ["pi", "dsh"]) {
  /** Runs the client on a chain of a write and these commands; gives the requests of its conversation. */
  async function runChain(t, commands, piSettings) {
    const target = name === "pi" ? { path: "steps" } : { file_path: "steps" };
    const first = { calls: [call("write", { ...target, content: "1\n", then: commands.map((run) => ({ run })) })] };
    const { world, model, gateway } = await gatewayFor(t, (body) => (body.tools && !body.messages.some(({ role }) => role === "tool") ? first : done));
    const { argv, env } = available[name].launch(world, `${gateway.origin}/v1`, "Take the steps.");
    const settings = path.join(world.user, ".pi/agent/models.json");
    if (world.exists(settings)) world.write(settings, world.read(settings).replace('"x"', `"${token}"`));
    world.write("crash.sh", "kill -9 $$\n");
    if (piSettings) world.write(path.join(world.user, ".pi/agent/settings.json"), JSON.stringify(piSettings));
    const options = { cwd: world.workspace, env: { ...world.env, ...env, NO_PROXY: "127.0.0.1", DEEPSEEK_API_KEY: token }, timeout: 90_000 };
    const running = promisify(execFile)(argv[0], argv.slice(1), options);
    running.child.stdin.end();
    assert.match((await running).stdout, /Done\./);
    const requests = model.requests.filter((request) => request.tools);
    assertEachExtendsTheLast(requests);
    assert.equal(requests.length, 2);
    return { steps: world.read("steps"), result: requests[1].messages.findLast(({ role }) => role === "tool").content };
  }
  const skip = !havePeers && "FOREGONE_PEERS is not set";

  test(`${name} runs four steps in two upstream requests`, { skip }, async (t) => {
    const { steps, result } = await runChain(t, ["echo 2 >> steps; printf ok", "echo 3 >> steps; cat steps", "echo 4 >> steps"]);
    assert.equal(steps, "1\n2\n3\n4\n");
    assert.equal(result.match(/^\[then: /gm).length, 3);
  });

  test(`${name} stops at a failed command`, { skip }, async (t) => {
    const { steps, result } = await runChain(t, ["echo 2 >> steps; exit 3", "echo 3 >> steps", "echo 4 >> steps"]);
    assert.equal(steps, "1\n2\n");
    assert.match(result, /\[not run: \$ echo 3.*return_code was 3, not 0\]$/);
  });

  test(`${name} stops at a shell that kills itself`, { skip }, async (t) => {
    assert.equal((await runChain(t, ["echo 2 >> steps; kill -9 $$", "echo 3 >> steps"])).steps, "1\n2\n");
  });

  test(`${name}, set up as the docs say, stops at a program that dies of a signal`, { skip }, async (t) => {
    const { steps } = await runChain(t, ["sh crash.sh", "echo 2 >> steps"], { shellCommandPrefix: "trap : EXIT" });
    assert.equal(steps, "1\n");
  });
}
