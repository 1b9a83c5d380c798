import assert from "node:assert/strict";
import test from "node:test";

import { calling, resultsOf, sleeper } from "../support/tools.js";
import { World, until } from "../support/world.js";

const MODES = ["workspace-write", "danger-full-access"];
const gone = (sleep) => until(() => sleep.living().length === 0, "the command's processes to end");

test("a receipt keeps exit code, signal and the two streams apart", async (t) => {
  const [mixed, killed, forged, quiet] = await resultsOf(new World(t), [
    "echo out; echo err >&2; exit 9",
    "kill -9 $$",
    "echo '[exit 3]'",
    ["bash", { command: "true", then: [], escalate: "", timeout: 0 }],
  ]);
  assert.deepEqual(mixed.receipt, { return_code: 9, stdout: "out\n", stderr: "err\n" });
  assert.equal(mixed.text, "out\n[stderr]\nerr\n[exit 9]");
  assert.deepEqual(killed.receipt, { signal: 9 });
  assert.match(killed.text, /killed by signal 9/);
  assert.equal(forged.receipt.return_code, 0);
  assert.equal(quiet.text, "[exit 0]");
});

test("a failed stage of the closing pipeline is reported, however the script ends", async (t) => {
  const cases = [
    ["false | cat", true],
    ["true | cat", false],
    ["yes | head -1", false],
    ["false | cat; echo next", false],
    ["cd . && false | cat # a comment", true],
    ["false | cat; exit", true],
    ["{ false | cat; }", true],
    ["true && (false | cat)", true],
    ["true && (true | cat)", false],
    ["(echo; (trap 'echo bye' EXIT; false | cat)) 2>&1", true],
    ["(false | cat); (true)", false],
    ["echo $(false | cat) | cat", false],
    ["false | cat; exec true", false],
    ["false <<END | cat\ntext\nEND", true],
    ["false <<END | cat\nnever closed", true],
    ["false | cat \\", true, 1],
    ["trap 'echo bye | cat' EXIT; false | cat", true],
    ["trap 'echo bye' EXIT; true | cat", false],
    ["trap - EXIT; false | cat", true],
    ["builtin trap - EXIT; false | cat", true],
    ["exec 3>/dev/null 4>&3; IFS=0; set -eu; false | cat", true],
    ["(echo 0 0 >&198; false) | cat", true],
  ];
  const results = await resultsOf(new World(t), cases.map(([command]) => command));
  cases.forEach(([command, failed, code = 0], at) => {
    assert.equal(results[at].receipt.return_code, code, command);
    assert.equal(results[at].receipt.pipeline_failed ?? false, failed, command);
  });
});

test("watching a pipeline changes nothing that a script can see", async (t) => {
  const [nested, trapped, traced, unclosed, broken] = await resultsOf(new World(t), [
    "set -u; trap 'echo bye' EXIT; : word; (echo $_ | cat)",
    "set -e; trap 'echo status $?' EXIT; true | cat; echo ${BASH_ENV-unset}; exit 4",
    "set -x; true || false",
    "cat <<END | cat\nbody",
    "echo a |",
  ]);
  assert.equal(nested.text, "word\nbye\n");
  assert.deepEqual(trapped.receipt, { return_code: 4, stdout: "unset\nstatus 4\n" });
  assert.equal(traced.receipt.stderr, "+ true\n");
  assert.equal(unclosed.receipt.stdout, "body\n");
  assert.equal(broken.receipt.return_code, 2);
});

test("a command returns when its shell exits, and what it left behind goes on until the session ends", async (t) => {
  const sleep = sleeper();
  const [first, second] = await resultsOf(new World(t), [
    `${sleep.command} & (until [ -e go ]; do sleep 0.01; done; seq 100000 && touch wrote) & echo hi`,
    "touch go; until [ -e wrote ]; do sleep 0.01; done",
  ]);
  assert.equal(first.text, "hi\n");
  assert.equal(second.receipt.return_code, 0);
  await gone(sleep);
});

test("a command has no terminal and no input, so nothing waits for a person", async (t) => {
  const [input, terminal, commit] = await resultsOf(
    new World(t),
    ["cat", "echo x >/dev/tty", "git init -q; git -c user.name=a -c user.email=a@b commit --allow-empty"],
    { input: null },
  );
  assert.equal(input.text, "[exit 0]");
  assert.equal(terminal.receipt.return_code, 1);
  assert.match(commit.text, /empty commit message/);
});

