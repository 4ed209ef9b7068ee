// Questions about all timelines of a level and a program.

import * as wasm from "../generated/novikov_wasm.js";
import { acquire, bounds, instance, levelText, programText, text } from "./bridge.js";
import { Questions } from "./questions.js";

/** @import * as Data from "../generated/library.js" */
/** @import { Level, Limits, Proof, Recording, Report, Timeline } from "./api.js" */

/** @type {import("./questions.js").World} */
const MAZE = {
  instance,
  queries(queries) {
    if (!Array.isArray(queries)) throw new TypeError("the queries must be an array");
    return queries.map((query) => text(query, "a query"));
  },
  coin(bit) {
    if (typeof bit !== "number" || bit !== bit >>> 0) throw new RangeError("a bit must be a whole number, 0 or more");
    return bit;
  },
  timeline: (timeline) => timeline,
  study: (handle) => new Study(/** @type {any} */ (handle)),
};

/**
 * A level and a program, encoded once for any number of questions.
 * @extends {Questions<string, readonly string[], number, Data.Consequence["subject"], Timeline, Report, Proof>}
 */
export class Study extends Questions {
  /**
   * @param {string | Level} level
   * @param {string | Recording | null} [program]
   * @param {Limits} [limits]
   */
  constructor(level, program, limits) {
    // Only this file can pass one of the module's own studies.
    const encode = () => new wasm.Study(levelText(level), programText(program), bounds(limits));
    super(MAZE, level instanceof wasm.Study ? level : acquire(encode));
  }
}
