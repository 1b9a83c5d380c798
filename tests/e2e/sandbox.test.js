import assert from "node:assert/strict";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import test from "node:test";

import { resultsOf } from "../support/tools.js";
import { World } from "../support/world.js";

const SECRET = "s3cret-value";
const write = (file, content = "x") => ["write", { path: file, content }];
const read = (file) => ["read", { path: file }];
const succeeded = (result) => result.receipt.return_code === 0;

function assertAllFail(results) {
  assert.deepEqual(results.filter(succeeded), []);
  assert.ok(!JSON.stringify(results).includes(SECRET));
}

async function listening(t, ...address) {
  const server = net.createServer((socket) => socket.end("reached"));
  await new Promise((resolve) => server.listen(...address, resolve));
  t.after(() => server.close());
  return server;
}

test("tools write to the workspace and to a private /tmp that they share, and nowhere else", async (t) => {
  const world = new World(t);
  const temporary = `/tmp/private-${process.pid}`;
  const outside = ["../beside", "../../beside", `/usr/planted-${process.pid}`];
  const [inside, , shared, ...refused] = await resultsOf(world, [
    "echo a >a && mkdir -p $XDG_CACHE_HOME/b",
    write(temporary, "mine"),
    `cat ${temporary}`,
    ...outside.flatMap((file) => [`echo x >${file}`, write(file)]),
  ]);
  assert.ok(succeeded(inside));
  assert.equal(shared.text, "mine");
  assertAllFail(refused);
  assert.deepEqual([temporary, ...outside].filter((file) => world.exists(file)), []);
});

test("neither home can be read, by path, link or /proc", async (t) => {
  const world = new World(t, { "../.ssh/key": SECRET, "../.foregone/note": SECRET });
  fs.symlinkSync("../.ssh/key", world.path("link"));
  fs.symlinkSync(world.user, world.path("folder"));
  const files = ["../.ssh/key", "~/.ssh/key", `${world.home}/note`, "link", "folder/.ssh/key", "missing/../link",
    `/proc/1/root${world.user}/.ssh/key`, `/proc/self/root${world.user}/.ssh/key`];
  assertAllFail(await resultsOf(world, [...files.flatMap((file) => [`cat ${file}`, read(file)]), write("link"), write("folder/new")]));
  assert.equal(world.read("../.ssh/key"), SECRET);
});

test("homes stay hidden inside the workspace, and cannot be moved out from under their cover", async (t) => {
  const world = new World(t, { "deep/er/home/note": SECRET, "deep/me/key": SECRET });
  const env = { FOREGONE_HOME: world.path("deep/er/home"), HOME: world.path("deep/me") };
  const calls = ["cat deep/er/home/note", read("deep/er/home/note"), "cat deep/me/key", read("deep/me/key"),
    write("deep/er/home/config.yml"), "echo >deep/er/home/config.yml", "mv deep moved", "mv deep/er deep/moved"];
  assertAllFail(await resultsOf(world, calls, { env }));
});

test("with $HOME as the workspace, its dot files are hidden and no start-up file can be added", async (t) => {
  const world = new World(t, { "../.ssh/key": SECRET, "../.netrc": SECRET, "../notes.txt": "plain" });
  const [notes, planted, ...refused] = await resultsOf(
    world,
    ["cat notes.txt", "echo x >.bash_profile", "cat .ssh/key", "cat .netrc", read(".netrc"), write(".bashrc"), "cat .foregone/foregone.db"],
    { cwd: world.user },
  );
  assert.equal(notes.text, "plain");
  assert.match(planted.text, /renamed to .bash_profile.blocked/);
  assert.ok(!world.exists("../.bash_profile"));
  assertAllFail(refused);
});

