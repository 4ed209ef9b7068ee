// Highlighting and completion for programs and levels. Whether a text is right is for the library to say.

import { completeFromList, ifNotIn, snippetCompletion } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";

import { ACTIONS, COMMANDS, SETTINGS, TILES, fill } from "./glossary.js";

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { Command } from "./glossary.js" */

const ACTION_NAMES = new Set(["slp", ...ACTIONS.map(({ word }) => word)]);
const KEYWORDS = new Set(COMMANDS.map(({ word }) => word));

/** @param {string} meaning */
const plain = (meaning) => meaning.replaceAll("`", "");

/** @param {Command} command */
export const templateOf = ({ word, template }) => template ?? `${word};`;

const completeCommand = completeFromList(
  COMMANDS.map((command) =>
    snippetCompletion(templateOf(command), { label: command.word, detail: command.name, info: plain(command.meaning) }),
  ),
);

/** @param {CompletionContext} context */
function completeProgram(context) {
  const argument = context.matchBefore(/\([^)]*/);
  if (!argument) return completeCommand(context);
  if (!context.matchBefore(/\bfun\s*\([\w-]*/)) return null;
  const names = Array.from(context.state.doc.toString().matchAll(/\bdef\s*\(\s*([\w-]+)/g), ([, name]) => name);
  return { from: argument.from + 1, options: [...new Set(names)].map((label) => ({ label })), validFor: /^[\w-]*$/ };
}

export const robotLanguage = StreamLanguage.define({
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^\d+(?![\w-])/)) return "number";
    if (stream.match(/^[\w-]+/)) {
      if (stream.string[stream.start - 1] === "(") return "string";
      return ACTION_NAMES.has(stream.current()) ? "atom" : KEYWORDS.has(stream.current()) ? "keyword" : null;
    }
    const sign = stream.next();
    state.depth = Math.max(0, state.depth + Number(sign === "{") - Number(sign === "}"));
    return null;
  },
  indent: ({ depth }, after, { unit }) => Math.max(0, depth - Number(after.startsWith("}"))) * unit,
  languageData: {
    autocomplete: ifNotIn(["comment"], completeProgram),
    commentTokens: { line: "//" },
    closeBrackets: { brackets: ["(", "{"] },
    indentOnInput: /^\s*\}$/,
  },
});

const tileOptions = TILES.map(({ name, form, meaning }) => ({ label: fill(form), detail: name, info: plain(meaning) }));
const settingOptions = SETTINGS.map(({ word, template, meaning }) =>
  snippetCompletion(template, { label: word, info: plain(meaning) }),
);

/** @param {CompletionContext} context */
function completeLevel(context) {
  const before = context.state.sliceDoc(0, context.pos);
  const typed = context.matchBefore(/[^\s"']*/);
  if (!typed || (!typed.text && !context.explicit)) return null;
  if (/^\s*map\s*=\s*("""|'''|"|')[^"']*(?![^])/m.test(before)) {
    // A cell of one character is whole already, and a list would take the Enter that ends its row.
    const options = tileOptions.filter(({ label }) => label.startsWith(typed.text) && label !== typed.text);
    return typed.text.length > 1 && !context.explicit ? null : { from: typed.from, options, filter: false };
  }
  const isInText = before.split(/"""|'''/).length % 2 === 0;
  const startsLine = typed.from === context.state.doc.lineAt(context.pos).from;
  return startsLine && !isInText && /^[[\w]*$/.test(typed.text) ? { from: typed.from, options: settingOptions } : null;
}

/** @param {string} cell */
const styleOfCell = (cell) => (/^[.#0]$/.test(cell) ? "meta" : /^[$@]/.test(cell) ? "atom" : "keyword");

export const levelLanguage = StreamLanguage.define({
  startState: () => ({ key: "", quote: "" }),
  token(stream, state) {
    if (stream.eatSpace()) return null;
    if (state.quote) {
      if (stream.match(state.quote)) state.quote = "";
      else if (state.key === "map" && stream.match(/^[^\s"']+/)) return styleOfCell(stream.current());
      else if (!stream.match(/^\\./)) stream.next();
      if (stream.eol() && state.quote.length === 1) state.quote = "";
      return "string";
    }
    if (stream.match(/^#(?![,;\t]).*/)) return "comment";
    if (stream.match(/^[\w-]+(?=\s*=)/)) {
      state.key = stream.current();
      return "propertyName";
    }
    if (stream.match(/^("""|'''|"|')/)) {
      state.quote = stream.current();
      return "string";
    }
    if (stream.sol() && stream.match(/^\[+[a-z][\w.]*\]+/)) return "propertyName";
    if (stream.match(/^[^\s,;="'[\]]+/)) return state.key ? "number" : styleOfCell(stream.current());
    stream.next();
    return null;
  },
  languageData: { autocomplete: completeLevel, commentTokens: { line: "#" }, closeBrackets: { brackets: [] } },
});
