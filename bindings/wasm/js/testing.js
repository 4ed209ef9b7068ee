// Cases that find time-travel bugs in an engine of your own. It has a module of its own, which no page has to download.

import * as wasm from "../generated/testing/novikov_wasm_testing.js";
import { seedOf } from "./arguments.js";
import { instanceOf } from "./instance.js";

const { acquire, alive, call, data, release } = instanceOf({
  glue: { load: wasm.default, initSync: wasm.initSync, restart: wasm.__wbg_reset_state },
  name: "novikov/testing",
  locate: () => new URL("../generated/testing/novikov_wasm_testing_bg.wasm", import.meta.url),
});

/** @import * as Data from "../generated/library.js" */

/** @typedef {Data.TestCase} Case */
/** @typedef {Data.Run} Run */
/** @typedef {Data.Verdict | Run[] | Data.Answer} Answer */
/** @typedef {Data.TrialOutcome & {text: string}} TrialOutcome */
/** @typedef {(level: string, program: string) => Answer | Promise<Answer>} Engine It gets the TOML and the text. */

/**
 * What cases are made of. Names come as an array, or in one string with spaces. A pair includes both of its ends.
 * @typedef {object} Choices
 * @property {number} [count] How many cases, 256 by default.
 * @property {number | bigint} [seed] The same seed gives the same cases.
 * @property {string | Data.Feature[]} [only] The features that every case has.
 * @property {string | string[]} [without] The parts of the rules to leave out.
 * @property {string | string[]} [tiles] The tiles beside floor and starts.
 * @property {string | Data.Action[]} [actions]
 * @property {number | [number, number]} [width]
 * @property {number | [number, number]} [height]
 * @property {number | [number, number]} [robots]
 * @property {number | [number, number]} [energy]
 * @property {number | [number, number]} [rewinds]
 * @property {number | [number, number]} [gates]
 * @property {number | [number, number]} [length]
 */

/** @param {Choices} choices @returns {[string, number, bigint]} */
function chosen({ count = 256, seed = 0, ...others }) {
  if (count >>> 0 !== count) throw new RangeError("the count must be a whole number, 0 or more");
  return [JSON.stringify(others), count, seedOf(seed)];
}

/**
 * Cases with their right answers, each chosen to exercise what those before it did not.
 * @param {Choices} [choices]
 * @returns {Case[]}
 */
export function cases(choices = {}) {
  const given = chosen(choices);
  return data(() => wasm.cases(...given));
}

/**
 * Asks `engine` cases until it gets one wrong, and shrinks that one. To throw or to reject is to fail that case.
 * @param {Engine} engine
 * @param {Choices} [choices]
 * @returns {Promise<TrialOutcome>}
 */
export async function tryEngine(engine, choices = {}) {
  if (typeof engine !== "function") throw new TypeError("the engine must be a function");
  const given = chosen(choices);
  const trial = acquire(() => new wasm.Trial(...given));
  try {
    for (let asked; (asked = data(() => alive(trial).next_case())); ) {
      let answer;
      try {
        answer = JSON.stringify(await engine(asked[0], asked[1])) ?? "null";
      } catch (error) {
        call(() => alive(trial).fail(`it threw ${error instanceof Error ? error.stack : String(error)}`));
        continue;
      }
      call(() => alive(trial).answer(answer));
    }
    return data(() => alive(trial).outcome());
  } finally {
    release(trial);
  }
}

/**
 * As `tryEngine`, but a failure rejects with the report.
 * @param {Engine} engine
 * @param {Choices} [choices]
 * @returns {Promise<TrialOutcome>}
 */
export async function assertEngine(engine, choices = {}) {
  const outcome = await tryEngine(engine, choices);
  if (outcome.failure) throw new Error(outcome.text);
  return outcome;
}
