import assert from "node:assert/strict";
import test from "node:test";
import { words } from "../src/words.js";

test("splits at any white space", () => {
  assert.deepEqual(words(" a  b\nc "), ["a", "b", "c"]);
});
