// Highlighting and completion for programs and levels. Whether a text is right is for the library to say.

import { completeFromList, ifNotIn, snippet, snippetCompletion } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { ACTIONS, COMMANDS, GATE_SETTINGS, SETTINGS, TILES, fill } from "./glossary.js";
import { openBlocks } from "./outline.js";
import { pastedSheets } from "./sheet.js";
import { entryOf, isInMap, isInString, placeForKey, tablesOf } from "./toml-text.js";

/** @import { Completion, CompletionContext } from "@codemirror/autocomplete" */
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

/**
 * Typing a closing bracket that is there already steps over it. CodeMirror does that only for one that it has added
 * on the caret's line, and not for a completion's.
 */
const stepOverClosers = EditorView.inputHandler.of((view, from, to, typed) => {
  if (from !== to || (typed !== "}" && typed !== ")")) return false;
  const { doc } = view.state;
  const line = doc.lineAt(from);
  const [before, gap] = [doc.sliceString(line.from, from), doc.sliceString(from).search(/\S/)];
  const isSpare = typed === "}" ? openBlocks(doc.toString()) <= 0 : line.text.split("(").length <= line.text.split(")").length;
  if (!isSpare || before.includes("//") || doc.sliceString(from + gap, from + gap + 1) !== typed) return false;
  // The line that was opened for it goes.
  const changes = view.state.changes(line.text.trim() === "" && line.from > 0 ? { from: line.from - 1, to: line.to } : []);
  view.dispatch({ changes, selection: { anchor: changes.mapPos(from + gap + 1) }, userEvent: "input.type", scrollIntoView: true });
  return true;
});

const robotSyntax = StreamLanguage.define({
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

export const robotLanguage = [robotSyntax, Prec.high(stepOverClosers)];

const tileOptions = TILES.map(({ name, form, meaning }) => ({ label: fill(form), detail: name, info: plain(meaning) }));

/**
 * A completion that is written on lines of its own elsewhere in the text.
 * @param {string} template
 * @param {(text: string) => number} placeIn
 * @returns {Completion["apply"]}
 */
const elsewhere = (template, placeIn) => (view, completion, from, to) => {
  view.dispatch({ changes: { from, to: view.state.sliceDoc(to, to + 1) === "\n" ? to + 1 : to }, userEvent: "input.complete" });
  const text = view.state.doc.toString();
  const at = Math.min(placeIn(text), text.length);
  const lead = template.startsWith("[") ? (text.endsWith("\n\n") ? "" : text.endsWith("\n") ? "\n" : "\n\n") : at > 0 && text[at - 1] !== "\n" ? "\n" : "";
  snippet(`${lead}${template}\n`)(view, completion, at, at);
};

/**
 * The keys and tables that the text lacks. TOML counts whatever follows a header as part of its table, so a table
 * goes below all keys, and a key above all tables.
 * @param {string} text
 * @param {number} at
 * @returns {Completion[]}
 */
function settingOptions(text, at) {
  const tables = tablesOf(text);
  const here = tables.findLast(({ from }) => from < at) ?? tables[0];
  const endsTable = /^\S*\s*$/.test(text.slice(at, Math.max(at, here.to)));
  const option = (/** @type {(typeof SETTINGS)[number]} */ { word, template, meaning }) =>
    snippetCompletion(template, { label: word, info: plain(meaning) });
  const general = SETTINGS.flatMap((setting) => {
    const { word, template } = setting;
    if (word.startsWith("[")) {
      if (tables.some(({ name }) => word === `[${name}]`)) return [];
      return endsTable ? option(setting) : { ...option(setting), apply: elsewhere(template, ({ length }) => length) };
    }
    if (entryOf(text, tables[0], word)) return [];
    return here.name ? { ...option(setting), apply: elsewhere(template, placeForKey) } : option(setting);
  });
  const ofGate = here.name === "gate" ? GATE_SETTINGS.filter(({ word }) => !entryOf(text, here, word)) : [];
  return [...ofGate.map(option), ...general];
}

/** @param {CompletionContext} context */
function completeLevel(context) {
  const text = context.state.doc.toString();
  const typed = context.matchBefore(/[^\s"']*/);
  if (!typed || (!typed.text && !context.explicit)) return null;
  if (isInMap(text, context.pos)) {
    // A cell of one character is whole already, and a list would take the Enter that ends its row.
    const options = tileOptions.filter(({ label }) => label.startsWith(typed.text) && label !== typed.text);
    return typed.text.length > 1 && !context.explicit ? null : { from: typed.from, options, filter: false };
  }
  const isAlone = typed.text === context.state.doc.lineAt(context.pos).text.trimEnd();
  if (!isAlone || isInString(text, typed.from) || !/^[[\w]*$/.test(typed.text)) return null;
  return { from: typed.from, options: settingOptions(text, typed.from) };
}

/** @param {string} cell */
const styleOfCell = (cell) => (/^[.#0]$/.test(cell) ? "meta" : /^[$@]/.test(cell) ? "atom" : "keyword");

const levelSyntax = StreamLanguage.define({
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

export const levelLanguage = [levelSyntax, pastedSheets];
