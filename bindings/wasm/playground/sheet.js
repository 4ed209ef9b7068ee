// Cells that are pasted from a spreadsheet into a TOML map, where white space only separates and would swallow the empty ones.

import { EditorState } from "@codemirror/state";

import { announce } from "./notice.js";
import { isInMap } from "./toml-text.js";

/** The rows with `.` for each empty cell, if `text` is a sheet. @param {string} text */
function asRows(text) {
  const lines = text.replace(/^\n+|\n+$/g, "").split("\n");
  const separator = ["\t", ",", ";"].find((sign) => text.includes(sign)) ?? "\t";
  const rows = lines.map((line) => line.split(separator).map((cell) => cell.trim().replace(/^"([^"]*)"$/, "$1")));
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const filled = rows.flat().filter(Boolean);
  const empty = width * rows.length - filled.length;
  if (filled.length === 0 || filled.some((cell) => /[\s"']/.test(cell)) || (width === 1 && empty === 0)) return undefined;
  const map = rows.map((row) => Array.from({ length: width }, (_, x) => row[x] || ".").join(" ")).join("\n");
  return { insert: `${text.startsWith("\n") ? "\n" : ""}${map}${text.endsWith("\n") ? "\n" : ""}`, empty };
}

/** A phone's keyboard pastes as if it typed, so any input counts. */
export const pastedSheets = EditorState.transactionFilter.of((transaction) => {
  if (!transaction.isUserEvent("input")) return transaction;
  /** @type {{from: number, to: number, text: string}[]} */
  const edits = [];
  transaction.changes.iterChanges((from, to, _from, _to, inserted) => edits.push({ from, to, text: inserted.toString() }));
  if (edits.length !== 1) return transaction;
  const [{ from, to, text }] = edits;
  const sheet = asRows(text);
  if (!sheet || !isInMap(transaction.startState.doc.toString(), from)) return transaction;
  if (sheet.empty > 0) announce("The sheet's empty cells are written as floor.");
  const { insert } = sheet;
  return { changes: { from, to, insert }, selection: { anchor: from + insert.length }, userEvent: "input.paste", scrollIntoView: true };
});
