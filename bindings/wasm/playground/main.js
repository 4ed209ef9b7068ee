// Joins the drafts, the editors, the address and the three modes.

import { init } from "../js/init.js";
import { readAddress, recoverFromReload, writeAddress, writeAddressSoon } from "./address.js";
import { designMode } from "./design.js";
import { drafts } from "./drafts.js";
import { editor, withLf } from "./editor.js";
import { byId, prose, set } from "./elements.js";
import { historyKey, setUpFocus } from "./focus.js";
import { levelLanguage, robotLanguage } from "./languages.js";
import { setUpMenu } from "./menu.js";
import { announce } from "./notice.js";
import { playMode } from "./play.js";
import { programMode } from "./program.js";
import { inspectLevel, lessonOf } from "./reading.js";
import { setUpReference } from "./reference.js";
import { historyAfter } from "./replaced.js";
import { shelf } from "./shelf.js";
import { solver } from "./solver.js";

/** @import { Desk, Mode } from "./desk.js" */
/** @import { Draft, Example } from "./drafts.js" */

/** @param {Example[]} examples @param {WebAssembly.Module} module */
export async function start(examples, module) {
  await init(module);
  const store = drafts(examples, {
    onUnsaved: (isUnsaved) => (byId("unsaved").hidden = !isUnsaved),
    onChangedElsewhere: (id) => (id === desk.draft.id ? catchUp() : levels.show(desk.draft.id)),
    onWonElsewhere() {
      desk.draft = { ...desk.draft, won: store.find(desk.draft.id)?.won };
      showHeading();
    },
  });
  const levels = shelf(store, visit);
  const tabs = [...byId("modes").querySelectorAll("button")];
  let mode = "play";

  /** @type {Desk} */
  const desk = {
    draft: store.all()[0],
    reading: { text: "", problems: [] },
    editors: {
      level: editor("level", { language: levelLanguage, prompt: "A level, in TOML or CSV", wraps: false }, levelEdited),
      program: editor("program", { language: robotLanguage, prompt: "Type here, or press the commands below.", wraps: true }, programEdited),
    },
    get example() {
      const example = store.exampleOf(desk.draft.id);
      return example?.level === desk.draft.level ? example : undefined;
    },
    get solution() {
      return desk.example?.solution ?? desk.reading.value?.level.solution ?? undefined;
    },
    get goToNext() {
      return levels.goToNext;
    },
    newSolver: () => solver(module),
    turnTo,

    keep(changes) {
      const { won } = store.update(desk.draft, changes);
      desk.draft = { ...desk.draft, ...changes, won };
    },

    markWon() {
      if (desk.draft.won || (store.exampleOf(desk.draft.id) && !desk.example)) return;
      store.markWon(desk.draft);
      desk.draft = { ...desk.draft, won: true };
      showHeading();
    },

    useProgram(program) {
      desk.keep({ replaced: historyAfter(desk.draft, program), offered: withLf(program) });
      desk.editors.program.replace(program);
      turnTo("program");
    },
  };
  setUpFocus();
  setUpReference();
  setUpMenu(desk, store, { visit, mode: () => mode });
  /** @type {Record<string, Mode>} */
  const modes = { play: playMode(desk), program: programMode(desk), design: designMode(desk) };

  function showHeading() {
    const { id, title, won } = desk.draft;
    [byId("title").textContent, byId("won").hidden, document.title] = [title, !won, `${title} · novikov`];
    byId("lesson-text").replaceChildren(...prose(lessonOf(desk.reading)));
    levels.show(id);
  }

  /** A level with an error keeps the title that it had. */
  const titleRead = () => (desk.reading.value ? (desk.reading.value.level.title ?? "Untitled level") : desk.draft.title);

  function levelEdited() {
    const level = desk.editors.level.text;
    desk.reading = inspectLevel(level);
    // An example's mark is for the level as it came.
    const won = desk.draft.won && (level === desk.draft.level || Boolean(store.exampleOf(desk.draft.id)));
    edited({ level, title: titleRead(), won });
    showHeading();
  }

  function programEdited() {
    edited({ program: desk.editors.program.text });
  }

  /** @param {Partial<Draft>} changes */
  function edited(changes) {
    desk.keep(changes);
    writeAddressSoon(desk.draft, mode);
    modes[mode].show();
  }

  /** @param {string} next */
  function enter(next) {
    modes[mode].hide();
    mode = Object.hasOwn(modes, next) ? next : "play";
    for (const tab of tabs) {
      set(tab, { "aria-pressed": String(tab.value === mode) });
      byId(tab.value).hidden = tab.value !== mode;
    }
    modes[mode].show();
  }

  /** @param {string} next */
  function turnTo(next) {
    enter(next);
    writeAddress(desk.draft, mode);
  }

  /** Writes nothing to the storage. @param {Draft} draft @param {string} inMode */
  function show(draft, inMode) {
    desk.draft = draft;
    desk.editors.level.open(draft.id, draft.level);
    desk.editors.program.open(draft.id, draft.program);
    desk.reading = inspectLevel(draft.level);
    showHeading();
    enter(inMode);
  }

  /** @param {Draft} draft @param {string} inMode */
  function open(draft, inMode) {
    store.latest = draft.id;
    show(draft, inMode);
    if (titleRead() === draft.title) return;
    desk.keep({ title: titleRead() });
    showHeading();
  }

  /** Takes up what another tab has done to the draft. */
  function catchUp() {
    if (store.isDeleted(desk.draft.id)) {
      announce(`“${desk.draft.title}” was deleted in another tab.`);
      show(store.all()[0], mode);
      writeAddress(desk.draft, mode);
    } else {
      show(store.find(desk.draft.id) ?? desk.draft, mode);
      writeAddressSoon(desk.draft, mode);
    }
  }

  /** Opens a draft in such a way that Back leaves it. @param {Draft} draft */
  function visit(draft, inMode = mode) {
    const how = store.isDeleted(desk.draft.id) ? "replaceState" : "pushState";
    writeAddress(desk.draft, mode);
    open(draft, inMode);
    writeAddress(desk.draft, mode, how);
  }

  function followAddress() {
    const { id, mode: wanted = "play", texts, isCut } = readAddress();
    const isDeleted = store.isDeleted(id ?? "");
    let named = store.kept(id ?? "");
    if (isDeleted) announce("That level was deleted.");
    else if (!named && isCut) announce("This link was cut short, so nothing was opened from it. Ask for it again, or for the files.");
    else if (!named && texts) named = store.adopt(texts, id === undefined ? "link" : "own");
    open(named ?? store.find(id ?? store.latest) ?? store.all()[0], wanted);
    writeAddress(desk.draft, mode);
  }

  for (const tab of tabs) tab.addEventListener("click", () => turnTo(tab.value));
  addEventListener("keydown", (event) => {
    const way = historyKey(event);
    if (!way) return;
    event.preventDefault();
    modes[mode][way]?.();
  });
  addEventListener("popstate", followAddress);
  // A page that the browser has kept for Back heard of no changes meanwhile.
  addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
  byId("app").hidden = false;
  recoverFromReload();
  followAddress();
}
