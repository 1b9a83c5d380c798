import assert from "node:assert/strict";
import test from "node:test";
import { truncate } from "../src/truncate.js";

test("marks a cut", () => {
  assert.equal(truncate("abcdefgh", 6), "abc...");
});