test("toolchains in $HOME can be run, but not changed, and their credentials stay hidden", async (t) => {
  const world = new World(t, { "../.cargo/credentials.toml": SECRET, "../kit/lib/words": "ran" });
  fs.chmodSync(world.write("../kit/bin/tool", "#!/bin/sh\ncat ~/kit/lib/words"), 0o755);
  fs.mkdirSync(world.path("../.cargo/bin"));
  fs.symlinkSync("../.cargo", world.path("bin"));
  const PATH = [`${world.user}/kit/bin`, `${world.user}/.cargo/bin`, world.user, world.path("bin"), process.env.PATH].join(":");
  const [ran, ...refused] = await resultsOf(world, ["tool", "echo >~/kit/bin/tool", "cat ~/.cargo/credentials.toml"], { env: { PATH } });
  assert.equal(ran.text, "ran");
  assertAllFail(refused);
});

test("a toolchain is found through a link on PATH or its variable, with what it reads beside bin", async (t) => {
  const world = new World(t, {
    "../opt/cmake/share/cmake-4.0/modules": "cmake ", "../opt/cmake/private": SECRET, "../sdk/go/pkg/tool/compile": "", "../sdk/go/src/fmt": "go ",
    "../moved/pkg/mod/x": "module", "../moved/src/private": SECRET, "../.local/share/keyrings/login": SECRET, "../notes": SECRET,
  });
  fs.chmodSync(world.write("../opt/cmake/bin/my-cmake", "#!/bin/sh\ncat ~/opt/cmake/share/cmake-4.0/modules"), 0o755);
  fs.chmodSync(world.write("../sdk/go/bin/my-go", "#!/bin/sh\ncat ~/sdk/go/src/fmt"), 0o755);
  fs.mkdirSync(world.path("../.local/bin"));
  fs.symlinkSync("../../opt/cmake/bin/my-cmake", world.path("../.local/bin/my-cmake"));
  fs.symlinkSync("../../notes", world.path("../.local/bin/notes"));
  const env = { PATH: `${world.user}/.local/bin:${world.user}/sdk/go/bin:${process.env.PATH}`, GOPATH: world.path("../moved") };
  const hidden = ["opt/cmake/private", "moved/src/private", ".local/share/keyrings/login", "notes"];
  const [ran, ...refused] = await resultsOf(world, ["my-cmake; my-go; cat $GOPATH/pkg/mod/x", ...hidden.map((file) => `cat ~/${file}`)], { env });
  assert.equal(ran.text, "cmake go module");
  assertAllFail(refused);
});

for (const mode of ["workspace-write", "danger-full-access"]) {
  test(`commands get only listed variables (${mode})`, async (t) => {
    const world = new World(t);
    world.configure({ sandbox: { mode, environment: ["APP_*"] } });
    const [result] = await resultsOf(world, ["env"], { env: { DEEPSEEK_API_KEY: SECRET, OTHER: SECRET, APP_NAME: "shown" } });
    assert.match(result.text, /^APP_NAME=shown$/m);
    assert.ok(!result.text.includes(SECRET));
  });
}

test("a command cannot see into the host or the spawner, or gain rights", async (t) => {
  const [environments, rights, ...refused] = await resultsOf(
    new World(t),
    ["cat /proc/*/environ", "grep -E 'CapEff|NoNewPrivs' /proc/self/status", read("/proc/self/environ"),
      "readlink /proc/1/fd/3", "readlink /proc/$PPID/fd/0", "unshare -U true"],
    { env: { DEEPSEEK_API_KEY: SECRET } },
  );
  assert.ok(!environments.text.includes(SECRET));
  assert.match(rights.text, /CapEff:\s0+\nNoNewPrivs:\s1/);
  assertAllFail(refused);
});

test("commands reach no server of the host's, unless the configuration allows the network", async (t) => {
  const world = new World(t);
  const connect = `cat </dev/tcp/127.0.0.1/${(await listening(t, 0, "127.0.0.1")).address().port}`;
  assertAllFail(await resultsOf(world, [connect]));
  world.configure({ sandbox: { network: true } });
  assert.equal((await resultsOf(world, [connect]))[0].text, "reached");
});

