import assert from "node:assert/strict";
import test from "node:test";
import { indent } from "../src/indent.js";

test("leaves empty lines alone", () => {
  assert.equal(indent("a\n\nb", 2), "  a\n\n  b");
});
