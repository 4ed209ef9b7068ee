// Has Ajv compile the published schemas, with its default options.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Ajv2020 } from "ajv/dist/2020.js";

import { ROOT, novikov } from "./harness.js";

const FOLDER = join(ROOT, "docs/schemas");
/** @param {string} file */
const compile = (file) => new Ajv2020().compile(JSON.parse(readFileSync(join(FOLDER, file), "utf8")));

for (const file of readdirSync(FOLDER)) {
  test(`Ajv compiles ${file} without a warning`, (context) => {
    const warn = context.mock.method(console, "warn", () => {});
    assert.equal(compile(file)(null), false);
    assert.deepEqual(warn.mock.calls.map((call) => call.arguments), []);
  });
}

test("Ajv accepts real output, and refuses a wrong type", () => {
  const validate = compile("explain.json");
  const explanation = JSON.parse(novikov("explain", "levels/newcomb.toml", "--json"));
  validate(explanation);
  assert.equal(validate.errors, null);
  explanation.graph.nodes[0].id = -1;
  assert.ok(!validate(explanation));
});