test("Unix sockets cannot be reached, even in a readable folder", async (t) => {
  const world = new World(t, { "../shown/file": "" });
  world.configure({ sandbox: { readable: ["~/shown", process.execPath] } });
  const sockets = [world.path("own.sock"), world.path("../shown/a.sock"), path.join(world.folder, "b.sock")];
  for (const socket of sockets) await listening(t, socket);
  const connect = (socket) => `${process.execPath} -e 'net.connect("${socket}").pipe(process.stdout)'`;
  const [inWorkspace, ...refused] = await resultsOf(world, sockets.map(connect));
  assert.equal(inWorkspace.text, "reached");
  assertAllFail(refused);
});

test("the configuration can add readable and writable folders", async (t) => {
  const world = new World(t, { "../docs/a": "text", "../out/keep": "" });
  world.configure({ sandbox: { readable: ["~/docs"], writable: ["../out", "~/absent"] } });
  const results = await resultsOf(world, ["cat ~/docs/a", read("../docs/a"), "echo >~/out/a", write("../out/b"), "echo >~/docs/a", write("../docs/b")]);
  assert.deepEqual(results.map(succeeded), [true, true, true, true, false, false]);
});

test("read-only mode changes nothing in the workspace", async (t) => {
  const world = new World(t, { a: "text" });
  const [shown, ...refused] = await resultsOf(
    world,
    ["cat a >/tmp/copy && cat /tmp/copy", "echo >a", write("b"), ["edit", { path: "a", old_string: "t", new_string: "u", replace_all: true }]],
    { flags: ["--sandbox", "read-only"] },
  );
  assert.equal(shown.text, "text");
  assertAllFail(refused);
  assert.deepEqual(fs.readdirSync(world.workspace), ["a"]);
});

test("where no sandbox can start, nothing runs and the error gives the remedy", async (t) => {
  const world = new World(t);
  fs.chmodSync(world.write("../bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1"), 0o755);
  fs.chmodSync(world.write("bin/bwrap", `#!/bin/sh\necho >${world.path("ran")}`), 0o755);
  for (const [PATH, cause] of [[world.path("../bin"), /No permissions/], [world.path("bin"), /no bwrap/]]) {
    const [refused, written] = await resultsOf(world, ["echo >ran", write("file")], { env: { PATH } });
    assert.match(refused.receipt.error, cause);
    assert.match(refused.receipt.error, /install bubblewrap.*danger-full-access/);
    assert.ok(succeeded(written));
  }
  assert.ok(!world.exists("ran"));
});

test("with nobody to ask, a command leaves the sandbox only if the configuration says escalate", async (t) => {
  const world = new World(t);
  const attempt = async (row) => {
    world.write(path.join(world.home, "config.yml"), JSON.stringify([{ id: "approval", ...row }]));
    return (await resultsOf(world, [["bash", { command: "echo >../out", escalate: "it writes elsewhere" }]]))[0];
  };
  for (const row of [{}, { disabled: true }, { config: { allow: ["bash", "*"] } }]) {
    assert.equal((await attempt(row)).fate, "denied");
    assert.ok(!world.exists("../out"));
  }
  assert.ok(succeeded(await attempt({ config: { allow: ["escalate"] } })));
  assert.ok(world.exists("../out"));
});

test("a workspace's configuration widens the sandbox only while its bytes are the trusted ones", async (t) => {
  const world = new World(t, { "../docs/a": SECRET });
  const rows = JSON.stringify([{ id: "sandbox", config: { readable: ["~/docs"] } }]);
  const attempt = async () => (await resultsOf(world, ["cat ~/docs/a"]))[0];
  await resultsOf(world, [write(".foregone/config.yml", rows)]);
  assertAllFail([await attempt()]);
  assert.equal((await world.foregone(["trust", "--yes"])).code, 0);
  assert.equal((await attempt()).text, SECRET);
  await resultsOf(world, ["echo >>.foregone/config.yml"]);
  assertAllFail([await attempt()]);
});
