// Questions about all timelines at once, for the maze and for a user's own rules.

/// <reference lib="esnext.disposable" preserve="true" />

import { bounds, seedOf, text } from "./arguments.js";

/** @import * as Data from "../generated/library.js" */
/** @import { Limits } from "./arguments.js" */
/** @import { Instance, List, Listing } from "./instance.js" */

/**
 * It is proved that no timeline has a better `value` than `bound`.
 * @template Timeline
 * @typedef {{value: number, bound: number, timeline: Timeline}} Best
 */

/**
 * A study in a module.
 * @typedef {{
 *   given(condition: any): Handle,
 *   with_chance(coin: any, chance: string): Handle,
 *   check(wantsWitness: boolean, bounds: Float64Array): string,
 *   ask(question: string, queries: any, bounds: Float64Array): string,
 *   list(question: string, queries: any, seed: bigint, bounds: Float64Array): Listing,
 *   free(): void,
 * }} Handle
 */

/**
 * What differs between the worlds: how things go into the module, and what is made of those that come out.
 * @typedef {object} World
 * @property {Instance} instance
 * @property {(queries: unknown, question?: string) => unknown} queries
 * @property {(coin: unknown) => unknown} coin
 * @property {(stored: any) => unknown} timeline
 * @property {(handle: Handle) => any} study
 */

/** For a world's own questions. @type {(study: Questions<any, any, any, any, any, any, any>) => Handle} */
export let handleOf;

/** @template Query, Measure, Coin, Subject, Timeline, Report, Proof */
export class Questions {
  #world;

  /** @type {Handle | undefined} */
  #handle;

  static {
    handleOf = (study) => study.#study;
  }

