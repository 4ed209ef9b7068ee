// A game in progress under a user's rules.

/// <reference lib="esnext.disposable" preserve="true" />

import * as wasm from "../../generated/engine/novikov_wasm_engine.js";
import { bounds, json } from "../arguments.js";
import { NovikovError } from "../error.js";
import { acquire, alive, call, data, release } from "./bridge.js";
import { Formula } from "./formula.js";
import { hostOf } from "./host.js";
import { queryStack, valuesOf } from "./stack.js";
import { timelineOf } from "./timeline.js";
import { choiceOf, nameOf, textOf, withChoice } from "./values.js";

/** @import { Limits } from "../arguments.js" */
/** @import { TimelineOf } from "./timeline.js" */
/** @import { ActOf, Claim, Claims, DebtOf, KeyOf, Rules, SavedGame, TurnOf, Values } from "./types.js" */

/** @param {unknown} assumed */
function claimsText(assumed) {
  if (!Array.isArray(assumed) || !assumed.every((claim) => typeof claim?.value === "boolean")) {
    throw new TypeError("the assumptions must be an array of claims, each with a `fact` and a boolean `value`");
  }
  return JSON.stringify(assumed.map(({ fact, value }) => ({ fact: textOf(fact, "fact"), value })));
}

/** @param {any} debt */
const withChoices = (debt) => ({ ...debt, read_by: withChoice(debt.read_by), spoiled_by: withChoice(debt.spoiled_by) });

/**
 * A player's one life among the timelines of some rules, steered one choice at a time.
 *
 * The first read of a fact gets what the events so far make it, or what the player assumes, and the game keeps that
 * answer. A kept answer that the events don't bear out is a debt. A call that throws leaves the game as it was.
 * @template A, F, E
 * @template [C=string]
 */
export class GameOf {
  /** @type {wasm.Game | undefined} */
  #handle;

  get #game() {
    return alive(this.#handle);
  }

  get #state() {
    return data(() => this.#game.state());
  }

  /**
   * Begins a game. Actors act until one has a choice.
   * @param {Rules<A, F, E, C>} rules
   * @param {Limits} [limits]
   */
  constructor(rules, limits) {
    // Only this file can pass one of the module's own games.
    this.#handle = limits instanceof wasm.Game ? limits : acquire(() => new wasm.Game(hostOf(rules), undefined, bounds(limits)));
    /** @readonly */
    this.rules = rules;
  }

  /**
   * Takes the keys of a saved game again.
   * @template A, F, E
   * @template [C=string]
   * @param {Rules<A, F, E, C>} rules
   * @param {SavedGame | string} saved What `toJSON` gave, or its JSON text.
   * @param {Limits} [limits]
   * @returns {GameOf<A, F, E, C>}
   */
  static fromJSON(rules, saved, limits) {
    const source = typeof saved === "string" ? saved : json(saved, "a saved game must be an object or its text");
    return new GameOf(rules, /** @type {any} */ (acquire(() => new wasm.Game(hostOf(rules), source, bounds(limits)))));
  }

  /** The actor whose choice is next, or null if the game is over. @returns {A | null} */
  get player() {
    return this.#state.player;
  }

  /** What the player may do. @returns {C[]} */
  get choices() {
    return this.#state.choices.map(choiceOf);
  }

  /** Whether nobody is left to act. @returns {boolean} */
  get over() {
    return this.#state.over;
  }

  /** Whether it is over with no debt, and the formula of the rules' `won` holds. @returns {boolean} */
  get won() {
    return this.#state.won;
  }

  /** @param {C} choice @param {readonly Claim<F>[]} assumed @param {boolean} isPreview @param {Limits} [limits] */
  #take(choice, assumed, isPreview, limits) {
    const [name, claims] = [nameOf(choice), claimsText(assumed)];
    const turn = data(() => this.#game.act(name, claims, isPreview, bounds(limits)));
    return { ...turn, acts: turn.acts.map(withChoice), new_debts: turn.new_debts.map(withChoices) };
  }

  /**
   * Has the player take a choice, in which the first read of each fact in `assumed` gets the value given there.
   * @param {C} choice
   * @param {readonly Claim<F>[]} [assumed]
   * @param {Limits} [limits]
   * @returns {TurnOf<A, F, E, C>}
   */
  act(choice, assumed = [], limits) {
    return this.#take(choice, assumed, false, limits);
  }

  /**
   * What `act` would report.
   * @param {C} choice
   * @param {readonly Claim<F>[]} [assumed]
   * @param {Limits} [limits]
   * @returns {TurnOf<A, F, E, C>}
   */
  preview(choice, assumed = [], limits) {
    return this.#take(choice, assumed, true, limits);
  }

  /** Takes back the latest key. @returns {boolean} Whether there was one. */
  undo() {
    return call(() => this.#game.undo());
  }

  /** Every debt, the one that was read first coming first. @returns {DebtOf<A, F, C>[]} */
  debts() {
    return data(() => this.#game.debts()).map(withChoices);
  }

  /** Every act so far, in the order lived. @returns {ActOf<A, F, E, C>[]} */
  acts() {
    return data(() => this.#game.acts()).map(withChoice);
  }

  /** The keys so far, each with the assumptions that it took up. @returns {KeyOf<F, C>[]} */
  keys() {
    return data(() => this.#game.keys()).map(withChoice);
  }

  /**
   * The value of each formula or number as the game stands. It keeps no answer, so a whole frame can be drawn from it.
   * @template {Claims<F, E>} T
   * @param {T} claims
   * @param {Limits} [limits]
   * @returns {Values<T>}
   */
  values(claims, limits) {
    const game = this.#game;
    return valuesOf(claims, (stack) => game.values(stack, bounds(limits)));
  }

  /**
   * The timeline that it is, or null unless it is over with no debt.
   * @param {Limits} [limits]
   * @returns {TimelineOf<A, F, E, C> | null}
   */
  timeline(limits) {
    const stored = data(() => this.#game.timeline(bounds(limits)));
    return stored && timelineOf(this.rules, stored);
  }

  /**
   * Keys that win from here, or null if it is proved that there are none. `without` is an event that must not happen, or
   * a formula that must not hold. The time-out is 60 seconds unless one is given. If it ends a search for the shortest,
   * the error has the fewest `keys` so far. `onWarning` is told of a goal or a forbidden event that may be misspelt.
   * @param {Limits & {shortest?: boolean, without?: E | Formula<F, E>, onWarning?: (text: string) => void}} [options]
   * @returns {KeyOf<F, C>[] | null}
   */
  walkthrough({ shortest = false, without, onWarning, timeoutMs = 60_000, ...limits } = {}) {
    const forbidden = without === undefined ? [] : [without instanceof Formula ? without : Formula.event(without)];
    const search = () => this.#game.walkthrough(shortest, queryStack(forbidden), bounds({ timeoutMs, ...limits }));
    const [keys, stopped, warnings] = data(search);
    for (const { text } of warnings) onWarning?.(text);
    if (stopped) throw new NovikovError({ ...stopped, keys: keys.map(withChoice) });
    return keys && keys.map(withChoice);
  }

  /** A game that goes on by itself from here. @returns {GameOf<A, F, E, C>} */
  clone() {
    return new GameOf(this.rules, /** @type {any} */ (acquire(() => this.#game.copy())));
  }

  /** Its keys as plain data, which a worker can be sent. @returns {SavedGame} */
  toJSON() {
    return data(() => this.#game.save());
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
