// What `novikov/engine` does with a user's values, exceptions and mistakes, and at its limits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

import * as engine from "novikov/engine";

import { rules as ebb } from "../example/rules.js";

const { FREE, Formula, GameOf, Natural, NovikovError, StudyOf, TimelineOf } = engine;

/** An inventor may send back the note that she gets. */
const NOTE = {
  starts: () => ["inventor"],
  choices: () => ["copy", "burn"],
  moment: () => 0,
  act(_, scene) {
    if (scene.read("arrives") && scene.choice() === "copy") scene.cause("sent");
    return [];
  },
  define: () => Formula.event("sent"),
  won: () => Formula.fact("arrives"),
  never: () => Formula.constant(false),
  describe: (atom, kind) => `the ${kind} ${atom} is so`,
};
const TRUST = [{ fact: "arrives", value: true }];

const still = (more) => ({ starts: () => [], act: () => [], define: () => FREE, won: () => Formula.constant(true), ...more });
const isError = (kind, limit) => (error) => error instanceof NovikovError && error.kind === kind && error.limit === limit;

test("the names that it exports", () => {
  assert.equal(Object.keys(engine).join(" "), "FREE Formula GameOf Natural NovikovError StudyOf TimelineOf init");
});

test("values are compared by structure", () => {
  const actors = (...starts) => new StudyOf(still({ starts: () => starts })).check().witness.acts().map((act) => act.actor);
  const bare = Object.assign(Object.create(null), { x: 0, y: [1, null] });
  const same = [{ x: 0, y: [1, null] }, { y: [1, null], x: -0, z: undefined }, bare, runInNewContext("({ x: 0, y: [1, null] })")];
  assert.deepEqual(actors(...same), [{ x: 0, y: [1, null] }]);
  const different = [1, "1", [1], { 0: 1 }, true, "true", "", [], {}, [[]], "a\nb", "\ud800", "\ud801", 0.1, 1e21, 2 ** 53];
  assert.deepEqual(actors(...different), different);
});

test("a choice comes back as it was given", () => {
  const choices = ["go left", "", "1", 1, 0, false, "false", "null", "a\n", "é", '"a"', "a", [1], { to: null }];
  const game = new GameOf({ ...NOTE, choices: () => choices, act: (_, scene) => (scene.cause([scene.choice()]), []) });
  assert.deepEqual(game.choices, choices);
  for (const choice of choices) {
    const [act] = game.preview(choice).acts;
    assert.deepEqual([act.choice, act.events], [choice, [[choice]]]);
  }
});

test("what can't be compared is refused, with its place", () => {
  const loop = {};
  loop.self = loop;
  const misfits = [
    [null, "fact is null"], [undefined, "fact is undefined"], [[1, NaN], "fact[1] is NaN"], [{ at: [1n] }, "fact.at[0] is a bigint"],
    [{ seen: new Set() }, "fact.seen is an instance of Set"], [new (class Door {})(), "fact is an instance of Door"],
    [[() => 1], "fact[0] is a function"], [Array(1), "fact[0] is undefined"], [{ [Symbol()]: 1 }, "a symbol for a key"],
    [loop, "self is part of itself"], [Formula.constant(true), "an instance of Formula"],
  ];
  for (const [fact, words] of misfits) {
    const isClear = (error) => error instanceof TypeError && error.message.includes(words);
    assert.throws(() => Formula.fact(fact), isClear);
    assert.throws(() => new StudyOf({ ...NOTE, act: (_, scene) => (scene.read(fact), []) }), isClear);
  }
});

test("a method may change its argument", () => {
  const act = (actor) => (++actor.age < 3 ? [actor] : []);
  assert.equal(new StudyOf(still({ starts: () => [{ age: 0 }], act })).check().witness.acts().length, 3);
});

