// Writes a changed map or changed settings back into a level's text.

import { readLevel } from "../js/init.js";
import { formatOf } from "./reading.js";
import { entryOf, tablesOf, withKey, withTable, withoutTable } from "./toml-text.js";

/** @import { Level } from "../js/api.js" */

/** @typedef {NonNullable<Level["gate"]>[number]} Gate */
/** @typedef {Partial<Pick<Level, "map" | "rewinds" | "deadline" | "gate">>} Changes */

/** The text of each cell, by rows. @param {Level} level */
export const cellsOf = ({ map }) => map.trim().split("\n").map((row) => row.trim().split(/\s+/));

/** @param {string[][]} cells */
export const mapOf = (cells) => cells.map((row) => row.join(" ")).join("\n");

/** @param {unknown} a @param {unknown} b */
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** What a key's absence means has no literal. @param {number | number[] | boolean | null | undefined} value */
function literalOf(value) {
  if (Array.isArray(value)) return value.length > 0 ? `[${value.join(", ")}]` : undefined;
  return typeof value === "number" || value ? String(value) : undefined;
}

/** @param {string} text @param {Gate[]} old @param {Gate[]} gates The same, with one changed, added or removed. */
function withGates(text, old, gates) {
  const tableOf = (/** @type {number} */ index) => tablesOf(text).filter(({ name }) => name === "gate")[index];
  const index = (gates.length < old.length ? old : gates).findIndex((_, at) => !isSame(old[at], gates[at]));
  if (gates.length > old.length) text = withTable(text, "[[gate]]");
  if (!tableOf(index)) return text;
  if (gates.length < old.length) return withoutTable(text, tableOf(index));
  for (const key of /** @type {const} */ (["signal", "all", "none", "latch"])) {
    if (!isSame(old[index]?.[key], gates[index][key])) text = withKey(text, tableOf(index), key, literalOf(gates[index][key]));
  }
  return text;
}

/** Changes only the keys that differ. @param {string} text @param {Level} old @param {Level} level */
function patched(text, old, level) {
  /** @param {string} key @param {string | undefined} literal */
  const put = (key, literal) => (text = withKey(text, tablesOf(text)[0], key, literal));
  if (level.map !== old.map) put("map", readLevel({ map: level.map }).toml.match(/"""[^]*"""/)?.[0]);
  if (level.rewinds !== old.rewinds) put("rewinds", literalOf(level.rewinds || null));
  if (level.deadline !== old.deadline) put("deadline", literalOf(level.deadline));
  if (Number(level.format) > Number(old.format) && entryOf(text, tablesOf(text)[0], "format")) put("format", literalOf(level.format));
  return withGates(text, old.gate ?? [], level.gate ?? []);
}

/** @param {string} text @param {Level} level */
function reads(text, level) {
  try {
    return isSame(readLevel(text).level, level);
  } catch {
    return false;
  }
}

/**
 * The level with these changes. A TOML text keeps all else as it is, comments too. Any other, and one that spells its
 * gates in some other way than as `[[gate]]`, is written afresh. It throws the library's error if that is no level.
 * @param {string} text
 * @param {Level} level What the library has read of `text`.
 * @param {Changes} changes
 */
export function withChanges(text, level, changes) {
  const wanted = readLevel({ ...level, ...changes });
  if (isSame(wanted.level, level)) return { text, isAfresh: false };
  const next = formatOf(text) === "toml" ? patched(text, level, wanted.level) : "";
  return reads(next, wanted.level) ? { text: next, isAfresh: false } : { text: wanted.toml, isAfresh: true };
}
