import assert from "node:assert/strict";
import { test } from "node:test";

import { check } from "novikov";
import { assertEngine, cases, tryEngine } from "novikov/testing";

/** @type {(level: string, program: string) => import("novikov").Verdict} */
const verdict = (level, program) => check(level, program).verdict;

test("cases come with their answers, by the seed and the choices", () => {
  const drawn = cases({ count: 12, seed: 5 });
  for (const { level, program, ...right } of drawn) {
    assert.deepEqual([right.verdict, right.timelines], [verdict(level, program), right.runs.length]);
  }
  assert.deepEqual(cases({ count: 5, seed: 5n }), drawn.slice(0, 5));
  assert.ok(cases({ count: 5, only: ["paradox"], width: [2, 5] }).every((each) => each.verdict === "paradox"));
  assert.throws(() => cases({ only: "paradx" }), /did you mean `paradox`/);
  assert.throws(() => cases({ count: -1 }), RangeError);
});

test("a right engine passes, and is told what was never tried", async () => {
  const { coverage } = await assertEngine(async (...given) => verdict(...given), { count: 30, without: "boxes" });
  assert.equal(coverage.cases, 30);
  assert.ok(coverage.never.includes("grab"));
});

test("a wrong engine gets a small case and its explanation", async () => {
  const unaware = assertEngine((...given) => (verdict(...given) === "win" ? "win" : "lose"));
  await assert.rejects(unaware, /The verdict is paradox, but the engine says lose.*Suppose/s);
});

test("to throw is to fail that case", async () => {
  const { failure, text } = await tryEngine((level, program) => {
    if (program.includes("rewind")) throw new Error("no way back");
    return verdict(level, program);
  });
  assert.equal(failure?.case.program, "rewind;\n");
  assert.match(text, /no way back/);
});
