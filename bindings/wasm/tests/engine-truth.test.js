// Holds `novikov/engine` against a brute force, on random worlds.

import assert from "node:assert/strict";
import { test } from "node:test";

import { GameOf, Natural, StudyOf, TimelineOf } from "novikov/engine";

import * as random from "./random-worlds.js";

const { bruteForce, dice, eventOf, factOf, formulaOf, holds, markOfRun, markOfTimeline, randomWorld, rulesOf, statement } = random;

/** `job` says what kind of case it had, and each of `kinds` must come up. */
function forWorlds(count, kinds, job) {
  const seen = new Set();
  for (let seed = 1; seed <= count; seed++) {
    const roll = dice(seed * 7919);
    const world = randomWorld(roll);
    try {
      seen.add(job(rulesOf(world), bruteForce(world), roll));
    } catch (cause) {
      throw new Error(`seed ${seed}: ${JSON.stringify(world)}`, { cause });
    }
  }
  assert.deepEqual([...seen].sort(), kinds);
}

test("the verdict, the count and the list", () => {
  forWorlds(100, ["lose", "paradox", "win"], (rules, runs) => {
    const [study, winning] = [new StudyOf(rules), runs.filter((run) => run.won).length];
    const { verdict, witness } = study.check();
    assert.equal(verdict, runs.length === 0 ? "paradox" : winning === runs.length ? "win" : "lose");
    assert.equal(witness?.won, { win: true, lose: false }[verdict]);
    assert.deepEqual(study.count(), { timelines: BigInt(runs.length), winning: BigInt(winning) });
    assert.deepEqual(Array.from(study.timelines(), markOfTimeline).sort(), runs.map(markOfRun).sort());
    assert.equal(study.minimalParadox() === null, runs.length > 0);
    assert.equal(study.objection(study.proof()), null);
    if (witness) assert.equal(markOfTimeline(TimelineOf.fromJSON(rules, JSON.stringify(witness))), markOfTimeline(witness));
    return verdict;
  });
});

test("the questions, under a condition", () => {
  forWorlds(100, ["none", "some"], (rules, all, roll) => {
    const [condition, ...claims] = [1, 2, 3, 4].map(() => statement(roll));
    const [study, queries] = [new StudyOf(rules).given(formulaOf(condition)), claims.map(formulaOf)];
    const runs = all.filter((run) => holds(condition, run));
    const rows = runs.map((run) => claims.map((claim) => holds(claim, run)));
    assert.equal(study.sometimes(queries[0]).holds, rows.some((row) => row[0]));
    assert.equal(study.always(queries[0]).holds, rows.length > 0 && rows.every((row) => row[0]));
    assert.deepEqual(study.marginals(queries), claims.map((_, place) => BigInt(rows.filter((row) => row[place]).length)));
    const kinds = [...new Set(rows.map(String))].sort();
    const tallies = kinds.map((kind) => [kind, BigInt(rows.filter((row) => String(row) === kind).length)]);
    assert.deepEqual(study.countBy(queries).map(({ values, timelines }) => [String(values), timelines]), tallies);
    assert.equal(study.countDistinct(queries), BigInt(kinds.length));
    assert.deepEqual(Array.from(study.distinct(queries), (timeline) => String(timeline.values(queries))).sort(), kinds);
    if (runs.length === 0) return "none";

    const [number, numbers] = [Natural.fromBits(queries), rows.map(([a, b, c]) => a + 2 * b + 4 * c)];
    const most = study.most(number);
    assert.deepEqual([most.value, ...most.timeline.values([number])], [Math.max(...numbers), BigInt(Math.max(...numbers))]);
    assert.equal(study.fewest(queries).value, Math.min(...rows.map(([a, b, c]) => a + b + c)));
    const listed = study.histogram(number).flatMap(({ value, timelines }) => Array(Number(timelines)).fill(value));
    assert.deepEqual(listed, numbers.toSorted());
    assert.ok(runs.map(markOfRun).includes(markOfTimeline(study.samples(roll(99)).next().value)));
    for (const { subject, holds: how } of study.consequences()) {
      const count = runs.filter((run) => run.events.has(subject[1])).length;
      assert.equal(how, count === 0 ? "never" : count === runs.length ? "always" : "sometimes");
    }

    const [coin] = runs[0].free;
    const weigh = (run) => run.free.reduce((weight, fact) => weight * (fact !== coin ? 1 / 2 : run.facts[fact] ? 1 / 3 : 2 / 3), 1);
    const weightOf = (some) => some.reduce((sum, run) => sum + weigh(run), 0);
    const [part, whole = 1] = (coin === undefined ? study : study.withChance(factOf(coin), "1/3")).chance(queries[0]).split("/");
    assert.ok(Math.abs(part / whole - weightOf(runs.filter((_, place) => rows[place][0])) / weightOf(runs)) < 1e-12);
    return "some";
  });
});

test("a walkthrough wins, is shortest, and is missing only where there is no way", () => {
  forWorlds(100, ["no way", "won"], (rules, runs, roll) => {
    const [game, forbidden] = [new GameOf(rules), roll(2) ? roll(4) : undefined];
    const wins = runs.filter((run) => run.won && !run.events.has(forbidden));
    const keys = game.walkthrough({ shortest: true, without: forbidden === undefined ? undefined : eventOf(forbidden) });
    assert.equal(keys?.length ?? Infinity, Math.min(...wins.map((run) => run.acts.filter(([, choice]) => choice).length)));
    if (!keys) return "no way";
    for (const { choice, assumed } of keys) game.act(choice, assumed);
    assert.ok(game.won && wins.map(markOfRun).includes(markOfTimeline(game.timeline())));
    return "won";
  });
});

test("in random play, a preview, an undo and a load change nothing, and an end with no debt is a timeline", () => {
  const view = (game) => [game.player, game.choices, game.over, game.won, game.debts(), game.acts(), game.keys()];
  forWorlds(100, ["in debt", "timeline"], (rules, runs, roll) => {
    const game = new GameOf(rules);
    while (!game.over) {
      const [before, choice] = [view(game), game.choices[roll(game.choices.length)]];
      const assumed = [{ fact: factOf(roll(4)), value: roll(2) === 1 }];
      const foreseen = game.preview(choice, assumed);
      assert.deepEqual(game.act(choice, assumed), foreseen);
      const after = game.clone();
      assert.ok(game.undo());
      assert.deepEqual(view(game), before);
      game.act(choice, assumed);
      assert.deepEqual(view(GameOf.fromJSON(rules, JSON.stringify(game))), view(after));
    }
    assert.equal(game.timeline() === null, game.debts().length > 0);
    if (game.debts().length > 0) return "in debt";
    assert.ok(runs.map(markOfRun).includes(markOfTimeline(game.timeline())));
    return "timeline";
  });
});
