// Finds keys and tables in a TOML text, and changes one without touching the rest. It is no parser, and the text may be
// half written, so whoever needs certainty has the library read the result.

/** @typedef {{from: number, to: number}} Range */
/** @typedef {Range & {name: string}} Table It runs from its header to its last value. The top one has no name. */

const STRING_OR_COMMENT = /"""(?:\\[^]|[^\\])*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#.*/g;

/** The text with each comment blanked, and each string but a quoted word made one run of quotes. @param {string} text */
const masked = (text) =>
  text.replace(STRING_OR_COMMENT, (part) => (/^["']\w+["']$/.test(part) ? part : (part[0] === "#" ? " " : '"').repeat(part.length)));

/** @param {string} text @returns {Table[]} */
export function tablesOf(text) {
  const mask = masked(text);
  const headers = Array.from(mask.matchAll(/^[ \t]*\[\[?([^[\]\n,]+)\]\]?[ \t]*$/gm), ({ 1: name, index }) => ({
    name: name.replace(/[\s"']/g, ""),
    from: index,
  }));
  return [{ name: "", from: 0 }, ...headers].map(({ name, from }, at) => ({
    name,
    from,
    to: from + mask.slice(from, headers[at]?.from).trimEnd().length,
  }));
}

/** Where `key` and its value are. @param {string} text @param {Table} table @param {string} key */
export function entryOf(text, { from, to }, key) {
  const pattern = new RegExp(String.raw`^([ \t]*["']?${key}["']?[ \t]*=[ \t]*)(\[[^\]]*\]|\S*)`, "m");
  const found = masked(text).slice(from, to).match(pattern);
  if (!found) return undefined;
  const start = from + (found.index ?? 0);
  return { from: start, value: start + found[1].length, to: start + found[0].length };
}

/** @param {string} text @param {number} at */
export const endOfLine = (text, at) => (text + "\n").indexOf("\n", at);

/** Where a new key of the top table goes: above the map, or else last. @param {string} text */
export function placeForKey(text) {
  const [top] = tablesOf(text);
  return entryOf(text, top, "map")?.from ?? (top.to === 0 ? 0 : endOfLine(text, top.to) + 1);
}

/** Whether `at` is inside the map's string. @param {string} text @param {number} at */
export function isInMap(text, at) {
  return /^[ \t]*["']?map["']?[ \t]*=[ \t]*("""|'''|"|')(?:(?!\1)[^])*(?![^])/m.test(text.slice(0, at));
}

/** Whether `at` is inside a string of several lines. @param {string} text @param {number} at The start of a line. */
export const isInString = (text, at) => masked(text.slice(0, at)).endsWith('"');

/** @param {string} text @param {Range} range @param {string} insert */
const spliced = (text, { from, to }, insert) => text.slice(0, from) + insert + text.slice(to);

/** @param {string} text @param {Table} table @param {string} key @param {string | undefined} literal None removes the key. */
export function withKey(text, table, key, literal) {
  const entry = entryOf(text, table, key);
  if (entry && literal) return spliced(text, { from: entry.value, to: entry.to }, literal);
  if (entry) return spliced(text, { from: entry.from, to: entry.to + (text.slice(entry.to).match(/^[ \t]*\n?/)?.[0].length ?? 0) }, "");
  if (!literal) return text;
  const at = table.name ? endOfLine(text, table.to) : placeForKey(text);
  return spliced(text, { from: at, to: at }, table.name ? `\n${key} = ${literal}` : `${key} = ${literal}\n`);
}

/** @param {string} text @param {string} header */
export const withTable = (text, header) => `${text.trimEnd()}\n\n${header}\n`;

/** @param {string} text @param {Table} table */
export function withoutTable(text, { from, to }) {
  return spliced(text, { from: text.slice(0, from).trimEnd().length, to: endOfLine(text, to) }, "");
}
