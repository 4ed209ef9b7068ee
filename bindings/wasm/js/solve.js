// Finding programs, and what a level can be won without.

import * as wasm from "../generated/novikov_wasm.js";
import { bounds, data, json, levelText, programText } from "./bridge.js";

/** @import * as Data from "../generated/library.js" */
/** @import { Level } from "../generated/level.js" */
/** @import { Recording } from "../generated/recording.js" */
/** @import { Limits } from "./api.js" */

/** @typedef {Data.Outcome} Outcome */
/** @typedef {Data.Mechanism} Mechanism */
/** @typedef {Data.Shortcuts} Shortcuts */

/**
 * @typedef {object} SolveOptions
 * @property {string | Recording} [hint] The start of the program.
 * @property {boolean} [thorough] Go on until there is a proof or a limit.
 * @property {boolean} [hasty] Give the first program that is found.
 * @property {Mechanism[]} [without] What the program must do without.
 * @property {(better: Outcome) => unknown} [onBetter] Gets each better program as soon as it is found.
 */

/** @param {unknown} without */
const mechanisms = (without) => json(without, "`without` must be an array of mechanisms");

/**
 * Looks for the cheapest program that wins. The time-out is 60 seconds unless one is given, and a program found by
 * then is an answer.
 * @param {string | Level} level
 * @param {Limits & SolveOptions} [options]
 * @returns {Outcome}
 */
export function solve(level, options = {}) {
  const { hint, thorough = false, hasty = false, without = [], onBetter, timeoutMs = 60_000, ...others } = options;
  /** @type {unknown[]} */
  const thrown = [];
  /** @param {string} better */
  const hear = (better) => {
    try {
      onBetter?.(JSON.parse(better));
    } catch (error) {
      thrown.push(error);
    }
    return thrown.length === 0;
  };
  const limits = bounds({ timeoutMs, ...others });
  const outcome = data(() =>
    wasm.solve(levelText(level), programText(hint), thorough, hasty, mechanisms(without), { hear }, limits),
  );
  if (thrown.length > 0) throw thrown[0];
  return outcome;
}

/**
 * Why no program wins, if that can be shown with no search. Null proves nothing.
 * @param {string | Level} level
 * @param {Limits & {without?: Mechanism[]}} [options]
 * @returns {string | null}
 */
export function obstacle(level, { without = [], ...limits } = {}) {
  return data(() => wasm.obstacle(levelText(level), mechanisms(without), bounds(limits)));
}

/**
 * Audits the level, from its stored solution if it has one: which mechanisms are needed, the solution's slack, any
 * cheaper win, and unused floor. The searches share the time-out, of 60 seconds by default.
 * @param {string | Level} level
 * @param {Limits} [limits]
 * @returns {Shortcuts}
 */
export function shortcuts(level, { timeoutMs = 60_000, ...limits } = {}) {
  return data(() => wasm.shortcuts(levelText(level), bounds({ timeoutMs, ...limits })));
}
