import assert from "node:assert/strict";
import test from "node:test";
import { wrap } from "../src/wrap.js";

test("fills each line", () => {
  assert.deepEqual(wrap("one two three", 7), ["one two", "three"]);
});
