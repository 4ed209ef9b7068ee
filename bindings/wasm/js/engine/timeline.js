// One timeline under a user's rules.

/// <reference lib="esnext.disposable" preserve="true" />

import * as wasm from "../../generated/engine/novikov_wasm_engine.js";
import { bounds, json } from "../arguments.js";
import { acquire, alive, call, data, era, release } from "./bridge.js";
import { hostOf } from "./host.js";
import { valuesOf } from "./stack.js";
import { textOf, withChoice } from "./values.js";

/** @import { Limits } from "../arguments.js" */
/** @import { Formula } from "./formula.js" */
/** @import { ActOf, CausalGraphOf, Claim, Claims, Rules, StoredTimeline, Values } from "./types.js" */

/** Only a timeline that the module has replayed comes with this. */
const REPLAYED = Symbol("replayed");

/** @template A, F, E, C @param {Rules<A, F, E, C>} rules @param {StoredTimeline} stored */
export const timelineOf = (rules, stored) => new TimelineOf(rules, stored, REPLAYED);

/**
 * A complete run in which every fact that was read is what the run's own events make it.
 *
 * It holds no memory in the module until a method that takes limits is called, which replays it there once.
 * @template A, F, E
 * @template [C=string]
 */
export class TimelineOf {
  #rules;
  #stored;

  /** @type {Set<string> | undefined} */
  #events;

  /** @type {{handle: wasm.Timeline, era: unknown} | undefined} */
  #replayed;

  /**
   * A timeline comes from a study, a game or `TimelineOf.fromJSON`.
   * @param {Rules<A, F, E, C>} rules @param {StoredTimeline} stored @param {symbol} key
   */
  constructor(rules, stored, key) {
    if (key !== REPLAYED) throw new TypeError("a timeline comes from a study, a game or TimelineOf.fromJSON");
    this.#rules = rules;
    this.#stored = stored;
    /** Whether the formula of the rules' `won` holds. @readonly */
    this.won = stored.won;
  }

  /**
   * Replays a stored timeline through the rules.
   * @template A, F, E
   * @template [C=string]
   * @param {Rules<A, F, E, C>} rules
   * @param {StoredTimeline | string} stored What `toJSON` gave, or its JSON text.
   * @param {Limits} [limits]
   * @returns {TimelineOf<A, F, E, C>}
   */
  static fromJSON(rules, stored, limits) {
    const source = typeof stored === "string" ? stored : json(stored, "a stored timeline must be an object or its text");
    const handle = acquire(() => new wasm.Timeline(hostOf(rules), source, bounds(limits)));
    const timeline = timelineOf(rules, JSON.parse(source));
    timeline.#replayed = { handle, era: era() };
    return timeline;
  }

  /** @param {Limits} [limits] */
  #handle(limits) {
    if (!this.#replayed || this.#replayed.era !== era()) {
      const handle = acquire(() => new wasm.Timeline(hostOf(this.#rules), JSON.stringify(this.#stored), bounds(limits)));
      this.#replayed = { handle, era: era() };
    }
    return alive(this.#replayed.handle);
  }

  /** Whether some actor caused an event. @param {E} event @returns {boolean} */
  happened(event) {
    this.#events ??= new Set(this.#stored.acts.flatMap((act) => act.events));
    return this.#events.has(textOf(event, "event"));
  }

  /** The free facts that were met, with their values. @returns {Claim<F>[]} */
  freeFacts() {
    return this.#stored.free_facts.map(([fact, value]) => ({ fact: JSON.parse(fact), value }));
  }

  /**
   * What each actor did, the starts first, and each other one after an act that led to it.
   * @param {Limits} [limits]
   * @returns {ActOf<A, F, E, C>[]}
   */
  acts(limits) {
    const handle = this.#handle(limits);
    return data(() => handle.acts()).map(withChoice);
  }

  /**
   * Whether a formula is true here. It may name facts that no actor read.
   * @param {Formula<F, E>} claim
   * @param {Limits} [limits]
   * @returns {boolean}
   */
  holds(claim, limits) {
    return this.values([claim], limits)[0];
  }

  /**
   * The value here of each formula or number, all in one pass.
   * @template {Claims<F, E>} T
   * @param {T} claims
   * @param {Limits} [limits]
   * @returns {Values<T>}
   */
  values(claims, limits) {
    const handle = this.#handle(limits);
    return valuesOf(claims, (stack) => handle.values(stack, bounds(limits)));
  }

  /**
   * What led to what, with the causal loops.
   * @param {Limits} [limits]
   * @returns {CausalGraphOf<A, F, E>}
   */
  causalGraph(limits) {
    const handle = this.#handle(limits);
    return data(() => handle.causal_graph(bounds(limits)));
  }

  /** The causal graph for Graphviz, in the rules' own words. @param {Limits} [limits] @returns {string} */
  toDot(limits) {
    const handle = this.#handle(limits);
    return call(() => handle.drawing(true, bounds(limits)));
  }

  /** The same as a Mermaid flowchart. @param {Limits} [limits] @returns {string} */
  toMermaid(limits) {
    const handle = this.#handle(limits);
    return call(() => handle.drawing(false, bounds(limits)));
  }

  /** Plain data, which a worker can post. @returns {StoredTimeline} */
  toJSON() {
    return structuredClone(this.#stored);
  }

  /** Gives back its memory in the module now, if it has any. It can still be used. */
  free() {
    release(this.#replayed?.handle);
    this.#replayed = undefined;
  }

  [Symbol.dispose]() {
    this.free();
  }
}
