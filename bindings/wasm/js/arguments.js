// Checks arguments on their way into any of the modules.

/**
 * Reaching a limit throws a `NovikovError` of the kind "stopped".
 * @typedef {object} Limits
 * @property {number} [timeoutMs] The time-out. There is none by default.
 * @property {number} [memoryMib] The budget of working memory, 1024 by default.
 */

/** @param {unknown} value @param {string} name @returns {string} */
export function text(value, name) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
  return value;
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

/**
 * An unknown key is refused, or a misspelt time-out would be none.
 * @param {Limits} [limits]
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
