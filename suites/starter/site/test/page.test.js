import assert from "node:assert/strict";
import test from "node:test";
import { page } from "../src/page.js";

test("a heading is escaped once", () => {
  assert.equal(page("a < b & c"), "<h1>a &lt; b &amp; c</h1>\n");
});
