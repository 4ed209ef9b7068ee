// The public face of the package. Answers are plain data with the keys of the JSON formats, so they can be stored or
// posted from a worker. Only a `Study`, `Playback`, `Game` or `List` holds memory in the module.

/// <reference lib="esnext.disposable" preserve="true" />

import * as wasm from "../generated/novikov_wasm.js";
import { bounds, bytes, data, json, levelText, listed, programText, text } from "./bridge.js";

export { NovikovError } from "./error.js";
export * from "./game.js";
export * from "./playback.js";
export * from "./solve.js";
export * from "./study.js";

/** @import * as Data from "../generated/library.js" */

/** @typedef {import("../generated/level.js").Level} Level A level with the keys of the TOML format. */
/** @typedef {import("../generated/recording.js").Recording} Recording A player's log. */
/** @typedef {Data.Verdict} Verdict */
/** @typedef {Data.Timeline} Timeline */
/** @typedef {Data.Robot} Robot */
/** @typedef {Data.Step} Step */
/** @typedef {Data.Action} Action */
/** @typedef {Data.Cell} Cell */
/** @typedef {Data.Heading} Heading */
/** @typedef {Data.Span} Span */
/** @typedef {Data.World} World */
/** @typedef {Data.Presence} Presence */
/** @typedef {Data.Door} Door */
/** @typedef {Data.Glide} Glide */
/** @typedef {Data.Tile} Tile */
/** @typedef {Data.Diagnostic} Diagnostic */
/** @typedef {Data.Finding} Finding */
/** @typedef {Data.Best} Best */
/** @typedef {Data.Proof} Proof */
/** @typedef {Data.Consequence} Consequence */
/** @typedef {Data.CausalGraph} CausalGraph */
/** @typedef {Data.Question} Question */
/** @typedef {Data.Mend} Mend */
/** @typedef {Data.Report & {reason: string}} Report */
/** @typedef {Data.Explanation & {text: string}} Explanation */
/** @typedef {Data.Why & {text: string}} Why */
/** @typedef {Data.Diagnostic & {text: string}} Warning */

/**
 * What the viewer's `mount` takes. Its other keys may change between versions.
 * @typedef {{verdict: Verdict, reason: string, explanation: string}} Page
 */

/** @template T @typedef {import("./instance.js").List<T>} List */
/** @typedef {import("./arguments.js").Limits} Limits */

/**
 * Checks a level. Bytes may be UTF-8, or UTF-16 with a byte-order mark. `tiles` has the rows, top first.
 * If some of the title or solution could not be read, a warning says so, and asking for `toml` throws.
 * @param {string | Uint8Array | Level} source
 * @returns {{level: Level, toml: string, tiles: Tile[][], warnings: Warning[]}}
 */
export function readLevel(source) {
  const read = data(() => wasm.read_level(bytes(source)));
  if (read.toml !== null) return read;
  const get = () => data(() => wasm.level_toml(bytes(source)));
  return Object.defineProperty(read, "toml", { get, enumerable: false });
}

/**
 * Checks a program or a recording. `formatted` has one statement a line. It is null for a recording, for bytes that
 * could not all be read, and where it would pass the default memory budget.
 * @param {string | Uint8Array | Recording} source
 * @returns {{program: string | Recording, formatted: string | null, warnings: Warning[]}}
 */
export function readProgram(source) {
  return data(() => wasm.read_program(bytes(source)));
}

/**
 * A span counts bytes of UTF-8. This gives its start and end as indices into `source`, for `slice` or an editor.
 * @param {string} source
 * @param {Span} span
 * @returns {[number, number]}
 */
export function rangeOf(source, { start, end }) {
  const [encoded, decoder] = [bytes(text(source, "the source")), new TextDecoder("utf-8", { ignoreBOM: true })];
  return [decoder.decode(encoded.subarray(0, start)).length, decoder.decode(encoded.subarray(0, end)).length];
}

/**
 * Gives the verdict over all timelines, without listing them.
 * @param {string | Level} level
 * @param {string | Recording | null} [program] By default, the level's own solution.
 * @param {Limits & {witness?: boolean}} [options] With `witness: false`, no time goes into converting a timeline.
 * @returns {Report}
 */
export function check(level, program, { witness = true, ...limits } = {}) {
  return data(() => wasm.check(levelText(level), programText(program), witness, bounds(limits)));
}

/**
 * Every timeline, each exactly once, lazily. A time-out covers the whole listing.
 * @param {string | Level} level
 * @param {string | Recording | null} [program]
 * @param {Limits} [limits]
 * @returns {List<Timeline>}
 */
export function timelines(level, program, limits) {
  return listed(() => wasm.timelines(levelText(level), programText(program), bounds(limits)));
}

/**
 * Gives the verdict with its reasons, as data and as `text`.
 * @param {string | Level} level
 * @param {string | Recording | null} [program]
 * @param {Limits} [limits]
 * @returns {Explanation}
 */
export function explain(level, program, limits) {
  return data(() => wasm.explain(levelText(level), programText(program), bounds(limits)));
}

/**
 * Gathers what the viewer plays: the witness, and the `timelines` of these numbers, from 1, or else the first 8.
 * @param {string | Level} level
 * @param {string | Recording | null} [program]
 * @param {Limits & {timelines?: number[]}} [options]
 * @returns {Page}
 */
export function view(level, program, { timelines = [], ...limits } = {}) {
  if (!Array.isArray(timelines) || timelines.some((number) => number !== number >>> 0)) {
    throw new RangeError("timelines must be an array of whole numbers, from 1 to 2^32 - 1");
  }
  return data(() => wasm.view(levelText(level), programText(program), Uint32Array.from(timelines), bounds(limits)));
}

/**
 * The viewer's picture of a level alone, for an editor or a game. `markup` goes inside an `svg` element, and has 40
 * units to a cell. Other keys may change between versions.
 * @param {string | Level} level
 * @param {Limits} [limits]
 * @returns {{markup: string}}
 */
export function chart(level, limits) {
  return data(() => wasm.chart(levelText(level), bounds(limits)));
}

/**
 * Looks for the fewest edits, up to `edits`, that make the program win. The time-out is 60 seconds unless one is given.
 * @param {string | Level} level
 * @param {string | null} [program]
 * @param {Limits & {edits?: number}} [options]
 * @returns {Mend}
 */
export function mend(level, program, { edits = 2, timeoutMs = 60_000, ...limits } = {}) {
  if (edits !== edits >>> 0) throw new RangeError("edits must be a whole number, 0 or more");
  return data(() => wasm.mend(levelText(level), programText(program), edits, bounds({ timeoutMs, ...limits })));
}

/**
 * What is wrong with a proof as evidence about a level and a program, or null if nothing is. It replays the witness,
 * and writes and solves the formula again. It doesn't read the DRAT.
 * @param {Proof} proof
 * @param {string | Level} level
 * @param {string | Recording | null} [program]
 * @param {Limits} [limits]
 * @returns {string | null}
 */
export function objection(proof, level, program, limits) {
  const stored = json(proof, "a proof must be an object");
  return data(() => wasm.objection(stored, levelText(level), programText(program), bounds(limits)));
}
