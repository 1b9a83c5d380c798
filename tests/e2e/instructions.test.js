import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { World } from "../support/world.js";

const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nThe body of ${name}.\n`;

async function briefing(world, folder = ".", calls = []) {
  const replies = [...(calls.length > 0 ? [{ calls }] : []), { text: "Done." }];
  const run = await world.turn([...world.script(replies), "-C", folder, "get to work"]);
  assert.equal(run.code, 0, run.stderr);
  const notices = run.events.filter((event) => event.type === "notice").map((event) => event.text);
  return { system: run.events.find((event) => event.type === "prefix").system, notices: notices.join("\n"), results: run.results };
}

test("AGENTS.md counts from the repository root down to the workspace, however it was saved", async (t) => {
  const world = new World(t, {
    "../AGENTS.md": "ABOVE",
    ".git/HEAD": "",
    "AGENTS.md": "\uFEFFROOT\r\nRULE\r\n",
    "a/agents.md": "MIDDLE",
    "a/b/AGENTS.md": "NEAREST",
    "a/b/c/AGENTS.md": "BELOW",
  });
  const { system } = await briefing(world, "a/b");
  assert.match(system, /:\nROOT\nRULE\n[^]*MIDDLE[^]*NEAREST/);
  assert.doesNotMatch(system, /ABOVE|BELOW/);
});

test("the nearest file has the first claim on the room, and a cut is reported", async (t) => {
  const world = new World(t, { ".git/HEAD": "", "AGENTS.md": "规则".repeat(100_000), "a/AGENTS.md": "NEAREST" });
  const { system, notices } = await briefing(world, "a");
  assert.match(system, /cut short\):\n[规则]+\n[^]*NEAREST/);
  assert.ok(Buffer.byteLength(system) < 36_000);
  assert.match(notices, /AGENTS\.md is cut short/);
});

test("a link cannot bring in a file from outside the repository, nor one that is no instruction", async (t) => {
  const world = new World(t, {
    "../private/notes.md": "SECRET",
    "../private/skills/spy/SKILL.md": skill("spy", "SECRET"),
    ".git/config": "SECRET",
    ".env": "SECRET",
    "docs/rules.md": "SHARED",
    "a/b/c/.agents/file": "",
  });
  fs.symlinkSync("../private/notes.md", world.path("AGENTS.md"));
  fs.symlinkSync("../.env", world.path("a/AGENTS.md"));
  fs.symlinkSync("../../.git/config", world.path("a/b/AGENTS.md"));
  fs.symlinkSync("../../../docs/rules.md", world.path("a/b/c/AGENTS.md"));
  fs.symlinkSync(world.path("../private/skills"), world.path("a/b/c/.agents/skills"));
  const { system, notices } = await briefing(world, "a/b/c");
  assert.doesNotMatch(system, /SECRET/);
  assert.match(system, /SHARED/);
  assert.equal(notices.match(/out of bounds/g).length, 4);
});

test("skills are listed without their bodies, and read reaches those above the workspace", async (t) => {
  const world = new World(t, {
    ".git/HEAD": "",
    ".env": "SECRET",
    ".agents/skills/release/SKILL.md": skill("release", "Use when: shipping"),
    ".agents/skills/release/steps.txt": "Tag it.",
    ".agents/skills/lint/SKILL.md": skill("lint", "the far one"),
    ".agents/skills/broken/SKILL.md": "No front matter.",
    "app/.agents/skills/lint/SKILL.md": skill("lint", "|\n  the near\n  one"),
  });
  const file = world.path(".agents/skills/release/SKILL.md");
  const reads = [file, world.path(".agents/skills/release/steps.txt"), world.path(".env")];
  const { system, notices, results } = await briefing(world, "app", reads.map((path) => ({ tool: "read", args: { path } })));
  assert.ok(system.includes(`- release (${file}): Use when: shipping`));
  assert.ok(system.includes("- lint (.agents/skills/lint/SKILL.md): the near one"));
  assert.doesNotMatch(system, /far one|The body/);
  assert.match(notices, /broken\/SKILL\.md is ignored/);
  assert.match(results[0].text, /The body of release/);
  assert.match(results[1].text, /Tag it/);
  assert.doesNotMatch(results[2].text, /SECRET/);
});
