// Writes a changed map back into a level's text.

import { readLevel } from "../js/init.js";
import { formatOf } from "./reading.js";

/** @import { Level } from "../js/api.js" */

const MAP_LITERAL = /^([ \t]*["']?map["']?[ \t]*=[ \t]*)(?:"""[^]*?"""|'''[^]*?'''|"[^"\n]*"|'[^'\n]*')/gm;

/** The text of each cell, by rows. @param {Level} level */
export const cellsOf = ({ map }) => map.trim().split("\n").map((row) => row.trim().split(/\s+/));

/**
 * The level with these cells. A TOML text keeps all but its map as it is, comments too, and any other becomes TOML.
 * It throws the library's error if that is no level.
 * @param {string} text
 * @param {Level} level What the library has read of `text`.
 * @param {string[][]} cells
 */
export function withCells(text, level, cells) {
  const wanted = readLevel({ ...level, map: cells.map((row) => row.join(" ")).join("\n") });
  const literal = readLevel({ map: wanted.level.map }).toml.match(/"""[^]*"""/)?.[0];
  // A string or a table may hold what looks like the map, so each place is tried.
  for (const { 0: found, 1: key, index } of formatOf(text) === "toml" ? text.matchAll(MAP_LITERAL) : []) {
    const next = text.slice(0, index) + key + literal + text.slice(index + found.length);
    if (reads(next, wanted.level)) return next;
  }
  return wanted.toml;
}

/** @param {string} text @param {Level} level */
function reads(text, level) {
  try {
    return JSON.stringify(readLevel(text).level) === JSON.stringify(level);
  } catch {
    return false;
  }
}
