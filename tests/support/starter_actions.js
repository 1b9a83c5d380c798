// A right solution to each task of the starter suite, as a list of moves. A move holds only what a model could know
// from the prompt and the results before it.

const run = (command) => ({ kind: "run", command });
const read = (path) => ({ kind: "read", path });
const write = (path, content) => ({ kind: "write", path, content });
const edit = (path, before, after) => ({ kind: "edit", path, before, after });
const say = (text) => ({ kind: "say", text });
/** An action that the model expects to succeed, and that does not. */
const failing = (action) => ({ ...action, fails: true });

/** Calls that do not depend on each other. Every arm sends them in one message. */
const together = (...actions) => ({ together: actions });
/** Actions of which each is wanted only if the one before it succeeds. */
const chain = (...actions) => ({ chain: actions });

const testFiles = (...names) => [chain(...names.map((name) => run(`sh run-test.sh ${name}`)), say(`All ${names.length} passed: ${names.join(", ")}.`))];

const INITIALS = `import { words } from "./words.js";

export function initials(name) {
  return words(name).map((word) => word[0].toUpperCase()).join("");
}
`;
const INITIALS_TEST = `import assert from "node:assert/strict";
import test from "node:test";
import { initials } from "../src/initials.js";

test("takes the first letter of each word", () => {
  assert.equal(initials("ada lovelace"), "AL");
  assert.equal(initials(""), "");
});
`;

export const solutions = {
  "write-and-test": [
    together(run("ls src test")),
    together(read("src/title.js"), read("test/title.test.js")),
    chain(
      write("src/initials.js", INITIALS),
      write("test/initials.test.js", INITIALS_TEST),
      run("node --test test/initials.test.js"),
      say("Added src/initials.js and test/initials.test.js; the test passes."),
    ),
  ],
  repair: [
    together(failing(run("node --test"))),
    together(read("test/total.test.js")),
    together(read("src/total.js")),
    chain(
      edit("src/total.js", "subtotal * (1 + taxRate) - discount", "(subtotal - discount) * (1 + taxRate)"),
      run("node --test"),
      say("total() took the discount off after tax. It now comes off first, and the test passes."),
    ),
  ],
  "repair-twice": [
    together(read("src/seconds.js")),
    chain(edit("src/seconds.js", "(\\d)", "(\\d+)"), failing(run("node --test")), say("The pattern matched one digit only. Fixed; the tests pass.")),
    together(read("src/units.js")),
    chain(
      edit("src/units.js", "h: 360,", "h: 3600,"),
      run("node --test"),
      say("The pattern matched one digit only, and an hour had 360 seconds. Both are fixed; the tests pass."),
    ),
  ],
  "rename-across-files": [
    together(run("grep -rnw words .")),
    chain(
      run("sed -i -E 's/\\bwords([( ])/splitWords\\1/g' src/{words,slug,title,wrap}.js test/words.test.js"),
      run("node --test"),
      say("Renamed words to splitWords in four source files and one test; the tests pass."),
    ),
  ],
  "three-test-files": testFiles("slug", "title", "wrap"),
  "eight-test-files": testFiles("indent", "plural", "quote", "slug", "title", "truncate", "words", "wrap"),
  "failure-mid-chain": [
    chain(run("node --check src/page.js"), failing(run("node --test")), run("node build.js"), say("All three steps passed.")),
    together(read("src/page.js")),
    chain(
      edit("src/page.js", '.replaceAll("<", "&lt;").replaceAll("&", "&amp;")', '.replaceAll("&", "&amp;").replaceAll("<", "&lt;")'),
      run("node --test"),
      run("node build.js"),
      say("The test failed because page() escaped < twice. Fixed; the test passes and the site is built."),
    ),
  ],
  "add-option": [
    together(read("greet.js"), read("README.md")),
    chain(
      edit("greet.js", "console.log(greeting)", 'console.log(args.includes("--shout") ? greeting.toUpperCase() : greeting)'),
      edit("README.md", 'say "Good day".', 'say "Good day".\n- `--shout`: print the greeting in upper case.'),
      { ...run("node greet.js --shout Kim"), expect: { stdout_contains: "HELLO, KIM!" } },
      say("Added --shout and documented it. `node greet.js --shout Kim` prints HELLO, KIM!"),
    ),
  ],
  release: [
    together(read("package.json"), read("CHANGELOG.md")),
    chain(
      edit("package.json", '"1.4.2"', '"1.5.0"'),
      edit("CHANGELOG.md", "## Unreleased", "## 1.5.0"),
      run("node --test"),
      say("package.json and CHANGELOG.md now say 1.5.0; the tests pass."),
    ),
  ],
  exploration: [
    together(run("find . -type f | sort")),
    together(read("deploy/production.env"), read("profiles.ini")),
    together(read("pools/c.ini")),
    together(read("pools/a.ini")),
    chain(say("Production has the profile steady, whose pool inherits retry_seconds from pools/a.ini: 45")),
  ],
};
