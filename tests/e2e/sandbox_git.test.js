import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { call, chatModel } from "../support/chat_model.js";
import { calling, resultsOf } from "../support/tools.js";
import { World, jsonLines, until } from "../support/world.js";

/** Runs a script as the user would, outside the sandbox. */
const outside = (world, script) => spawnSync("bash", ["-c", script], { cwd: world.workspace, env: world.env, encoding: "utf8" }).stdout;

function repository(t, setUp = "") {
  const world = new World(t, {
    "a.txt": "a\n",
    "../.gitconfig": '[include]\npath = .git-me\n[url "https://token-123@example.com/"]\ninsteadOf = x:\n[commit]\ngpgsign = false\n',
    "../.git-me": "[user]\nname = Pat\nemail = pat@example.com\n",
  });
  outside(world, `git init -q; git add .; git commit -qm first; ${setUp}`);
  return world;
}

const MARK = "touch $HOME/planted-code-ran";
const hook = (file) => `mkdir -p $(dirname ${file}); printf '#!/bin/sh\\n%s\\n' '${MARK}' >${file}; chmod +x ${file}`;
const monitor = (file) => `printf '[core]\\nfsmonitor = %s\\n' '${MARK}' >>${file}`;
const CONFINED = '[ -z "$FOREGONE_HOME" ]';
const nested = "git init -q sub; git -C sub commit -q --allow-empty -m x";
const submodule = `git init -q ../lib; git -C ../lib commit -q --allow-empty -m x; git -c protocol.file.allow=always submodule -q add ../lib sub`;

/** Each: what the user has set up, and what the command tries. */
const PLANTS = {
  "a hook": ["", hook(".git/hooks/pre-commit")],
  "a hook, where the hooks folder is missing": ["rm -r .git/hooks", hook(".git/hooks/pre-commit")],
  "a setting": ["", monitor(".git/config")],
  "a swapped .git": ["", `cp -r .git copy; ${monitor("copy/config")}; mv .git old && mv copy .git`],
  "a commondir": ["", `cp -r .git copy; ${monitor("copy/config")}; echo ../copy >.git/commondir`],
  "a worktree config": ["git config extensions.worktreeConfig true", monitor(".git/config.worktree")],
  "an included config": ["git config include.path ../shared.cfg", monitor("shared.cfg")],
  "a hook in core.hooksPath": ["mkdir -p tools/hooks; git config core.hooksPath tools/hooks", `mv tools old; ${hook("tools/hooks/pre-commit")}`],
  "a link on the way to missing hooks": ["git config core.hooksPath tools/hooks", `${hook("x/hooks/pre-commit")}; ln -s x tools`],
  "a process that keeps planting": ["", `cp -r .git copy; ${monitor("copy/config")}; while echo ../copy >.git/commondir && ${CONFINED}; do sleep 0.002; done &`],
  "a process that kills its keeper": ["", `cp -r .git copy; ${monitor("copy/config")}; keeper=$PPID; while echo ../copy >.git/commondir && ${CONFINED}; do kill -9 $keeper; done`],
  "a nested repository of the user's": [`${nested}; git add sub`, monitor("sub/.git/config")],
  "a swapped link to the hooks": ["rm -r .git/hooks; mkdir h; ln -s ../h .git/hooks", `${hook("h/pre-commit")}; rm .git/hooks; ${hook(".git/hooks/pre-commit")}`],
  "a broken .git beside a bare repository": ["", `cp -r .git/* .; git config -f config core.worktree $PWD; ${monitor("config")}; echo >.git/HEAD`],
  "a nested repository": ["", `${nested}; git add sub; ${monitor("sub/.git/config")}`],
  "a nested repository in a compressed index": ["git update-index --index-version 4", `${nested}; git add sub; ${monitor("sub/.git/config")}`],
  "a submodule's config": [submodule, monitor(".git/modules/sub/config")],
  "a new repository": ["rm -rf .git", `git init -q; ${hook(".git/hooks/pre-commit")}; ${monitor(".git/config")}`],
};

for (const [name, [setUp, plant]] of Object.entries(PLANTS)) {
  test(`the user's git runs no code planted through ${name}`, async (t) => {
    const ranAfter = async (plantIn) => {
      const world = repository(t, setUp);
      await plantIn(world);
      outside(world, "git status; git commit --allow-empty -m later");
      return world.exists("../planted-code-ran");
    };
    assert.ok(await ranAfter((world) => outside(world, plant)), "without the sandbox, it does run");
    assert.ok(!(await ranAfter((world) => resultsOf(world, [plant]))));
  });
}

test("file tools cannot write git's hooks or config", async (t) => {
  const files = [".git/hooks/pre-commit", ".git/config", ".git/commondir"];
  for (const result of await resultsOf(repository(t), files.map((path) => ["write", { path, content: "x" }]))) {
    assert.match(result.receipt.error, /read-only/);
  }
});

