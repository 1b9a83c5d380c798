import assert from "node:assert/strict";
import test from "node:test";
import { title } from "../src/title.js";

test("capitalises each word", () => {
  assert.equal(title("a short tale"), "A Short Tale");
});
