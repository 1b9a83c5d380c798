import assert from "node:assert/strict";
import test from "node:test";
import { seconds } from "../src/seconds.js";

test("adds up the parts", () => {
  assert.equal(seconds("45s"), 45);
  assert.equal(seconds("1h30m"), 5400);
});
