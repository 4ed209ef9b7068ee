// The package as a front-end uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import * as novikov from "novikov";

const { NovikovError, Playback, Study, check, explain, readLevel, readProgram, solve, timelines, view } = novikov;

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const NEWCOMB = read("levels/newcomb.toml");
const LOOP = "$R:9,[:0,>:-5,+:0,@";
const PARADOX = "$R:9,]:0,>:-5,+:0,@";
const WALK = "repeat(4) { fd; }";
const ENDLESS = ["$R:1000000000", "forever { lt; }"];

/** A corridor of safe doors that look open or closed: 2^count timelines. */
function bits(count) {
  const doors = Array.from({ length: count }, (_, bit) => `|:${bit}:--:-+`);
  return [`$R:${2 * count},${doors}`, `repeat(${count}) { look; fd; }`];
}

function take(count, iterator) {
  return Array.from({ length: count }, () => iterator.next().value);
}

test("the names that the package exports", () => {
  const names = (object) => Object.getOwnPropertyNames(object).sort().join(" ");
  assert.equal(
    names(novikov),
    "Game NovikovError Playback Study chart check explain init mend objection obstacle rangeOf readLevel readProgram shortcuts solve timelines view",
  );
  assert.equal(
    names(Object.getPrototypeOf(Study.prototype)),
    "always chance check consequences constructor count countBy countDistinct distinct earliest fewest free given " +
      "marginals most proof samples sometimes timelines warnings weightedSamples withChance",
  );
  assert.equal(
    names(novikov.Game.prototype),
    "act clone constructor free inLevel positionsAt preview recording state ticks toJSON undo walkthrough world worldAt",
  );
  assert.equal(
    names(Playback.prototype),
    "causalGraph constructor flatGraph free holds positionsAt replay summary ticks toSvg why worldAt",
  );
});

test("levels and programs come as text, as objects and as bytes", () => {
  const { level, toml, tiles } = readLevel(Buffer.from(`\ufeff${NEWCOMB}`, "utf16le"));
  assert.deepEqual(tiles[2][2], { kind: "opening_door", signal: 0 });
  assert.deepEqual([check(level).verdict, check(toml).verdict], ["win", "win"]);
  assert.equal(check({ map: "$R:1 @" }, "").verdict, "lose");
  const theft = JSON.parse(read("levels/recordings/double-take-theft.json"));
  assert.equal(check(read("levels/double-take.toml"), theft).discrepancy.action.tick, 5);
  assert.match(readProgram("ifOpen{fd}").warnings[0].text, /before any `look`/);
  assert.equal(readProgram("fd;lt").formatted, "fd;\nlt;\n");
});

test("counts are exact, and lists lazy", () => {
  assert.equal(new Study(...bits(1000)).count().timelines, 2n ** 1000n);
  const listing = timelines(...bits(100));
  assert.equal(new Set(take(5, listing).map(({ facts }) => JSON.stringify(facts))).size, 5);
  for (const timeline of listing) if (timeline.won) break;
  assert.equal(listing.next().done, true);
});

test("every kind of list can be freed, and then doesn't pass for complete", () => {
  const study = new Study(...bits(3));
  const starts = [
    () => timelines(...bits(3)),
    () => study.timelines(),
    () => study.distinct(["bit(0) = 1"]),
    () => study.samples(1),
    () => study.weightedSamples(1),
  ];
  // The second is what `using` calls.
  for (const method of ["free", Symbol.dispose]) {
    for (const list of starts.map((start) => start())) {
      assert.equal(list.next().done, false);
      list[method]();
      list[method]();
      assert.throws(() => list.next(), /freed/);
    }
    const finished = study.timelines();
    assert.equal([...finished].length, 8);
    finished[method]();
    assert.equal(finished.next().done, true);
  }
});

