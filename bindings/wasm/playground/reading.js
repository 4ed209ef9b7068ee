// Has the library read the two texts, and turns its complaints into ranges of them.

import { NovikovError, chart, rangeOf, readLevel, readProgram } from "../js/init.js";
import { entryOf, tablesOf } from "./toml-text.js";

/** @import { Diagnostic } from "../js/api.js" */
/** @import { Chart } from "../generated/viewer/types.js" */

/** @typedef {{severity: "error" | "warning", text: string, line?: number, range?: [number, number]}} Problem */
/** @typedef {ReturnType<typeof inspectLevel>} LevelReading */

/** @param {string} source @param {Diagnostic} diagnostic @returns {Problem} */
export function problemIn(source, { severity, message, help, span }) {
  const text = help ? `${message}; ${help}` : message;
  return span ? { severity, text, line: span.line, range: rangeOf(source, span) } : { severity, text };
}

/**
 * @template {{warnings: Diagnostic[]}} T
 * @param {string} text
 * @param {() => T} read
 * @returns {{text: string, value?: T, problems: Problem[]}}
 */
function attempt(text, read) {
  try {
    const value = read();
    return { text, value, problems: value.warnings.map((warning) => problemIn(text, warning)) };
  } catch (error) {
    if (!(error instanceof NovikovError)) throw error;
    const { diagnostic, message } = error;
    return { text, problems: [diagnostic ? problemIn(text, diagnostic) : { severity: "error", text: message }] };
  }
}

/** A map that came from a sheet with the rest of its text, and whose empty cells the library has skipped. @param {string} text @returns {Problem[]} */
function skippedCells(text) {
  const map = text.includes("\t") && formatOf(text) === "toml" ? entryOf(text, tablesOf(text)[0], "map") : undefined;
  if (!map) return [];
  const lines = text.slice(map.value, map.to).replace(/^["']+|["']+$/g, "").split("\n").filter(Boolean);
  const rows = lines.map((line) => line.split("\t").slice(lines.every((each) => each.startsWith("\t")) ? 1 : 0));
  if (!rows.every(({ length }) => length === rows[0].length) || !rows.flat().includes("")) return [];
  const line = text.slice(0, map.from).split("\n").length;
  return [{ severity: "warning", text: "tabs only separate cells here, so empty cells are skipped; write `.` for floor", line, range: [map.from, map.value] }];
}

/** @param {string} text */
export function inspectLevel(text) {
  const reading = attempt(text, () => {
    const { level, tiles, warnings } = readLevel(text);
    /** @type {Set<string>} */
    const kinds = new Set(tiles.flat().map(({ kind }) => kind));
    return { level, tiles, kinds, warnings, chart: /** @type {Chart} */ (chart(text)) };
  });
  return { ...reading, problems: [...reading.problems, ...skippedCells(text)] };
}

/** @param {string} text */
export const inspectProgram = (text) => attempt(text, () => readProgram(text));

/** @param {string} text A level that the library reads. */
export const formatOf = (text) => (/^\s*\{\s*"/.test(text) ? "json" : /^\s*["']?map["']?\s*=/m.test(text) ? "toml" : "csv");

/** The comment that a TOML level opens with, and its description. @param {LevelReading} reading */
export function lessonOf({ text, value }) {
  const opening = formatOf(text) === "toml" ? (text.match(/^(\s*#.*\n)+/)?.[0] ?? "") : "";
  const lines = opening.split("\n").map((line) => line.replace(/^\s*#+/, "").trim());
  return [...lines.filter((line) => !line.startsWith("allow:")), value?.level.description ?? ""].join(" ").trim();
}