  get #study() {
    return this.#world.instance.alive(this.#handle);
  }

  /** @param {World} world @param {Handle} handle */
  constructor(world, handle) {
    this.#world = world;
    this.#handle = handle;
  }

  /** @param {string} question @param {unknown} queries @param {Limits} [limits] */
  #ask(question, queries, limits) {
    return this.#world.instance.data(() => this.#study.ask(question, this.#world.queries(queries, question), bounds(limits)));
  }

  /** @param {string} question @param {unknown} queries @param {number | bigint} seed @param {Limits} [limits] */
  #list(question, queries, seed, limits) {
    const start = () => this.#study.list(question, this.#world.queries(queries), seedOf(seed), bounds(limits));
    return this.#world.instance.listed(start, this.#world.timeline);
  }

  /** The answer, with the world's own kind of timeline under `key`. @param {string} key @param {any} answer */
  #with(key, answer) {
    return answer?.[key] ? { ...answer, [key]: this.#world.timeline(answer[key]) } : answer;
  }

  /** @param {() => Handle} make */
  #derive(make) {
    return this.#world.study(this.#world.instance.acquire(make));
  }

  /**
   * The same study, but of only those of its timelines that satisfy a query.
   * @param {Query} condition
   * @returns {this}
   */
  given(condition) {
    return this.#derive(() => this.#study.given(this.#world.queries([condition])));
  }

  /**
   * The atoms of a query that name something that is not there, and so are false.
   * @param {Query} query
   * @param {Limits} [limits]
   * @returns {(Data.Diagnostic & {text: string})[]}
   */
  warnings(query, limits) {
    return this.#ask("warnings", [query], limits);
  }

  /**
   * The verdict over the study's timelines.
   * @param {Limits & {witness?: boolean}} [options]
   * @returns {Report}
   */
  check({ witness = true, ...limits } = {}) {
    return this.#with("witness", this.#world.instance.data(() => this.#study.check(witness, bounds(limits))));
  }

  /**
   * Whether there is a timeline and a query is true in every one.
   * @param {Query} claim
   * @param {Limits} [limits]
   * @returns {{holds: boolean, timeline: Timeline | null}}
   */
  always(claim, limits) {
    return this.#with("timeline", this.#ask("always", [claim], limits));
  }

  /**
   * Whether a query is true in some timeline.
   * @param {Query} claim
   * @param {Limits} [limits]
   * @returns {{holds: boolean, timeline: Timeline | null}}
   */
  sometimes(claim, limits) {
    return this.#with("timeline", this.#ask("sometimes", [claim], limits));
  }

  /**
   * Counts the timelines exactly, without listing them.
   * @param {Limits} [limits]
   * @returns {{timelines: bigint, winning: bigint}}
   */
  count(limits) {
    const { timelines, winning } = this.#ask("count", [], limits);
    return { timelines: BigInt(timelines), winning: BigInt(winning) };
  }

  /**
   * The same study, but with a hidden bit, or a free fact, true by that chance, and not by a half.
   * @param {Coin} coin
   * @param {string} chance Such as "1/3" or "0.25".
   * @returns {this}
   */
  withChance(coin, chance) {
    return this.#derive(() => this.#study.with_chance(this.#world.coin(coin), text(chance, "a chance")));
  }

  /**
   * The weight of the timelines in which a query holds over that of all, such as "1/4". Null if they weigh nothing.
   * A timeline weighs the product of the chances of the hidden bits, or the free facts, that it meets.
   * @param {Query} query
   * @param {Limits} [limits]
   * @returns {string | null}
   */
  chance(query, limits) {
    return this.#ask("chance", [query], limits);
  }

  /**
   * For each query, the number of timelines in which it holds.
   * @param {readonly Query[]} queries
   * @param {Limits} [limits]
   * @returns {bigint[]}
   */
  marginals(queries, limits) {
    return this.#ask("marginals", queries, limits).map(BigInt);
  }

  /**
   * Each combination of values that the queries take, with its number of timelines.
   * @param {readonly Query[]} queries
   * @param {Limits} [limits]
   * @returns {{values: boolean[], timelines: bigint}[]}
   */
  countBy(queries, limits) {
    /** @type {Data.Tally[]} */
    const tallies = this.#ask("countBy", queries, limits);
    return tallies.map(({ values, timelines }) => ({ values, timelines: BigInt(timelines) }));
  }

  /**
   * How many combinations of values the queries take.
   * @param {readonly Query[]} queries
   * @param {Limits} [limits]
   * @returns {bigint}
   */
  countDistinct(queries, limits) {
    return BigInt(this.#ask("countDistinct", queries, limits));
  }

  /**
   * A timeline in which as many of the queries hold as in any, or a number is greatest. Null with no timeline.
   * @param {Measure} queries
   * @param {Limits} [limits]
   * @returns {Best<Timeline> | null}
   */
  most(queries, limits) {
    return this.#with("timeline", this.#ask("most", queries, limits));
  }

  /**
   * A timeline in which as few of the queries hold as in any, or a number is least. Null with no timeline.
   * @param {Measure} queries
   * @param {Limits} [limits]
   * @returns {Best<Timeline> | null}
   */
  fewest(queries, limits) {
    return this.#with("timeline", this.#ask("fewest", queries, limits));
  }

  /**
   * For a query of the form `exists t in A..B: ...`, the timeline with the least t, and for a `Formula.any`, that with
   * the first operand that can hold. Null if it holds in none.
   * @param {Query} query
   * @param {Limits} [limits]
   * @returns {Best<Timeline> | null}
   */
  earliest(query, limits) {
    return this.#with("timeline", this.#ask("earliest", [query], limits));
  }

  /**
   * Evidence for the verdict, or with a `claim`, for the verdict in which that takes the place of winning.
   * @param {Limits & {claim?: Query}} [options]
   * @returns {Proof}
   */
  proof({ claim, ...limits } = {}) {
    return claim === undefined ? this.#ask("proof", [], limits) : this.#ask("proofOf", [claim], limits);
  }

  /**
   * Whether each signal, door, target and line of the maze, or each event of your own rules, comes into play always,
   * sometimes or never. Null with no timeline.
   * @param {Limits} [limits]
   * @returns {{subject: Subject, holds: Data.Holds}[] | null}
   */
  consequences(limits) {
    return this.#ask("consequences", [], limits);
  }

  /**
   * Every timeline, each exactly once, lazily.
   * @param {Limits} [limits]
   * @returns {List<Timeline>}
   */
  timelines(limits) {
    return this.#list("timelines", [], 0, limits);
  }

  /**
   * One timeline for each combination of values that the queries take, lazily.
   * @param {readonly Query[]} queries
   * @param {Limits} [limits]
   * @returns {List<Timeline>}
   */
  distinct(queries, limits) {
    return this.#list("distinct", queries, 0, limits);
  }

  /**
   * An endless stream of timelines, drawn uniformly. The same seed gives the same draws.
   * @param {number | bigint} seed
   * @param {Limits} [limits]
   * @returns {List<Timeline>}
   */
  samples(seed, limits) {
    return this.#list("samples", [], seed, limits);
  }

  /**
   * The same, but each timeline is drawn in proportion to its weight, as `chance` has it.
   * @param {number | bigint} seed
   * @param {Limits} [limits]
   * @returns {List<Timeline>}
   */
  weightedSamples(seed, limits) {
    return this.#list("weightedSamples", [], seed, limits);
  }

  /** Gives its memory back now, and not when the garbage collector comes to it. */
  free() {
    this.#world.instance.release(this.#handle);
    this.#handle = undefined;
  }

  [Symbol.dispose]() {
    this.free();
  }
}
