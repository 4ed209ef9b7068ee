// The cases that the crate itself is held to.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Study, check, timelines } from "novikov";

for (const suite of ["maze", "rewind", "moves"]) {
  test(`the ${suite} cases`, () => {
    const lines = readFileSync(new URL(`../../../tests/data/${suite}.jsonl`, import.meta.url), "utf8");
    for (const line of lines.trim().split("\n")) {
      const { name, level, program, ...expected } = JSON.parse(line);
      assert.equal(check(level, program).verdict, expected.verdict, name);
      const all = [...timelines(level, program)];
      assert.deepEqual([all.length, all.filter(({ won }) => won).length], [expected.timelines, expected.winning], name);
      const study = new Study(level, program);
      assert.deepEqual(study.count(), { timelines: BigInt(all.length), winning: BigInt(expected.winning) }, name);
      study.free();
    }
  });
}
