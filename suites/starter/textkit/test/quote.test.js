import assert from "node:assert/strict";
import test from "node:test";
import { quote } from "../src/quote.js";

test("quotes for a shell", () => {
  assert.equal(quote("a b"), "'a b'");
});
