// Checks arguments on their way into the module, and decodes what comes out.

import { acquire, alive, call, release } from "./instance.js";

/** @import { Listing } from "../generated/novikov_wasm.js" */

/** @param {() => string} job @returns {any} */
export function data(job) {
  return JSON.parse(call(job));
}

/** @param {unknown} value @param {string} name @returns {string} */
export function text(value, name) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
  return value;
}

/** @param {unknown} queries @returns {string[]} */
export function queryTexts(queries) {
  if (!Array.isArray(queries)) throw new TypeError("the queries must be an array");
  return queries.map((query) => text(query, "a query"));
}

/** @param {unknown} value @param {string} name @returns {number} */
export function finite(value, name) {
  if (typeof value !== "number" || !Number.isFinite(value)) throw new TypeError(`${name} must be a finite number`);
  return value;
}

/** @param {number | bigint} seed @returns {bigint} */
export function seedOf(seed) {
  const whole = BigInt(seed);
  if (BigInt.asUintN(64, whole) !== whole) throw new RangeError("the seed must be from 0 to 2^64 - 1");
  return whole;
}

/** @param {unknown} value @param {string} expected @returns {string} */
export function json(value, expected) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) throw new TypeError(expected);
  return JSON.stringify(value);
}

/** @param {unknown} source @returns {Uint8Array} */
export function bytes(source) {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  const read = typeof source === "string" ? source : json(source, "the source must be a string, bytes or an object");
  return new TextEncoder().encode(read);
}

/** @param {unknown} level @returns {string} */
export function levelText(level) {
  if (typeof level === "string") return level;
  return json(level, "a level must be a string or an object; `readLevel` takes bytes");
}

/** @param {unknown} program @returns {string | undefined} */
export function programText(program) {
  if (program === undefined || program === null || typeof program === "string") return program ?? undefined;
  if (Object.hasOwn(program, "timeoutMs") || Object.hasOwn(program, "memoryMib")) {
    throw new TypeError("the limits come after the program; give `null` for the level's own");
  }
  return json(program, "a program must be a string or a recording; `readProgram` takes bytes");
}

/**
 * An unknown key is refused, or a misspelt time-out would be none.
 * @param {{timeoutMs?: number, memoryMib?: number}} [limits]
 * @returns {Float64Array}
 */
export function bounds(limits = {}) {
  if (typeof limits !== "object" || limits === null) throw new TypeError("the limits must be an object");
  const { timeoutMs, memoryMib, ...others } = limits;
  const [unknown] = Object.keys(others);
  if (unknown) throw new TypeError(`unknown option \`${unknown}\`; the limits are \`timeoutMs\` and \`memoryMib\``);
  return Float64Array.from(Object.entries({ timeoutMs, memoryMib }), ([name, value]) => {
    if (value === undefined) return NaN;
    if (typeof value !== "number" || !(value >= 0)) throw new RangeError(`${name} must be a number, 0 or more`);
    return value;
  });
}

/**
 * Frees the list once it ends or a loop over it is left. After an error or an early `free` it throws at each step, so
 * that a list that was cut short never looks complete.
 * @param {() => Listing} start
 * @returns {import("./api.js").List<any>}
 */
export function listed(start) {
  /** @type {Listing | undefined} */
  let listing = acquire(start);
  /** @type {unknown} */
  let failure;
  /** @returns {IteratorReturnResult<undefined>} */
  const close = () => {
    release(listing);
    listing = undefined;
    return { done: true, value: undefined };
  };
  const iterator = {
    next() {
      if (failure) throw failure;
      try {
        const value = data(() => (listing ? alive(listing).advance() : "null"));
        return value === null ? close() : { done: false, value };
      } catch (error) {
        failure = error;
        close();
        throw error;
      }
    },
    return: close,
    free() {
      if (listing) failure = new TypeError("it has been freed");
      close();
    },
    [Symbol.dispose]() {
      iterator.free();
    },
  };
  // The prototype of all built-in iterators has `Symbol.iterator`, and `take` and the like where they exist.
  return Object.setPrototypeOf(iterator, Object.getPrototypeOf(Object.getPrototypeOf([].values())));
}
