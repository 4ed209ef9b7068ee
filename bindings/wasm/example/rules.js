// The rules of Ebb. They know nothing of the page, so the worker can import them too.

import { Formula } from "novikov/engine/init";

// @ start, * goal, ~ water, X hourglass, L lever, B drawbridge, = rotten plank
export const MAP = ["@.B.=.X", "~~~.~~~", "X..L.B*"];
export const LAST_TICK = 8;
const MOST_TURNS = 2;

const STEPS = { up: [0, -1], left: [-1, 0], wait: [0, 0], right: [1, 0], down: [0, 1] };
const CHOICES = /** @type {Choice[]} */ (Object.keys(STEPS));

/** @typedef {keyof typeof STEPS} Choice */
/** @typedef {{x: number, y: number, tick: number, turns: number}} Walker After an odd number of turns, she goes back in time. */
/** @typedef {{firm: string, tick: number}} Fact The tiles of this kind bear weight at this tick. */
/** @typedef {{on: string, tick: number} | "arrives"} Event Someone stands on a tile of this kind. */

/** @param {Walker} walker */
export const flow = ({ turns }) => (turns % 2 === 0 ? 1 : -1);

/** @param {Walker} walker @param {Choice} choice */
const tileAfter = ({ x, y }, choice) => MAP[y + STEPS[choice][1]]?.[x + STEPS[choice][0]] ?? "~";

/** @param {string} tile @param {number} tick */
const trodBefore = (tile, tick) => Formula.any(Array.from({ length: tick }, (_, then) => Formula.event({ on: tile, tick: then })));

/** @type {import("novikov/engine").Rules<Walker, Fact, Event, Choice>} */
export const rules = {
  starts: () => [{ x: 0, y: 0, tick: 0, turns: 0 }],

  // With no choice, an actor acts by itself.
  choices: (walker) => (tileAfter(walker, "wait") === "*" ? [] : CHOICES.filter((choice) => tileAfter(walker, choice) !== "~")),

  // It rises along her life, also while her ticks fall.
  moment: (walker) => [walker.turns, flow(walker) * walker.tick],

  act(walker, scene) {
    const choice = scene.choice();
    if (choice === null) {
      scene.cause("arrives");
      return [];
    }
    const [tile, tick] = [tileAfter(walker, choice), walker.tick + flow(walker)];
    // To return no actor ends the life. With a last tick and only so many turns, every life ends.
    if (tick < 0 || tick > LAST_TICK) return [];
    if ((tile === "B" || tile === "=") && !scene.read({ firm: tile, tick })) return [];
    if (tile === "L" || tile === "=") scene.cause({ on: tile, tick });
    const turns = walker.turns + Number(tile === "X" && choice !== "wait" && walker.turns < MOST_TURNS);
    return [{ x: walker.x + STEPS[choice][0], y: walker.y + STEPS[choice][1], tick, turns }];
  },

  // A fact is defined by the world's ticks, whichever way the one who caused the events was going.
  define: ({ firm, tick }) => (firm === "B" ? trodBefore("L", tick) : trodBefore("=", tick).not()),

  won: () => Formula.event("arrives"),

  describe(atom) {
    if (atom === "arrives") return "she reaches the star";
    if ("on" in atom) return `she is on the ${atom.on === "L" ? "lever" : "plank"} at tick ${atom.tick}`;
    return `${atom.firm === "B" ? "the bridges are down" : "the plank is whole"} at tick ${atom.tick}`;
  },
};
