// What a key plus the world costs under Node.js, for docs/games.md: `npm run bench`, after `npm run build`.

import { readFileSync } from "node:fs";

import { Game, check } from "../js/init.js";

const [RUNS, STRETCH] = [11, 1000];

/** @param {string} name */
const read = (name) => readFileSync(new URL(`../../../tests/data/play/${name}`, import.meta.url), "utf8");
const level = read("depot.toml");
/** @type {import("../js/init.js").Recording} */
const log = JSON.parse(read("depot.json"));

/** @param {() => unknown} job */
function milliseconds(job) {
  const began = performance.now();
  job();
  return performance.now() - began;
}

/** @param {number[]} values */
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
/** @param {number[]} values @param {number} share */
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

const runs = Array.from({ length: RUNS }, () => {
  const game = new Game(level);
  const keys = log.actions.map(({ action }) => milliseconds(() => [game.act(action), game.world()]));
  game.free();
  return {
    [`the first ${STRETCH} keys, each`]: mean(keys.slice(0, STRETCH)),
    [`the last ${STRETCH} keys, each`]: mean(keys.slice(-STRETCH)),
    "the 99th percentile of all keys": quantile(keys, 0.99),
    "checking the log": milliseconds(() => check(level, log, { witness: false })),
  };
});
for (const name of Object.keys(runs[0])) {
  const figures = runs.map((run) => run[name]);
  console.log(`${name}: ${quantile(figures, 0.5).toFixed(3)} ms`);
}
