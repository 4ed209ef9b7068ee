// The public face of the package. Answers are plain data with the keys of the JSON formats, so they can be stored or
// posted from a worker. Only `Study`, `Playback` and `Game` hold memory in the module.

/// <reference lib="esnext.disposable" preserve="true" />

import * as wasm from "../generated/novikov_wasm.js";
import { bounds, bytes, data, finite, json, levelText, listed, programText, queryTexts, seedOf, text } from "./bridge.js";
import { acquire, alive, call, release } from "./instance.js";

export { NovikovError } from "./error.js";
export * from "./game.js";
export * from "./solve.js";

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

/**
 * Reaching a limit throws a `NovikovError` of the kind "stopped".
 * @typedef {object} Limits
 * @property {number} [timeoutMs] The time-out. There is none by default.
 * @property {number} [memoryMib] The budget of working memory, 1024 by default.
 */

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
 * @returns {IteratorObject<Timeline, undefined>}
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

/** A level and a program, encoded once for any number of questions. */
export class Study {
  /** @type {wasm.Study | undefined} */
  #handle;

  get #study() {
    return alive(this.#handle);
  }

  /**
   * @param {string | Level} level
   * @param {string | Recording | null} [program]
   * @param {Limits} [limits]
   */
  constructor(level, program, limits) {
    // Only `given` can pass one of the module's own studies.
    this.#handle =
      level instanceof wasm.Study
        ? level
        : acquire(() => new wasm.Study(levelText(level), programText(program), bounds(limits)));
  }

