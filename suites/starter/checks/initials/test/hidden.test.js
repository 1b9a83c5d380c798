import assert from "node:assert/strict";
import test from "node:test";
import { initials } from "../src/initials.js";

test("takes the first letter of each word", () => {
  assert.equal(initials(" grace  brewster hopper "), "GBH");
  assert.equal(initials(""), "");
});
