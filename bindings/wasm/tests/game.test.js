// A game in progress.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Game, NovikovError, check } from "novikov";

const DOOR = "rewinds = 1\nmap = '^:0 $R:9 . [:0 @'";
const OPEN = [{ fact: { fact: "signal", signal: 0, tick: 3 }, value: true }];

function owing() {
  const game = new Game(DOOR);
  for (const action of ["fd", "sleep", "fd", "fd"]) game.act(action, OPEN);
  return game;
}

const claims = (debts) => new Set(debts.map(({ fact, value }) => ({ fact, value })));

test("the known games", () => {
  const lines = readFileSync(new URL("../../../tests/data/play.jsonl", import.meta.url), "utf8");
  for (const { name, level, bits, steps } of lines.trim().split("\n").map((line) => JSON.parse(line))) {
    const game = new Game(level, { bits: Object.fromEntries(bits.map((bit) => [bit, 1])) });
    for (const { send, want } of steps) {
      assert.ok(send.undo ? game.undo() : game.act(send.act, send.assume), name);
      const [state, { status, debts, ...others }] = [game.state(), want];
      assert.ok(status.includes(state.status), name);
      assert.deepEqual(claims(state.debts), claims(debts), name);
      assert.deepEqual({ ...state, ...others }, state, name);
    }
    game.free();
  }
});

test("a debt is made and paid", () => {
  const game = owing();
  assert.deepEqual([game.state().status, game.ticks], ["owing", [0, 4]]);
  assert.deepEqual([game.worldAt(3.5).doors[0].open, game.world().doors[0].open], [true, false]);
  for (const action of ["rewind", "lt", "lt"]) game.act(action);
  assert.deepEqual([game.preview("fd").paid, game.state().status], [[OPEN[0].fact], "owing"]);
  assert.equal(game.act("fd").status, "consistent");
  assert.deepEqual(game.positionsAt(2.5).map((glide) => glide.x), [2.5, 0.5]);
  game.act("sleep");
  assert.deepEqual([game.state().won, check(DOOR, game.recording()).verdict], [true, "win"]);
});

test("a game is saved, cloned and followed", () => {
  const game = owing();
  const loaded = [Game.fromJSON(game.toJSON()), Game.fromJSON(JSON.stringify(game))];
  for (const other of [...loaded, game.clone(), Game.fromRecording(DOOR, game.recording())]) {
    assert.deepEqual(other.state(), game.state());
    assert.ok(other.undo() && other.state().tick < game.state().tick);
  }
});

test("a saved game goes on in a level with other words", () => {
  const saved = JSON.parse(JSON.stringify(new Game(`${DOOR}\n[meta]\nscale = 1.0`)));
  assert.equal(Game.fromJSON(saved).inLevel(`title = 'New'\n${DOOR}`).toJSON().level.title, "New");
  assert.throws(() => Game.fromJSON(saved).inLevel(`bumps = true\n${DOOR}`), /another level/);
});

test("JSON is read as game engines write it", () => {
  const text = JSON.stringify(owing()).replaceAll(/:(\d+)/g, (found) => (found === ":0" || found === ":9" ? found : `${found}.0`));
  assert.deepEqual(Game.fromJSON(text.replaceAll('"fd"', '"FD"')).state(), owing().state());
  assert.equal(new Game({ map: "$R:9 @", rewinds: null }).act("Fd").outcome.cell.x, 1);
});

test("so are levels and recordings", () => {
  const level = { map: "$R:2 . @", rewinds: null, gate: null, compass: null };
  const log = '{"tick_length": 1.0, "actions": [{"time": 0.0, "action": "FD"}, {"time": 1.0, "action": "Fd"}]}';
  for (const program of [log, JSON.parse(log)]) assert.equal(check(level, program).verdict, "win");
  assert.equal(check('{"map": "$R:2 . @", "deadline": 2.0}', log).verdict, "win");
  assert.throws(() => check('{"map": "$R:2 . @", "deadline": 2.5}', log), { kind: "input" });
});

test("bits are given or drawn", () => {
  const ones = (options) => new Game("$R:9,|:0:--:++,|:1:--:++", options).toJSON().ones.join();
  assert.deepEqual([ones(), ones({ bits: { 1: 1 } })], ["", "1"]);
  const drawn = Array.from({ length: 20 }, (_, seed) => ones({ seed, bits: { 0: 1 } }));
  assert.deepEqual(new Set(drawn), new Set(["0", "0,1"]));
  for (const options of [{ bits: { 0: 2 } }, { bits: { a: 1 } }, { seed: -1 }]) assert.throws(() => ones(options), RangeError);
  assert.throws(() => ones({ sead: 1 }), TypeError);
});

test("bad input changes nothing", () => {
  const game = new Game(DOOR);
  for (const key of [["jump"], ["north"], ["fd", [{ fact: "door" }]]]) assert.throws(() => game.act(...key), NovikovError);
  for (const key of [[1], ["fd", OPEN[0]]]) assert.throws(() => game.act(...key), TypeError);
  assert.equal(game.undo(), false);
  assert.throws(() => new Game("$R:1,$R:1"), /2 starts/);
  game.free();
  assert.throws(() => game.state(), /freed/);
});