test("whichever call of a method throws, that comes back as itself, and nothing is spoiled", () => {
  let fuse;
  const methods = new Set();
  const thrown = [new Error("mine"), "a string", undefined, new WebAssembly.RuntimeError("mine too")];
  const fused = (name) => (...given) => {
    if (fuse-- !== 0) return NOTE[name](...given);
    methods.add(name);
    throw thrown[0];
  };
  const rules = Object.fromEntries(Object.keys(NOTE).map((name) => [name, fused(name)]));
  /** Fails `job` at each call of a method in turn, and then lets it through. */
  function survive(job) {
    for (let calls = 0; ; calls++) {
      fuse = calls;
      try {
        const answer = job();
        assert.ok(fuse >= 0, "an exception was swallowed");
        return answer;
      } catch (error) {
        if (error !== thrown[0]) throw error;
        thrown.push(thrown.shift());
      }
    }
  }
  const study = survive(() => new StudyOf(rules));
  assert.equal(survive(() => [...study.timelines()]).length, 3);
  assert.equal(survive(() => study.given(Formula.fact("unread")).count()).timelines, 1n);
  const { timeline } = survive(() => study.sometimes(NOTE.won()));
  assert.match(survive(() => timeline.toDot()), /the event sent is so/);
  const game = survive(() => new GameOf(rules));
  assert.deepEqual(survive(() => game.values([Formula.fact("unread")])), [false]);
  assert.deepEqual(survive(() => game.walkthrough()), [{ choice: "copy", assumed: TRUST }]);
  assert.equal(survive(() => game.act("burn", TRUST)).new_debts.length, 1);
  assert.match(survive(() => game.debts())[0].text, /the fact arrives is so/);
  assert.equal(game.keys().length, 1);
  assert.equal(methods.size, Object.keys(NOTE).length);
});

test("an act that catches the exception of a definition doesn't hide it", () => {
  const error = new Error("mine");
  const act = (_, scene) => {
    assert.throws(() => scene.read("unknown"));
    return [];
  };
  const game = new GameOf({ ...NOTE, act, define: (fact) => (fact === "arrives" ? FREE : assert.fail(error)) });
  assert.throws(() => game.act("copy"), (thrown) => thrown === error);
  assert.equal(game.over, false);
});

test("rules that overflow the stack lose no other study, and one list's failure ends no other", () => {
  const study = new StudyOf(NOTE);
  const list = study.timelines();
  const forever = () => [forever()];
  assert.throws(() => new StudyOf({ ...NOTE, act: forever }), RangeError);
  assert.equal([...list].length, 3);
});

