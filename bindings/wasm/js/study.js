// Questions about all timelines at once.

/// <reference lib="esnext.disposable" preserve="true" />

import * as wasm from "../generated/novikov_wasm.js";
import { bounds, data, levelText, listed, programText, queryTexts, seedOf, text } from "./bridge.js";
import { acquire, alive, release } from "./instance.js";

/** @import * as Data from "../generated/library.js" */
/** @import { Best, Consequence, Finding, Level, Limits, List, Proof, Recording, Report, Timeline, Warning } from "./api.js" */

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
   * @returns {List<Timeline>}
   */
  timelines(limits) {
    return listed(() => this.#study.timelines(bounds(limits)));
  }

  /**
   * One timeline for each combination of values that the queries take, lazily.
   * @param {string[]} queries
   * @param {Limits} [limits]
   * @returns {List<Timeline>}
   */
  distinct(queries, limits) {
    const texts = queryTexts(queries);
    return listed(() => this.#study.distinct(texts, bounds(limits)));
  }

  /**
   * An endless stream of timelines, drawn uniformly. The same seed gives the same draws.
   * @param {number | bigint} seed
   * @param {Limits} [limits]
   * @returns {List<Timeline>}
   */
  samples(seed, limits) {
    const whole = seedOf(seed);
    return listed(() => this.#study.samples(whole, bounds(limits)));
  }

  /**
   * The same, but each timeline is drawn in proportion to its weight, as `chance` has it.
   * @param {number | bigint} seed
   * @param {Limits} [limits]
   * @returns {List<Timeline>}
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
