// A game in progress. It lives in the module, and only what is asked for is converted.

import * as wasm from "../generated/novikov_wasm.js";
import { acquire, alive, bounds, call, data, finite, json, levelText, release, seedOf, text } from "./bridge.js";

/** @import * as Data from "../generated/library.js" */
/** @import { Level } from "../generated/level.js" */
/** @import { Recording } from "../generated/recording.js" */

/** @typedef {Data.GameState} GameState */
/** @typedef {Data.ActionReport} ActionReport */
/** @typedef {Data.Debt} Debt */
/** @typedef {Data.Claim} Claim */
/** @typedef {Data.Game} SavedGame */
/** @typedef {Data.Walkthrough} Walkthrough */

/** @param {unknown} action @param {unknown} assume @returns {[string, string]} */
function key(action, assume) {
  if (!Array.isArray(assume)) throw new TypeError("the assumptions must be an array of claims");
  return [text(action, "an action"), JSON.stringify(assume)];
}

/** @param {unknown} bits */
function bitPairs(bits) {
  if (typeof bits !== "object" || bits === null || bits instanceof Map) throw new TypeError("`bits` must be a plain object");
  const pairs = Object.entries(bits).map(([bit, value]) => {
    if (!/^\d+$/.test(bit) || (value !== 0 && value !== 1)) throw new RangeError("`bits` gives numbered bits 0 or 1");
    return [Number(bit), value === 1];
  });
  return JSON.stringify(pairs);
}

/** Only this file can pass one of the module's own games to the constructor. @param {() => wasm.Game} make */
const adopt = (make) => new Game(/** @type {any} */ (acquire(make)));

/** One robot, steered one action at a time. */
export class Game {
  /** @type {wasm.Game | undefined} */
  #handle;

  get #game() {
    return alive(this.#handle);
  }

  /**
   * Hidden bits are 0, or drawn from `seed`, unless `bits` gives them.
   * @param {string | Level} level
   * @param {{bits?: Record<number, 0 | 1>, seed?: number | bigint}} [options]
   */
  constructor(level, { bits = {}, seed, ...others } = {}) {
    const [unknown] = Object.keys(others);
    if (unknown) throw new TypeError(`unknown option \`${unknown}\`; the options are \`bits\` and \`seed\``);
    this.#handle =
      level instanceof wasm.Game
        ? level
        : acquire(() => new wasm.Game(levelText(level), bitPairs(bits), seed === undefined ? seed : seedOf(seed)));
  }

  /**
   * Plays a saved game again.
   * @param {SavedGame | string} saved What `toJSON` gave, or its JSON text.
   * @returns {Game}
   */
  static fromJSON(saved) {
    const source = typeof saved === "string" ? saved : json(saved, "a saved game must be an object or its text");
    return adopt(() => wasm.Game.load(source));
  }

  /**
   * Plays a recording as it was lived, assuming as little as will make each action turn out as logged.
   * @param {string | Level} level
   * @param {Recording} recording
   * @param {{timeoutMs?: number, memoryMib?: number}} [limits]
   * @returns {Game}
   */
  static fromRecording(level, recording, limits) {
    const log = json(recording, "a recording must be an object");
    return adopt(() => wasm.Game.from_recording(levelText(level), log, bounds(limits)));
  }

  /**
   * Takes an action, in which the first read of each fact in `assume` gets the value given there.
   * @param {Data.Action} action
   * @param {Claim[]} [assume]
   * @returns {ActionReport}
   */
  act(action, assume = []) {
    return data(() => this.#game.act(...key(action, assume)));
  }

  /**
   * What `act` would report.
   * @param {Data.Action} action
   * @param {Claim[]} [assume]
   * @returns {ActionReport}
   */
  preview(action, assume = []) {
    return data(() => this.#game.preview(...key(action, assume)));
  }

  /**
   * Takes back the latest action.
   * @returns {boolean} Whether there was one.
   */
  undo() {
    return call(() => this.#game.undo());
  }

  /**
   * This game in another edition of its level. It throws if they differ in anything that bears on play.
   * @param {string | Level} level
   * @returns {Game}
   */
  inLevel(level) {
    return adopt(() => this.#game.in_level(levelText(level)));
  }

  /**
   * The status, the debts and the robot.
   * @returns {GameState}
   */
  state() {
    return data(() => this.#game.state());
  }

  /**
   * The first and the last tick at which the robot has been in the world.
   * @returns {[number, number]}
   */
  get ticks() {
    return data(() => this.#game.ticks());
  }

  /**
   * The world at the robot's own tick.
   * @returns {Data.World}
   */
  world() {
    return data(() => this.#game.world());
  }

  /**
   * The world at any tick, as it was lived. A fraction is rounded down.
   * @param {number} tick
   * @returns {Data.World}
   */
  worldAt(tick) {
    return data(() => this.#game.world_at(finite(tick, "the tick")));
  }

  /**
   * Each self's place at a fractional tick.
   * @param {number} time
   * @returns {Data.Glide[]}
   */
  positionsAt(time) {
    return data(() => this.#game.positions_at(finite(time, "the time")));
  }

  /**
   * The actions so far with their outcomes, which `check` and `view` take as a program.
   * @returns {Recording}
   */
  recording() {
    return data(() => this.#game.recording());
  }

  /**
   * Looks for keys that win from here, or else for how far to undo. With `debts` they may take more on trust, and its
   * `text` is a hint for the player. The time-out is 60 seconds by default.
   * @param {{debts?: boolean, timeoutMs?: number, memoryMib?: number}} [options]
   * @returns {Walkthrough}
   */
  walkthrough({ debts = false, timeoutMs = 60_000, ...limits } = {}) {
    return data(() => this.#game.walkthrough(debts, bounds({ timeoutMs, ...limits })));
  }

  /**
   * The saved form, with the assumptions. `JSON.stringify` calls this.
   * @returns {SavedGame}
   */
  toJSON() {
    return data(() => this.#game.save());
  }

  /**
   * A game that goes its own way from here. It costs the same however long this one is.
   * @returns {Game}
   */
  clone() {
    return adopt(() => this.#game.copy());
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
