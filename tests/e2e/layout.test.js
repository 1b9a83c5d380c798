import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { root } from "../support/world.js";

const read = (file) => fs.readFileSync(path.join(root, file), "utf8");
const entriesOf = (folder) => fs.readdirSync(path.join(root, folder), { withFileTypes: true });
const filesBelow = (folder) =>
  entriesOf(folder).flatMap((entry) => {
    const name = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesBelow(name) : name;
  });
const includesOf = (file) =>
  [...read(file).matchAll(/^#include ["<]((?:host|\.\.)\/[^">]+)/gm)].map(([, name]) => ({
    file,
    included: name.startsWith("host/") ? name : path.join(path.dirname(file), name),
  }));
const includesBelow = (folder) => filesBelow(folder).flatMap(includesOf);
const partOf = (file) => file.split("/", 2).join("/");

const layers = [...read("docs/architecture.md").matchAll(/^\| `(host\/\w+)` \|/gm)].map(([, folder]) => folder);

test("the architecture page gives each folder of the host a place in the order", () => {
  const folders = entriesOf("host").filter((entry) => entry.isDirectory());
  assert.deepEqual([...layers].sort(), folders.map((entry) => `host/${entry.name}`).sort());
});

test("a folder of the host includes only those before it", () => {
  const includes = includesBelow("host");
  const layersUpTo = (file) => layers.slice(0, layers.indexOf(partOf(file)) + 1);
  const isAllowed = ({ file, included }) => layersUpTo(file).includes(partOf(included));
  assert.ok(includes.length > 0);
  assert.deepEqual(includes.filter((one) => !isAllowed(one)), []);
});

test("a plugin includes neither another plugin nor the command line", () => {
  const includes = includesBelow("plugins");
  const offered = layers.filter((folder) => folder !== "host/cli");
  const isAllowed = ({ file, included }) => [partOf(file), ...offered].includes(partOf(included));
  assert.ok(includes.length > 0);
  assert.deepEqual(includes.filter((one) => !isAllowed(one)), []);
});