test("queries", () => {
  const study = new Study(LOOP, WALK);
  assert.equal(study.always("win -> signal(0, 1)").holds, true);
  assert.deepEqual(study.always("win").timeline.missed_targets, [{ x: 4, y: 0 }]);
  assert.equal(study.sometimes("crash").holds, true);
  assert.equal(study.given("win").check().verdict, "win");
  assert.deepEqual([[...study.distinct(["win"])].length, [...study.given("crash").timelines()].length], [2, 1]);
  assert.deepEqual(study.consequences()[0], { subject: { kind: "signal_on", signal: 0 }, holds: "sometimes" });
  assert.match(study.warnings("signal(9, 1)")[0].message, /signal 9/);
  assert.deepEqual(take(20, study.samples(7)), take(20, study.samples(7n)));
});

test("a playback answers a frame loop, and says why", () => {
  const playback = new Playback(structuredClone(check(NEWCOMB).witness));
  assert.deepEqual(playback.ticks, [-6, 6]);
  assert.equal(playback.worldAt(-5.5).doors[0].open, false);
  assert.equal(playback.worldAt(2).doors[0].open, true);
  assert.equal(playback.positionsAt(5.5)[0].y, 1.5);
  assert.equal(playback.why({ door: { x: 2, y: 2 } }, 2).circular, true);
  assert.deepEqual(playback.causalGraph(), explain(NEWCOMB).graph);
  assert.equal(playback.toSvg(), read("docs/newcomb.svg"));
  playback.replay(NEWCOMB);
  assert.throws(() => playback.replay(LOOP, WALK), { kind: "not_a_timeline" });
  assert.throws(() => new Playback({ ...check(LOOP, WALK).witness, won: true }), { kind: "input" });
});

test("bytes that are not UTF-8 open with a warning, and are not written back", () => {
  const level = readLevel(Buffer.from("title = 'café'\nmap = '$R:1 @'", "latin1"));
  const program = readProgram(Buffer.from("// café\nfd;", "latin1"));
  for (const { warnings } of [level, program]) assert.match(warnings[0].text, /save the file as UTF-8/);
  assert.equal(check(level.level, program.program).verdict, "win");
  assert.equal(program.formatted, null);
  assert.throws(() => level.toml, { kind: "input" });
});

test("a level's likely mistakes and its solution's errors are placed in its text", () => {
  assert.equal(readLevel("$R:9,[:7,@").warnings[0].column, 6);
  assert.throws(() => check("map = '$R:1 @'\nsolution = 'fdd;'"), /2 \| solution/);
});

test("a span becomes a range of the string", () => {
  const source = "\ufeff// é→😀\nfd;";
  const { span } = check("$R:1,@", source).witness.robots[0].steps[0];
  assert.equal(source.slice(...novikov.rangeOf(source, span)), "fd");
});

test("the witness can be left out, and freeing twice does no harm", () => {
  const study = new Study(LOOP, WALK);
  assert.deepEqual(study.check({ witness: false }), { ...check(LOOP, WALK), witness: null });
  assert.equal(check(LOOP, WALK, { witness: false }).witness, null);
  study.free();
  study[Symbol.dispose]();
  assert.throws(() => study.count(), /has been freed/);
});

test("stored timelines open", () => {
  for (const line of read("tests/data/format-1/timelines.jsonl").trim().split("\n")) {
    const { level, program, ...rest } = JSON.parse(line);
    new Playback({ ...rest, level, program }).replay(level, program);
  }
});

test("mend", () => {
  const { program, edits } = novikov.mend("$R:3,\n#,@", "fd;\nlt; // down\nfd;");
  assert.deepEqual([program, edits], ["fd;\nrt; // down\nfd;", [{ line: 2, removed: "lt", inserted: "rt" }]]);
  assert.equal(novikov.mend("$R:3,\n#,@", "fd;", { edits: 1 }).program, null);
  assert.throws(() => novikov.mend(LOOP, "", { edits: -1 }), RangeError);
});

