// What a key plus the world costs under Node.js in CPU time, for docs/games.md: `npm run bench`, after `npm run build`.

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
  const began = process.cpuUsage();
  job();
  const { user, system } = process.cpuUsage(began);
  return (user + system) / 1000;
}

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const runs = Array.from({ length: RUNS }, () => {
  const game = new Game(level);
  /** @param {number} from @param {number} [to] */
  const play = (from, to) => milliseconds(() => log.actions.slice(from, to).forEach(({ action }) => [game.act(action), game.world()]));
  const [first, , last] = [play(0, STRETCH), play(STRETCH, -STRETCH), play(-STRETCH)];
  game.free();
  return {
    [`the first ${STRETCH} keys, each`]: first / STRETCH,
    [`the last ${STRETCH} keys, each`]: last / STRETCH,
    "checking the log": milliseconds(() => check(level, log, { witness: false })),
  };
});
for (const name of Object.keys(runs[0])) {
  const figures = runs.map((run) => run[name]);
  console.log(`${name}: ${median(figures).toFixed(3)} ms`);
}
