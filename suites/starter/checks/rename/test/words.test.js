import assert from "node:assert/strict";
import test from "node:test";
import { splitWords } from "../src/words.js";

test("splits at any white space", () => {
  assert.deepEqual(splitWords(" a  b\nc "), ["a", "b", "c"]);
});
