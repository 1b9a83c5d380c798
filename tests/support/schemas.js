// Holds the product's output against its published schemas, with a validator that is not its own.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { root } from "./world.js";

const require = createRequire(import.meta.url);
const Ajv = createRequire(require.resolve("@modelcontextprotocol/sdk/types.js"))("ajv/dist/2020.js");
export const ajv = new Ajv({ strict: false, validateFormats: false });

/** Asserts that `value` fits `schemas/NAME.json`, and returns it. */
export function assertFits(name, value) {
  if (!ajv.getSchema(name)) ajv.addSchema(JSON.parse(fs.readFileSync(path.join(root, `schemas/${name}.json`), "utf8")), name);
  assert.ok(ajv.validate(name, value), `${JSON.stringify(value)} is no ${name}: ${ajv.errorsText()}`);
  return value;
}