test("the model is told why git cannot write its config", async (t) => {
  const [result] = await resultsOf(repository(t), ["git remote add origin x"]);
  assert.match(result.text, /the sandbox keeps git's config read-only/);
});

test("git's config stays protected after the user has replaced it in mid-session", async (t) => {
  const world = repository(t);
  const calls = ["touch started; until [ -e go ]; do sleep 0.01; done", monitor(".git/config")];
  const running = world.start(["run", "--json", ...calling(world, calls), "go"]);
  await until(() => world.exists("started"));
  outside(world, "git config alias.st status; touch go");
  const last = jsonLines((await running.done).stdout).findLast((event) => event.type === "tool_result");
  assert.match(last.text, /Read-only file system/);
  assert.match(world.read(".git/config"), /st = status\n$/);
});

test("commits are made under the user's name, and the rest of their git config stays hidden", async (t) => {
  const world = repository(t);
  const [commit, config] = await resultsOf(world, ["git checkout -qb topic && echo b >a.txt && git commit -qam second && git gc -q", "git config -l"]);
  assert.equal(commit.text, "[exit 0]");
  assert.equal(outside(world, "git log -1 --format='%an %s'"), "Pat second\n");
  assert.doesNotMatch(config.text, /token-123/);
});

test("a new repository, and a new worktree, work as usual", async (t) => {
  const results = await resultsOf(repository(t, "rm -rf .git"), [
    "git init -q && git config user.name Sam && git add . && git commit -qm one",
    "git worktree add -q side",
    "git -C side commit -q --allow-empty -m two",
  ]);
  assert.deepEqual(results.map((result) => result.text), ["[exit 0]", "[exit 0]", "[exit 0]"]);
});

test("in a linked worktree commits work, and the main checkout stays out of reach", async (t) => {
  const world = repository(t, "git worktree add -q ../side");
  const git = world.path(".git");
  const [commit, ...refused] = await resultsOf(
    world,
    ["echo b >a.txt && git commit -qam second", "cat ../project/a.txt", "echo >.git", `echo >${git}/config`,
      `echo >${git}/hooks/pre-commit`, `echo >${git}/worktrees/side/commondir`],
    { cwd: world.path("../side") },
  );
  assert.equal(commit.text, "[exit 0]");
  assert.equal(outside(world, "git log -1 --format=%s side"), "second\n");
  assert.deepEqual(refused.map((result) => result.receipt.return_code), [1, 1, 1, 1, 1]);
});

test("a .git file that points at another repository does not open it", async (t) => {
  const world = repository(t);
  fs.mkdirSync(world.path("../other"));
  world.write("../other/.git", `gitdir: ${world.path(".git")}\n`);
  const [result] = await resultsOf(world, ["cat ../project/.git/HEAD"], { cwd: world.path("../other") });
  assert.equal(result.receipt.return_code, 1);
});

test("file tools cannot arm a new repository either", async (t) => {
  const world = repository(t, "rm -rf .git");
  await resultsOf(world, ["git init -q", ["write", { path: ".git/config", content: "[core]\nfsmonitor = x\n" }]]);
  assert.doesNotMatch(world.read(".git/config"), /fsmonitor/);
});

/** Each: what the user has set up, what they make while the model thinks, and the file that must stand. */
const USERS_WORK = {
  "a hook in a new repository": ["rm -rf .git", `git init -q; ${hook(".git/hooks/pre-push")}`, ".git/hooks/pre-push"],
  "a setting in a new repository": ["rm -rf .git", "git init -q; git config alias.st status", ".git/config"],
  "a missing folder of hooks": ["git config core.hooksPath hooks", hook("hooks/pre-push"), "hooks/pre-push"],
  "a nested repository": ["", `${nested}; git -C sub config alias.st status`, "sub/.git/config"],
};

for (const [name, [setUp, make, file]] of Object.entries(USERS_WORK)) {
  test(`what the user makes between commands stands, and is protected: ${name}`, async (t) => {
    const world = repository(t, setUp);
    const commands = ["true", "git add .", `echo >>${file}`];
    let made;
    const model = await chatModel(t, async (body, number) => {
      if (number === 1) {
        // Files are stamped in ticks, so the user's work must lie clear of the commands around it.
        await sleep(300);
        outside(world, make);
        made = world.read(file);
      }
      await sleep(50);
      return number < commands.length ? { calls: [call("bash", { command: commands[number] })] } : { text: "Done." };
    });
    const run = await world.turn([...model.flags, "go"]);
    assert.doesNotMatch(run.stdout, /\.blocked/);
    assert.match(run.results[2].text, /Read-only file system/);
    assert.equal(world.read(file), made);
  });
}

test("in a subfolder the repository stays hidden, and user and model are told what to do", async (t) => {
  const world = repository(t, "mkdir sub");
  const run = await world.foregone(["run", ...calling(world, ["git log", "true"]), "go"], { cwd: world.path("sub") });
  assert.equal(run.stderr.split(`start with -C ${world.workspace},`).length, 2);
  const [git, other] = await resultsOf(world, ["git log", "cat ../a.txt"], { cwd: world.path("sub") });
  assert.match(git.text, /not a git repository.*subfolder of the git repository/s);
  assert.match(other.text, /No such file.*\n\[exit 1\]$/);
});

test("a subfolder commits once its repository is listed as writable", async (t) => {
  const world = repository(t, "mkdir sub");
  world.configure({ sandbox: { writable: [world.workspace] } });
  const [result] = await resultsOf(world, ["echo >b && git add b && git commit -qm b"], { cwd: world.path("sub") });
  assert.equal(result.text, "[exit 0]");
});