test("explain, view and solve", () => {
  assert.match(explain(PARADOX, WALK).text, /Suppose door 0 is open at tick 1/);
  assert.equal(view(PARADOX, WALK).explanation, explain(PARADOX, WALK).text);
  const { program, minimal } = solve(NEWCOMB);
  assert.deepEqual([minimal, check(NEWCOMB, program).verdict], [true, "win"]);
  assert.deepEqual(solve("$R:2,,@", { hint: "lt;" }), { outcome: "impossible" });
});

test("the audit starts from the stored solution, and a hint says how far to undo", () => {
  const level = { deadline: 9, map: "$R:5 @ .", solution: "sleep; fd;" };
  const { own, cheaper, unused_floor } = novikov.shortcuts(level);
  assert.deepEqual([own.cost, own.spare_ticks, cheaper.cost, unused_floor], [2, 7, 1, [{ x: 2, y: 0 }]]);
  const game = new novikov.Game({ map: "$R:2 . @" });
  game.act("sleep");
  const { outlook, undo } = game.walkthrough({ debts: true });
  assert.deepEqual([outlook, undo], ["too_late", 1]);
});

test("shortcuts, and keys for a game", () => {
  const [level, heard] = ["$R:20,+:0,[:0,+:1,[:1,@\n#,#,#,.,.,.", []];
  const [first, second] = novikov.shortcuts(level).needs;
  assert.deepEqual([first.needed, second.needed], [true, false]);
  const outcome = solve(level, { without: [second.mechanism], onBetter: (better) => heard.push(better.cost) });
  assert.deepEqual([outcome.cost, outcome.lower_bound, heard.at(-1)], [10, 10, 10]);
  assert.equal(novikov.obstacle(level), null);
  assert.match(novikov.obstacle(level, { without: [first.mechanism] }), /door 0/);
  assert.throws(() => solve(level, { hasty: true, onBetter: () => assert.fail("mine") }), /mine/);
  const game = new novikov.Game(level);
  for (const { act, assume } of game.walkthrough().keys) game.act(act, assume);
  assert.ok(game.state().won);
});

test("a time-out or the budget stops each kind of call, and the module goes on working", () => {
  const limits = { timeoutMs: 100 };
  const stopped = { name: "NovikovError", kind: "stopped", limit: "timeout" };
  for (const call of [check, explain, view, timelines]) assert.throws(() => call(...ENDLESS, limits), stopped);
  assert.throws(() => new Study(...ENDLESS, limits), stopped);
  assert.throws(() => solve(read("tests/data/wrong-bit.toml"), { timeoutMs: 1500 }), stopped);
  assert.throws(() => check(...bits(60), { memoryMib: 0.001 }), { limit: "budget" });
  const deep = ["$R:100000000", "def(f) { look; fun(f); lt; } fun(f);"];
  assert.throws(() => check(...deep, { memoryMib: 1 }), { advice: /^the robot takes .* lower its energy/ });
  const listing = timelines(...bits(60), { timeoutMs: 500 });
  assert.throws(() => [...listing], stopped);
  assert.throws(() => listing.next(), stopped);
  assert.equal(check(NEWCOMB).verdict, "win");
});

test("a time-out stops a SAT call", () => {
  // 13 pigeons in 12 holes, as a query.
  const [pigeons, holes] = [13, 12].map((length) => Array.from({ length }, (_, index) => index));
  const sits = (pigeon, hole) => `bit(${pigeon * holes.length + hole}) = 1`;
  const housed = pigeons.map((pigeon) => `(${holes.map((hole) => sits(pigeon, hole)).join(" | ")})`);
  const apart = holes.flatMap((hole) =>
    pigeons.flatMap((a) => pigeons.slice(0, a).map((b) => `!(${sits(a, hole)} & ${sits(b, hole)})`)),
  );
  const study = new Study(...bits(13 * 12));
  assert.throws(() => study.sometimes([...housed, ...apart].join(" & "), { timeoutMs: 500 }), { limit: "timeout" });
});

