import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { root } from "../support/world.js";

const read = (file) => fs.readFileSync(path.resolve(root, file), "utf8");
const pages = [".", "docs"].flatMap((folder) => fs.readdirSync(path.join(root, folder)).map((name) => path.join(folder, name))).filter((file) => file.endsWith(".md"));
const prose = (page) => read(page).replace(/^```[^]*?^```/gm, "");
const anchorsOf = (page) => [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));

test("each relative link in the docs leads to a file, and to a heading if it names one", () => {
  const links = pages.flatMap((page) => [...prose(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({ page, file, anchor })));
  const isDead = ({ page, file, anchor }) => {
    const target = path.resolve(root, file ? path.join(path.dirname(page), file) : page);
    return !fs.existsSync(target) || (anchor !== "" && !anchorsOf(target).includes(anchor));
  };
  assert.ok(links.length > 0);
  assert.deepEqual(links.filter(isDead), []);
});

test("each test that the security page names exists", () => {
  const named = [...read("docs/security.md").matchAll(/`(\w+)`: "([^"]+)"/g)].map(([, file, start]) => ({ file, start }));
  const exists = ({ file, start }) => ['"', "`"].some((quote) => read(`tests/e2e/${file}.test.js`).includes(`test(${quote}${start}`));
  assert.ok(named.length > 0);
  assert.deepEqual(named.filter((one) => !exists(one)), []);
});
