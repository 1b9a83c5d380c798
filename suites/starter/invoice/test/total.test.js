import assert from "node:assert/strict";
import test from "node:test";
import { total } from "../src/total.js";

test("the discount is not taxed", () => {
  const lines = [{ price: 500, quantity: 2 }];
  assert.equal(total(lines), 1000);
  assert.equal(total(lines, { discount: 200, taxRate: 0.25 }), 1000);
});
