import assert from "node:assert/strict";
import test from "node:test";
import { slug } from "../src/slug.js";

test("drops punctuation", () => {
  assert.equal(slug("Hello, World!"), "hello-world");
});