test("mistakes in the rules are named", () => {
  let kept, calls = 0;
  const other = new GameOf(NOTE);
  const mistakes = [
    [{ won: undefined }, /have no won/], [{ act() {} }, /act\("inventor"\) must return an array of actors, not undefined/],
    [{ act: async () => [] }, /not an instance of Promise/], [{ define: () => true }, /define\("arrives"\) must return a Formula/],
    [{ won: () => FREE }, /won\(\) must return a Formula/], [{ choices: () => "ab" }, /must return an array, not a string/],
    [{ moment: () => ({}) }, /a moment must be/], [{ won: () => Natural.count([]) + 1 }, /use its methods/],
    [{ won: () => Formula.any(NOTE.won()) }, /a list of formulas/], [{ starts: () => other.choices }, /can't use a study, a game/],
    [{ act: (_, scene) => ((kept ??= scene).read("arrives"), []) }, /only by its own act/],
    [{ define: (fact) => Formula.fact(fact) }, isError("cyclic_definition")],
    [{ act: (_, scene) => (scene.cause(calls++), []) }, isError("impure_act")],
    [{ act: (actor) => [actor], moment: undefined }, isError("stopped", "endless")],
  ];
  for (const [mistake, expected] of mistakes) assert.throws(() => new StudyOf({ ...NOTE, ...mistake }), expected);
  assert.throws(() => other.act("eat"), /eat is no choice of "inventor"/);
  assert.throws(() => other.act("copy", { timeoutMs: 1 }), /an array of claims/);
  assert.throws(() => GameOf.fromJSON(ebb, { format: 1, keys: [{ choice: "up" }] }), /key 1 of the saved game/);
  assert.throws(() => TimelineOf.fromJSON(ebb, new StudyOf(NOTE).check().witness), isError("not_a_timeline"));
  assert.match(new StudyOf(NOTE).warnings(Formula.event("snet"))[0].text, /snet/);
});

test("every call that solves has limits", () => {
  const [study, game, claim, limits] = [new StudyOf(NOTE), new GameOf(NOTE), Formula.fact("new"), { timeoutMs: 0 }];
  const { witness } = study.check();
  const calls = [
    () => new StudyOf(NOTE, limits), () => study.check(limits), () => study.count(limits), () => study.always(claim, limits),
    () => study.histogram([claim], limits), () => study.minimalParadox(limits), () => [...study.timelines(limits)],
    () => witness.holds(claim, limits), () => new GameOf(NOTE, limits), () => game.act("copy", [], limits),
    () => game.values([claim], limits), () => game.walkthrough(limits), () => GameOf.fromJSON(NOTE, game.toJSON(), limits),
  ];
  for (const call of calls) assert.throws(call, isError("stopped", "timeout"), String(call));
  assert.throws(() => game.walkthrough({ timeout: 1 }), /unknown option/);
});

test("a life that never ends reaches a limit, and the budget counts the values", () => {
  const endless = (luggage) => still({ starts: () => [[0]], act: ([age]) => [[age + 1, luggage]] });
  for (const Class of [StudyOf, GameOf]) {
    assert.throws(() => new Class(endless(""), { timeoutMs: 20 }), isError("stopped", "timeout"));
    let acts = 0;
    const heavy = endless("x".repeat(2 ** 16));
    assert.throws(() => new Class({ ...heavy, act: (actor) => (acts++, heavy.act(actor)) }, { memoryMib: 2 }), isError("stopped", "budget"));
    assert.ok(acts < 200, `${acts} acts`);
  }
});

test("a formula may be deep, and may share its parts", () => {
  let [deep, shared] = [Formula.fact(0), Formula.fact(0)];
  for (let step = 0; step < 50_000; step++) deep = deep.not();
  for (let step = 0; step < 200; step++) shared = shared.or(shared.and(Formula.fact(1)));
  assert.deepEqual(new StudyOf(still({ won: () => deep.iff(shared) })).count(), { timelines: 4n, winning: 4n });
});

test("a time loop factors a number", () => {
  const [p, q] = ["p", "q"].map((name) => Natural.fromBits(Array.from({ length: 8 }, (_, place) => Formula.fact([name, place]))));
  const { witness } = new StudyOf(still({ never: () => p.times(q).equals(60491).not().or(p.moreThan(q)) })).check();
  assert.deepEqual(witness.values([p, q, p.atMost(241), p.times(2n ** 70n), p.bit(1)]), [241n, 251n, true, 241n << 70n, false]);
});

test("loops, paradoxes and proofs are told", () => {
  const study = new StudyOf(NOTE);
  const { nodes, loops } = study.sometimes(NOTE.won()).timeline.causalGraph();
  assert.deepEqual(loops.map(({ cycle }) => cycle.map((id) => nodes[id].subject)), [["arrives", "inventor", "sent"]]);
  const paradox = new StudyOf({ ...NOTE, choices: undefined, act: (_, scene) => (scene.read("arrives") || scene.cause("sent"), []) });
  assert.deepEqual(paradox.explainParadox().facts, ["arrives"]);
  assert.match(paradox.explainParadox().text, /the fact arrives is so/);
  assert.match(study.objection(paradox.proof()), /its formula is not/);
  assert.match(paradox.objection(study.proof()), /its witness is no timeline/);
  assert.equal(study.earliest(Formula.any([Formula.constant(false), NOTE.won()])).value, 1);
});

test("the example's level needs its plank and its lever", () => {
  const game = new GameOf(ebb);
  const ever = (on) => Formula.any(Array.from({ length: 9 }, (_, tick) => Formula.event({ on, tick })));
  assert.equal(game.walkthrough({ shortest: true }).length, 22);
  const warnings = [];
  game.walkthrough({ without: "plnak", onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), /no play that was tried causes "plnak"/);
  for (const tile of "=L") assert.equal(game.walkthrough({ without: ever(tile) }), null);
});