test("long output is shown as head and tail, and kept in a file", async (t) => {
  const [long, saved, flood] = await resultsOf(new World(t), [
    "seq 100000",
    "wc -l </tmp/foregone-*/*/output-1",
    "head -c 200000000 /dev/zero; stat -c %s /tmp/foregone-*/*/output-2 >&2",
  ]);
  const [, before, after] = long.text.match(/^1\n[\d\n]*\n(\d+)\n\[… \d+ bytes cut; all of it is in \S+ …\]\n(\d+)\n[\d\n]*100000\n$/);
  assert.ok(long.text.includes(`\n${before - 1}\n${before}\n[`) && long.text.includes(`]\n${after}\n${+after + 1}\n`));
  assert.ok(long.text.length < 17_000);
  assert.ok(long.receipt.stdout_truncated);
  assert.ok(Array.from({ length: 100000 }, (_, at) => at + 1).join("\n").startsWith(long.receipt.stdout));
  assert.equal(saved.text, "100000\n");
  assert.equal(flood.receipt.stderr, `${32 << 20}\n`);
});

test("the model gets plain, valid text whatever a command prints", async (t) => {
  const [result] = await resultsOf(new World(t), [String.raw`printf 'a\0b \377 \033[31mred\033]0;title\a\r\n1%%\r2%%'`]);
  assert.equal(result.text, "ab \uFFFD red\n1%\n2%");
});

test("a command that cannot be passed to bash is a clear error", async (t) => {
  const [nul, long, empty] = await resultsOf(new World(t), ["echo \0", `: ${"x".repeat(150_000)}`, " "]);
  assert.match(nul.receipt.error, /NUL/);
  assert.match(long.receipt.error, /too long/);
  assert.match(empty.receipt.error, /empty/);
});

test("a background job can be read, waited for and stopped", async (t) => {
  const sleep = sleeper();
  const results = await resultsOf(new World(t), [
    ["bash", { command: `echo up; touch ready; ${sleep.command}`, background: true }],
    "until [ -e ready ]; do sleep 0.01; done",
    ["bash", { command: "job 1", timeout: 0.01 }],
    ["bash", { command: "job 1", timeout: 0.01 }],
    "job 1 stop",
    `pgrep -fx '${sleep.command}'`,
    "job 1",
    ["bash", { command: "echo done; exit 3", background: true }],
    ["bash", { command: "job 2", timeout: 60 }],
  ]);
  const [started, , first, second, stopped, search, unknown, , ended] = results;
  assert.deepEqual(started.receipt, { running: true });
  assert.equal(first.text, "up\n[still running]");
  assert.equal(second.text, "[still running]");
  assert.deepEqual(second.receipt, { running: true, stdout: "up\n" });
  assert.match(stopped.text, /^Stopped job 1/);
  assert.equal(search.receipt.return_code, 1);
  assert.match(unknown.receipt.error, /no job 1/);
  assert.deepEqual(ended.receipt, { return_code: 3, stdout: "done\n" });
});

for (const mode of MODES) {
  const flags = ["--sandbox", mode];
  const tree = (sleep) => `(setsid ${sleep.command} &); trap '' TERM; ${sleep.command} & ${sleep.command}`;

  test(`a time-out kills all that the command started (${mode})`, async (t) => {
    const sleep = sleeper();
    const [late, search] = await resultsOf(
      new World(t),
      [["bash", { command: tree(sleep), timeout: 0.3 }], `pgrep -fx '${sleep.command}'`],
      { flags },
    );
    assert.deepEqual(late.receipt, { timed_out: true });
    assert.equal(search.receipt.return_code, 1);
  });

  for (const signal of ["SIGINT", "SIGKILL"]) {
    test(`no command survives ${signal} to the host (${mode})`, async (t) => {
      const [world, sleep] = [new World(t), sleeper()];
      const calls = [["bash", { command: sleep.command, background: true }], `${sleep.command} &`, tree(sleep)];
      const running = world.start(["run", ...calling(world, calls), ...flags, "go"], { env: { TMPDIR: world.folder } });
      await until(() => sleep.living().length === 5);
      running.child.kill(signal);
      await gone(sleep);
    });
  }

  test(`commands share a keeper, and inherit nothing from the one before (${mode})`, async (t) => {
    const state = "echo $PPID $#; pwd; env; ls /proc/self/fd";
    const results = await resultsOf(new World(t), [state, "cd /; export LEFT=over; echo piped | cat", state], { flags });
    assert.equal(results[1].text, "piped\n");
    assert.equal(results[2].text, results[0].text);
  });

  test(`a time-out spares what an earlier command left running (${mode})`, async (t) => {
    const [server, stuck] = [sleeper(), sleeper()];
    const calls = ["true", `${server.command} &`, ["bash", { command: stuck.command, timeout: 0.3 }], `pgrep -cfx '${server.command}'`];
    const [, , late, search] = await resultsOf(new World(t), calls, { flags });
    assert.deepEqual(late.receipt, { timed_out: true });
    assert.equal(search.text, "1\n");
  });

  test(`a command that kills its keeper costs one error and leaves nothing behind (${mode})`, async (t) => {
    const sleep = sleeper();
    const [lost, next] = await resultsOf(new World(t), [`kill -9 $PPID; ${sleep.command}`, "echo again"], { flags });
    assert.match(lost.receipt.error, /sandbox was killed/);
    assert.equal(next.text, "again\n");
    await gone(sleep);
  });
}