test("the flat graph has nothing nested", () => {
  const playback = new Playback(check(NEWCOMB).witness);
  const [nested, flat] = [playback.causalGraph(), playback.flatGraph()];
  assert.deepEqual([flat.edges, flat.nodes[0].cell_x], [nested.edges, nested.nodes[0].cell.x]);
  assert.ok(flat.nodes.flatMap(Object.values).every((value) => typeof value !== "object"));
});

test("the largest inputs get an answer or a refusal, never a trap", () => {
  const nested = (depth) => `look;${"ifOpen{".repeat(depth)}fd;${"}".repeat(depth)}`;
  assert.equal(view("$R:2,@", nested(256)).verdict, "win");
  assert.throws(() => check("$R:2,@", nested(200_000)), { kind: "input" });
  assert.equal(new Study("$R:1,@", "fd;").always(`${"!(".repeat(120)}win${")".repeat(120)}`).holds, true);
  assert.equal(check("$R:200000", "def(f) { lt; fun(f); rt; } fun(f);").verdict, "win");
  assert.equal(view("$R:1000000000,*:-1000000000", "fd;").verdict, "win");
});

test("errors name the place, and bad arguments are refused", () => {
  assert.throws(
    () => check(LOOP, "look;\nifOpne { fd; }"),
    (error) => {
      assert.ok(error instanceof NovikovError && error instanceof Error);
      assert.match(error.message, /2 \| ifOpne \{ fd; \}\n {2}\| \^{6}/);
      assert.deepEqual([error.diagnostic.span.line, error.diagnostic.help], [2, "did you mean `ifOpen`?"]);
      return true;
    },
  );
  assert.throws(() => check(LOOP), { kind: "input", message: /no program was given/ });
  assert.throws(() => check({ mapp: "" }, WALK), { kind: "input", message: /mapp/ });
  assert.throws(() => check(LOOP, WALK, { timeout: 5 }), /unknown option `timeout`/);
  assert.throws(() => check(NEWCOMB, { timeoutMs: 5 }), /the limits come after the program/);
  assert.throws(() => solve(LOOP, { timeout: 5 }), /unknown option `timeout`/);
  assert.throws(() => check(LOOP, WALK, { timeoutMs: NaN }), RangeError);
  assert.throws(() => new Study(LOOP, WALK).samples(-1), RangeError);
  for (const call of [() => check(5), () => check(Buffer.from(LOOP)), () => new Playback(null), () => readLevel(5)]) {
    assert.throws(call, TypeError);
  }
});

test("chances, tables, best timelines and evidence", () => {
  const coins = ["$R:3,|:0:--:++,|:1:--:++,@", "fd; fd; fd;"];
  const [study, zeros] = [new Study(...coins), ["each b in 0..1: bit(b) = 0"]];
  assert.deepEqual([study.chance("win"), study.withChance(0, "0.1").chance("win")], ["1/4", "9/20"]);
  assert.equal(study.given("false").chance("win"), null);
  assert.ok(take(9, study.withChance(0, "0").withChance(1, "0").weightedSamples(1)).every(({ won }) => won));
  assert.throws(() => study.withChance(0, "2"), { kind: "input" });
  assert.throws(() => study.withChance(0.5, "1"), RangeError);

  assert.deepEqual([study.marginals(zeros), study.countDistinct(["win", "crash"])], [[2n, 1n], 2n]);
  assert.deepEqual(study.countBy(["win"]), [
    { values: [false], timelines: 2n },
    { values: [true], timelines: 1n },
  ]);
  assert.deepEqual([study.most(zeros).value, study.fewest(zeros).value], [2, 0]);
  const first = study.earliest("exists t in 0..9: some robot: eventually (crashes & tick = t)");
  assert.deepEqual([first.value, new Playback(first.timeline).holds("bit(0) = 1")], [1, true]);

  const proof = study.proof({ claim: "win <-> !crash" });
  assert.deepEqual([proof.verdict, study.proof().verdict, novikov.objection(proof, ...coins)], ["win", "lose", null]);
  assert.equal(novikov.objection(proof, coins[0], "fd;"), "it is about another program");
});
