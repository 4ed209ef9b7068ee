// One timeline, to look up and to draw.

/// <reference lib="esnext.disposable" preserve="true" />

import * as wasm from "../generated/novikov_wasm.js";
import { acquire, alive, bounds, call, data, finite, json, levelText, programText, release, text } from "./bridge.js";

/** @import { CausalGraph, Glide, Level, Limits, Question, Recording, Timeline, Why, World } from "./api.js" */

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
