import assert from "node:assert/strict";
import test from "node:test";
import { plural } from "../src/plural.js";

test("adds an s except for one", () => {
  assert.deepEqual([plural(1, "cat"), plural(0, "cat")], ["1 cat", "0 cats"]);
});