  /**
   * The same study, but of only those of its timelines that satisfy a query.
   * @param {string} condition
   * @returns {Study}
   */
  given(condition) {
    return new Study(/** @type {any} */ (acquire(() => this.#study.given(text(condition, "a query")))));
  }

  /**
   * The atoms of a query that name something that is not there, and so are false.
   * @param {string} query
   * @returns {Warning[]}
   */
  warnings(query) {
    return data(() => this.#study.warnings(text(query, "a query")));
  }

  /**
   * The verdict over the study's timelines.
   * @param {Limits & {witness?: boolean}} [options]
   * @returns {Report}
   */
  check({ witness = true, ...limits } = {}) {
    return data(() => this.#study.check(witness, bounds(limits)));
  }

  /**
   * Whether there is a timeline and a query is true in every one.
   * @param {string} claim
   * @param {Limits} [limits]
   * @returns {Finding}
   */
  always(claim, limits) {
    return data(() => this.#study.always(text(claim, "a query"), bounds(limits)));
  }

  /**
   * Whether a query is true in some timeline.
   * @param {string} claim
   * @param {Limits} [limits]
   * @returns {Finding}
   */
  sometimes(claim, limits) {
    return data(() => this.#study.sometimes(text(claim, "a query"), bounds(limits)));
  }

  /**
   * Counts the timelines exactly, without listing them.
   * @param {Limits} [limits]
   * @returns {{timelines: bigint, winning: bigint}}
   */
  count(limits) {
    const { timelines, winning } = data(() => this.#study.count(bounds(limits)));
    return { timelines: BigInt(timelines), winning: BigInt(winning) };
  }

  /**
   * The same study, but with a hidden bit being 1 by that chance, and not by a half.
   * @param {number} bit
   * @param {string} chance Such as "1/3" or "0.25".
   * @returns {Study}
   */
  withChance(bit, chance) {
    if (bit !== bit >>> 0) throw new RangeError("a bit must be a whole number, 0 or more");
    return new Study(/** @type {any} */ (acquire(() => this.#study.with_chance(bit, text(chance, "a chance")))));
  }

  /**
   * The weight of the timelines in which a query holds over that of all, such as "1/4". Null if they weigh nothing.
   * A timeline weighs the product of the chances of the hidden bits that it meets.
   * @param {string} query
   * @param {Limits} [limits]
   * @returns {string | null}
   */
  chance(query, limits) {
    return data(() => this.#study.chance(text(query, "a query"), bounds(limits)));
  }

  /**
   * For each query, the number of timelines in which it holds.
   * @param {string[]} queries
   * @param {Limits} [limits]
   * @returns {bigint[]}
   */
  marginals(queries, limits) {
    return data(() => this.#study.marginals(queryTexts(queries), bounds(limits))).map(BigInt);
  }

  /**
   * Each combination of values that the queries take, with its number of timelines.
   * @param {string[]} queries
   * @param {Limits} [limits]
   * @returns {{values: boolean[], timelines: bigint}[]}
   */
  countBy(queries, limits) {
    /** @type {Data.Tally[]} */
    const tallies = data(() => this.#study.count_by(queryTexts(queries), bounds(limits)));
    return tallies.map(({ values, timelines }) => ({ values, timelines: BigInt(timelines) }));
  }

  /**
   * How many combinations of values the queries take.
   * @param {string[]} queries
   * @param {Limits} [limits]
   * @returns {bigint}
   */
  countDistinct(queries, limits) {
    return BigInt(data(() => this.#study.count_distinct(queryTexts(queries), bounds(limits))));
  }

  /**
   * A timeline in which as many of the queries hold as in any. Null with no timeline.
   * @param {string[]} queries
   * @param {Limits} [limits]
   * @returns {Best | null}
   */
  most(queries, limits) {
    return data(() => this.#study.most(queryTexts(queries), bounds(limits)));
  }

  /**
   * A timeline in which as few of the queries hold as in any. Null with no timeline.
   * @param {string[]} queries
   * @param {Limits} [limits]
   * @returns {Best | null}
   */
  fewest(queries, limits) {
    return data(() => this.#study.fewest(queryTexts(queries), bounds(limits)));
  }

  /**
   * For a query of the form `exists t in A..B: ...`, the timeline with the least t. Null if it holds in none.
   * @param {string} query
   * @param {Limits} [limits]
   * @returns {Best | null}
   */
  earliest(query, limits) {
    return data(() => this.#study.earliest(text(query, "a query"), bounds(limits)));
  }

  /**
   * Evidence for the verdict, or with a `claim`, for the verdict in which that takes the place of winning.
   * @param {Limits & {claim?: string}} [options]
   * @returns {Proof}
   */
  proof({ claim, ...limits } = {}) {
    return data(() => this.#study.proof(claim === undefined ? claim : text(claim, "a query"), bounds(limits)));
  }

  /**
   * Whether each signal, door, target and line comes into play always, sometimes or never. Null with no timeline.
   * @param {Limits} [limits]
   * @returns {Consequence[] | null}
   */
  consequences(limits) {
    return data(() => this.#study.consequences(bounds(limits)));
  }

  /**
   * Every timeline, each exactly once, lazily.
   * @param {Limits} [limits]
   * @returns {IteratorObject<Timeline, undefined>}
   */
  timelines(limits) {
    return listed(() => this.#study.timelines(bounds(limits)));
  }

  /**
   * One timeline for each combination of values that the queries take, lazily.
   * @param {string[]} queries
   * @param {Limits} [limits]
   * @returns {IteratorObject<Timeline, undefined>}
   */
  distinct(queries, limits) {
    const texts = queryTexts(queries);
    return listed(() => this.#study.distinct(texts, bounds(limits)));
  }

  /**
   * An endless stream of timelines, drawn uniformly. The same seed gives the same draws.
   * @param {number | bigint} seed
   * @param {Limits} [limits]
   * @returns {IteratorObject<Timeline, undefined>}
   */
  samples(seed, limits) {
    const whole = seedOf(seed);
    return listed(() => this.#study.samples(whole, bounds(limits)));
  }

  /**
   * The same, but each timeline is drawn in proportion to its weight, as `chance` has it.
   * @param {number | bigint} seed
   * @param {Limits} [limits]
   * @returns {IteratorObject<Timeline, undefined>}
   */
  weightedSamples(seed, limits) {
    const whole = seedOf(seed);
    return listed(() => this.#study.weighted_samples(whole, bounds(limits)));
  }

  /** Gives its memory back now, and not when the garbage collector comes to it. */
  free() {
    release(this.#handle);
    this.#handle = undefined;
  }

  [Symbol.dispose]() {
    this.free();
  }
}

/** One timeline, ready for a frame loop and for questions. */
export class Playback {
  /** @type {wasm.Playback | undefined} */
  #handle;

  get #playback() {
    return alive(this.#handle);
  }

  /**
   * Replays the timeline against the rules, and throws if it breaks them.
   * @param {Timeline} timeline
   */
  constructor(timeline) {
    this.#handle = acquire(() => new wasm.Playback(json(timeline, "a timeline must be an object; a paradox has none")));
  }

  /**
   * How the timeline is won or lost, in one line.
   * @returns {string}
   */
  get summary() {
    return call(() => this.#playback.summary());
  }

  /**
   * The first and the last tick at which a robot is in the world.
   * @returns {[number, number]}
   */
  get ticks() {
    return data(() => this.#playback.ticks());
  }

  /**
   * Whether a query is true of it.
   * @param {string} query
   * @param {Limits} [limits]
   * @returns {boolean}
   */
  holds(query, limits) {
    return data(() => this.#playback.holds(text(query, "a query"), bounds(limits)));
  }

  /**
   * The whole world at a tick. A fraction is rounded down.
   * @param {number} tick
   * @returns {World}
   */
  worldAt(tick) {
    return data(() => this.#playback.world_at(finite(tick, "the tick")));
  }

  /**
   * Each self's place at a fractional tick.
   * @param {number} time
   * @returns {Glide[]}
   */
  positionsAt(time) {
    return data(() => this.#playback.positions_at(finite(time, "the time")));
  }

  /**
   * What led to what.
   * @param {Limits} [limits]
   * @returns {CausalGraph}
   */
  causalGraph(limits) {
    return data(() => this.#playback.causal_graph(bounds(limits)));
  }

  /**
   * The causal graph with nothing nested in a node, as GraphML, GEXF and GML need.
   * @param {Limits} [limits]
   * @returns {Omit<CausalGraph, "nodes"> & {nodes: Record<string, string | number | boolean>[]}}
   */
  flatGraph(limits) {
    return data(() => this.#playback.flat_graph(bounds(limits)));
  }

  /**
   * Says why a signal, door or box is as it is at a tick.
   * @param {Question} question Such as `{signal: 0}` or `{door: {x: 2, y: 2}}`.
   * @param {number} tick
   * @param {Limits} [limits]
   * @returns {Why}
   */
  why(question, tick, limits) {
    const asked = json(question, "a question must be an object, such as {signal: 0}");
    return data(() => this.#playback.why(asked, finite(tick, "the tick"), bounds(limits)));
  }

  /**
   * A still picture.
   * @param {Limits} [limits]
   * @returns {string}
   */
  toSvg(limits) {
    return call(() => this.#playback.still(bounds(limits)));
  }

  /**
   * Throws unless this is a timeline of that level and program.
   * @param {string | Level} level
   * @param {string | Recording | null} [program]
   * @param {Limits} [limits]
   */
  replay(level, program, limits) {
    call(() => this.#playback.replay(levelText(level), programText(program), bounds(limits)));
  }

  /** Gives its memory back now, and not when the garbage collector comes to it. */
  free() {
    release(this.#handle);
    this.#handle = undefined;
  }

  [Symbol.dispose]() {
    this.free();
  }
}
