// A user's values as the module knows them: by a JSON text that is the same just for those of equal structure.

const DEEPEST = 100;

/** A part of a value that has no such text. */
class Misfit {
  path = "";

  /** @param {string} what */
  constructor(what) {
    this.what = what;
  }
}

/** What a value is, for an error. @param {unknown} value */
export function kindOf(value) {
  if (value === null || value === undefined || typeof value === "number") return String(value);
  return typeof value === "object" ? `an instance of ${value.constructor?.name || "a class"}` : `a ${typeof value}`;
}

/** @param {any} value @param {number} depth @returns {string} */
function write(value, depth) {
  if (typeof value === "string") return JSON.stringify(value);
  // This writes -0 as 0.
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  if (typeof value !== "object") throw new Misfit(kindOf(value));
  if (depth === DEEPEST) throw new Misfit(`part of itself, or more than ${DEEPEST} deep`);
  const isArray = Array.isArray(value);
  // A plain object may come from another realm, such as a frame, with an `Object.prototype` of its own.
  if (!isArray && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype)) throw new Misfit(kindOf(value));
  if (!isArray && Object.getOwnPropertySymbols(value).length > 0) throw new Misfit("an object with a symbol for a key");
  let parts = "";
  for (const key of isArray ? value.keys() : Object.keys(value).sort()) {
    if (!isArray && value[key] === undefined) continue;
    try {
      parts += (parts && ",") + (isArray ? "" : `${JSON.stringify(key)}:`) + write(value[key], depth + 1);
    } catch (error) {
      if (error instanceof Misfit && depth < 8) error.path = (isArray ? `[${key}]` : `.${key}`) + error.path;
      throw error;
    }
  }
  return isArray ? `[${parts}]` : `{${parts}}`;
}

/** @param {unknown} value @param {"actor" | "fact" | "event" | "choice"} kind */
export function textOf(value, kind) {
  try {
    // In an answer, null says that there is none.
    if (value === null) throw new Misfit("null");
    return write(value, 0);
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    const rule = "it must be a string, a finite number, a boolean, or an array or a plain object of those and nulls";
    const message = `the ${kind} can't be compared by structure, since ${kind}${error.path} is ${error.what}; ${rule}`;
    throw new TypeError(message, { cause: error });
  }
}

/** Such a text is no JSON, so it can stand for itself. */
const WORDS = /^(?!(true|false|null)$)\p{L}[\p{L}\p{N} _-]*$/u;

/** The module knows a choice by a name, which also appears in sentences. @param {unknown} choice */
export const nameOf = (choice) => (typeof choice === "string" && WORDS.test(choice) ? choice : textOf(choice, "choice"));

/** @param {string | null} name */
export const choiceOf = (name) => (name ? (WORDS.test(name) ? name : JSON.parse(name)) : null);

/** An act, a deed or a key from the module, with its choice in place of that name. @param {any} record */
export const withChoice = (record) => record && { ...record, choice: choiceOf(record.choice) };
