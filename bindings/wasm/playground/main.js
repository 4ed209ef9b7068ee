// Joins the drafts, the editors, the address and the three modes.

import { init } from "../js/init.js";
import { readAddress, writeAddress, writeAddressSoon } from "./address.js";
import { designMode } from "./design.js";
import { drafts } from "./drafts.js";
import { editor } from "./editor.js";
import { byId, prose, set } from "./elements.js";
import { levelLanguage, robotLanguage } from "./languages.js";
import { setUpMenu } from "./menu.js";
import { playMode } from "./play.js";
import { programMode } from "./program.js";
import { inspectLevel, lessonOf } from "./reading.js";
import { setUpReference } from "./reference.js";
import { shelf } from "./shelf.js";
import { solver } from "./solver.js";

/** @import { Desk, Mode } from "./desk.js" */
/** @import { Draft, Example } from "./drafts.js" */

/** @param {Example[]} examples @param {WebAssembly.Module} module */
export async function start(examples, module) {
  await init(module);
  const store = drafts(examples, {
    onUnsaved: (isUnsaved) => (byId("unsaved").hidden = !isUnsaved),
    onChangedElsewhere(id) {
      if (id === desk.draft.id) open(store.find(id) ?? store.save(desk.draft), mode);
      else levels.show(desk.draft.id);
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
      level: editor("level", { language: levelLanguage, prompt: "A level, in TOML or CSV", wraps: false }, edited),
      program: editor("program", { language: robotLanguage, prompt: "Type here, or press the commands below.", wraps: true }, edited),
    },
    get example() {
      const example = store.exampleOf(desk.draft.id);
      return example?.level === desk.draft.level ? example : undefined;
    },
    get goToNext() {
      return levels.goToNext;
    },
    newSolver: () => solver(module),
    keep: (changes) => (desk.draft = store.save({ ...desk.draft, ...changes })),
    turnTo,

    markWon() {
      if (desk.draft.won || (store.exampleOf(desk.draft.id) && !desk.example)) return;
      desk.keep({ won: true });
      showHeading();
    },

    useProgram(program) {
      const { program: present, earlier, offered } = desk.draft;
      const isOwnWork = present.trim() !== "" && present !== offered;
      desk.keep({ earlier: isOwnWork ? present : earlier, offered: program === earlier ? undefined : program });
      desk.editors.program.replace(program);
      turnTo("program");
    },
  };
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

  function readLevel() {
    desk.reading = inspectLevel(desk.draft.level);
    const title = desk.reading.value ? (desk.reading.value.level.title ?? "Untitled level") : desk.draft.title;
    if (title !== desk.draft.title) desk.keep({ title });
    showHeading();
  }

  function edited() {
    const [level, program] = [desk.editors.level.text, desk.editors.program.text];
    const isNewLevel = level !== desk.draft.level;
    // An example's mark is for the level as it came.
    desk.keep({ level, program, won: desk.draft.won && (!isNewLevel || Boolean(store.exampleOf(desk.draft.id))) });
    writeAddressSoon(desk.draft, mode);
    if (isNewLevel) readLevel();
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

  /** @param {Draft} draft @param {string} inMode */
  function open(draft, inMode) {
    desk.draft = draft;
    store.latest = draft.id;
    desk.editors.level.open(draft.id, draft.level);
    desk.editors.program.open(draft.id, draft.program);
    readLevel();
    enter(inMode);
  }

  /** Opens a draft in such a way that Back leaves it. @param {Draft} draft */
  function visit(draft, inMode = mode) {
    // The entry of a deleted draft must not hold its texts, or Back would bring them in again.
    const how = store.find(desk.draft.id) ? "pushState" : "replaceState";
    writeAddress(desk.draft, mode);
    open(draft, inMode);
    writeAddress(desk.draft, mode, how);
  }

  function followAddress() {
    const { id, mode: wanted = "play", texts } = readAddress();
    const named = store.kept(id ?? "") ?? (texts ? store.adopt(texts) : undefined);
    open(named ?? store.find(id ?? store.latest) ?? store.all()[0], wanted);
    writeAddress(desk.draft, mode);
  }

  for (const tab of tabs) tab.addEventListener("click", () => turnTo(tab.value));
  // A button that was clicked gives up the focus, so that Space is the robot's and doesn't press it again.
  addEventListener("click", ({ detail }) => {
    const focused = document.activeElement;
    if (detail > 0 && focused instanceof HTMLButtonElement && !focused.closest("#viewer, dialog")) focused.blur();
  });
  addEventListener("popstate", followAddress);
  byId("app").hidden = false;
  followAddress();
}
