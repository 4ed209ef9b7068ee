// A CodeMirror editor, with the problems of its text underlined and listed.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, snippet } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { button, byId, prose } from "./elements.js";

/** @import { Extension } from "@codemirror/state" */
/** @import { Problem } from "./reading.js" */

const COLOURS = HighlightStyle.define([
  { tag: tags.atom, class: "is-action" },
  { tag: [tags.keyword, tags.propertyName], class: "is-keyword" },
  { tag: [tags.string, tags.number], class: "is-value" },
  { tag: [tags.comment, tags.meta], class: "is-comment" },
]);

/** As an editor holds it. @param {string} text */
export const withLf = (text) => text.replace(/\r\n?/g, "\n");

/** The one change that makes `next` of `text`, and leaves alone what they start and end with. @param {string} text @param {string} next */
function changeTo(text, next) {
  let [from, tail] = [0, 0];
  const shorter = Math.min(text.length, next.length);
  while (from < shorter && text[from] === next[from]) from++;
  while (from + tail < shorter && text.at(-1 - tail) === next.at(-1 - tail)) tail++;
  return { from, to: text.length - tail, insert: next.slice(from, next.length - tail) };
}

/** @typedef {ReturnType<typeof editor>} Editor */

/**
 * @param {"level" | "program"} name
 * @param {{language: Extension, prompt: string, wraps: boolean}} options
 * @param {() => void} onEdit
 */
export function editor(name, { language, prompt, wraps }, onEdit) {
  const extensions = [
    language,
    wraps ? EditorView.lineWrapping : [],
    placeholder(prompt),
    lineNumbers(),
    history(),
    syntaxHighlighting(COLOURS),
    bracketMatching(),
    closeBrackets(),
    indentOnInput(),
    indentUnit.of("    "),
    autocompletion({ icons: false }),
    keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-label": `The ${name}'s text` }),
    EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
  ];
  const view = new EditorView({ parent: byId(`${name}-editor`) });
  /** Each draft has its own undo. @type {Map<string, EditorState>} */
  const shelved = new Map();
  let current = "";

  /** @param {[number, number]} range */
  function goTo([anchor]) {
    view.dispatch({ selection: { anchor: Math.min(anchor, view.state.doc.length) }, scrollIntoView: true });
    view.focus();
  }

  return {
    get text() {
      return view.state.doc.toString();
    },

    /** Turns to a draft, which is no edit. @param {string} id @param {string} doc */
    open(id, doc) {
      shelved.set(current, view.state);
      const known = shelved.get((current = id));
      const fresh = EditorState.create({ doc, extensions });
      view.setState(known?.doc.eq(fresh.doc) ? known : fresh);
    },

    /** One edit, which undo takes back whole. @param {string} text */
    replace(text) {
      view.dispatch({ changes: changeTo(this.text, withLf(text)), annotations: isolateHistory.of("full") });
    },

    /** Writes a statement on a line of its own, at the caret or, if that was never placed, at the end. @param {string} template */
    addStatement(template) {
      const { doc, selection } = view.state;
      const line = doc.lineAt(selection.main.head === 0 && !view.hasFocus ? doc.length : selection.main.head);
      snippet(`${line.text.trim() ? "\n" : ""}${template}${template.includes("${}") ? "" : "${}"}`)(view, null, line.to, line.to);
    },

    undo: () => undo(view),
    redo: () => redo(view),

    /** @param {Problem[]} problems */
    show(problems) {
      const marks = problems.flatMap(({ severity, text, range }) =>
        range ? { severity, message: text, from: range[0], to: range[1] } : [],
      );
      view.dispatch(setDiagnostics(view.state, marks));
      const entry = (/** @type {Problem} */ { severity, text, line, range }) =>
        button(prose(line ? `Line ${line}: ${text}` : text), () => goTo(range ?? [0, 0]), { class: severity });
      byId(`${name}-problems`).replaceChildren(...problems.map(entry));
    },
  };
}
