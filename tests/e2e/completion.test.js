import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { build, has, succeed } from "../support/install.js";
import { World, until } from "../support/world.js";

const environment = (world) => ({ env: { ...world.env, PATH: `${build}:${process.env.PATH}` }, cwd: world.workspace });
const firstWords = (text) => text.split("\n").filter(Boolean).map((line) => line.split("\t")[0]);

test("commands, options and their values are offered from their own descriptions", async (t) => {
  const world = new World(t);
  const next = async (line) => (await world.foregone(["completion", "next", line])).stdout;
  const help = (await world.foregone(["--help"])).stdout;
  const listed = [...help.split("Subcommands:")[1].matchAll(/^ {2}(\S+)/gm)].map((match) => match[1]);
  assert.deepEqual(firstWords(await next("foregone ")), listed.sort());
  assert.equal(await next("foregone sessions sh"), "show\tPrint a session's log\n");
  assert.deepEqual(firstWords(await next("foregone run fix it --max-s")), ["--max-steps"]);
  assert.deepEqual(firstWords(await next("foregone run --sandbox ")), ["danger-full-access", "read-only", "workspace-write"]);
  for (const line of ["foregone run --patch ", "foregone run ", "foregone nonsense ", "foregone"]) assert.equal(await next(line), "");
});

test("the command that only the scripts call is neither listed nor offered", async (t) => {
  const world = new World(t);
  assert.match((await world.foregone(["--help"])).stdout, /completion +bash \| zsh \| fish\n/);
  assert.doesNotMatch((await world.foregone(["completion", "--help"])).stdout, /next/);
  assert.deepEqual(firstWords((await world.foregone(["completion", "next", "foregone completion "])).stdout), ["bash", "fish", "zsh"]);
});

test("bash completes", (t) => {
  const script = 'source <(foregone completion bash); COMP_WORDS=(foregone sessions list --li); COMP_CWORD=3; _foregone foregone --li; echo "${COMPREPLY[@]}"';
  assert.equal(succeed("bash", ["-c", script], environment(new World(t))), "--limit\n");
});

test("fish completes, and falls back to files", { skip: !has("fish") && "needs fish" }, (t) => {
  const script = "foregone completion fish | source; complete -C 'foregone sessions sh'; complete -C 'foregone run --patch ex'";
  assert.equal(succeed("fish", ["--no-config", "-c", script], environment(new World(t, { "extra.yml": "" }))), "show\tPrint a session's log\nextra.yml\n");
});

test("zsh completes on a terminal", { skip: !(has("zsh") && has("tmux")) && "needs zsh and tmux" }, async (t) => {
  const world = new World(t);
  const tmux = (...args) => spawnSync("tmux", ["-S", world.path("tmux"), ...args], { encoding: "utf8", ...environment(world) }).stdout;
  world.write("../.zshrc", `PATH=${build}:$PATH; PROMPT='ready> '; autoload -U compinit; compinit -D -u; source <(foregone completion zsh)`);
  tmux("new-session", "-d", "zsh");
  try {
    await until(() => tmux("capture-pane", "-p").includes("ready>"));
    tmux("send-keys", "foregone sess\tli\t--li\t");
    await until(() => tmux("capture-pane", "-p").includes("foregone sessions list --limit"));
  } finally {
    tmux("kill-server");
  }
});
