// One draft for each level, each under its own key in the browser's storage, and written with every edit.
//
// Tabs share the storage, which has no locks, so a tab's copy of a draft may be stale. Therefore a draft's key is
// written only when the user acts. A win, which any tab may find at any time, has a key of its own.

import { givenAfter } from "./credit.js";
import { withLf } from "./editor.js";
import { historyAfter } from "./replaced.js";

/** @import { SavedGame } from "../js/api.js" */

/** @typedef {{id: string, chapter: string, title: string, level: string, solution: string}} Example */
/** @typedef {{level: string, program: string}} Texts */
/** @typedef {{program: string, isOwn: boolean}} Replaced `isOwn` if the user wrote or edited it. */

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} title
 * @property {string} level
 * @property {string} program
 * @property {Replaced[]} [replaced] The programs that a solution, a mend, a play or a file has replaced, newest first.
 * @property {string} [offered] What replaced the last of them.
 * @property {string[]} [given] The gists of the programs that the page or a link has handed over.
 * @property {boolean} [isForLinks] Whether links bring their programs for this level here, since another draft has the user's.
 * @property {SavedGame} [game]
 * @property {boolean} [won]
 */

const [DRAFT, WON, LATEST] = ["novikov draft ", "novikov won ", "novikov latest"];

/** Takes a deleted draft's place, so that the texts in an old address don't bring it back. */
const TOMBSTONE = '{"deleted":true}';

/** A draft of format 2 has one `earlier` program, and no history. @param {string} json */
function parse(json) {
  const { earlier, ...stored } = JSON.parse(json);
  return earlier ? { ...stored, replaced: [...(stored.replaced ?? []), { program: earlier, isOwn: true }] } : stored;
}

/** @typedef {ReturnType<typeof drafts>} Drafts */

/**
 * @param {Example[]} examples
 * @param {object} listeners
 * @param {(isUnsaved: boolean) => void} listeners.onUnsaved
 * @param {(id: string) => void} listeners.onChangedElsewhere
 * @param {() => void} listeners.onWonElsewhere
 */
export function drafts(examples, { onUnsaved, onChangedElsewhere, onWonElsewhere }) {
  /** What the storage has refused lasts as long as the page. @type {Map<string, string>} */
  const unsaved = new Map();

  /** Storage throws when it is blocked or full. @template T @param {(storage: Storage) => T} use */
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  }

  /** @param {string} key */
  const read = (key) => unsaved.get(key) ?? withStorage((storage) => storage.getItem(key));

  /** @param {string} key @param {string} value */
  function write(key, value) {
    const isStored = withStorage((storage) => {
      storage.setItem(key, value);
      return true;
    });
    if (isStored) unsaved.delete(key);
    else unsaved.set(key, value);
    onUnsaved(unsaved.size > 0);
  }

  /** @param {string} id */
  const exampleOf = (id) => examples.find((example) => example.id === id);

  /** @param {string} id */
  const isDeleted = (id) => read(DRAFT + id) === TOMBSTONE;

  /** A win is of one text of the level, but an example's outlasts the site's changes to it. @param {Draft} draft */
  const markOf = ({ id, level }) => (exampleOf(id) ? "won" : level);

  /** @param {Draft} draft @returns {Draft} */
  const withWin = (draft) => ({ ...draft, won: draft.won || read(WON + draft.id) === markOf(draft) });

  /** @param {string} id @returns {Draft | undefined} */
  function kept(id) {
    let draft;
    try {
      draft = { level: exampleOf(id)?.level, ...parse(read(DRAFT + id) ?? "{}"), id };
    } catch {
      return undefined;
    }
    return [draft.title, draft.level, draft.program].every((text) => typeof text === "string") ? withWin(draft) : undefined;
  }

  /** @param {Example} example @returns {Draft} */
  const draftOf = ({ id, title, level }) => kept(id) ?? withWin({ id, title, level, program: "" });

  /** @param {Draft} draft */
  function save(draft) {
    // An example that is as it came is left out, so that it follows the site.
    const level = draft.level === exampleOf(draft.id)?.level ? undefined : draft.level;
    if (!isDeleted(draft.id)) write(DRAFT + draft.id, JSON.stringify({ ...draft, level }));
    return draft;
  }

  /** The examples in order, and then one's own levels, oldest first. */
  function all() {
    const keys = new Set([...(withStorage(Object.keys) ?? []), ...unsaved.keys()]);
    const ids = [...keys].filter((key) => key.startsWith(DRAFT)).map((key) => key.slice(DRAFT.length));
    const own = ids.filter((id) => !exampleOf(id)).sort();
    return [...examples.map(draftOf), ...own.flatMap((id) => kept(id) ?? [])];
  }

  /** @param {Texts & Partial<Omit<Draft, "id">>} texts */
  const create = (texts) =>
    save({ id: `own ${Date.now()} ${crypto.getRandomValues(new Uint32Array(1))}`, title: "Untitled level", ...texts });

  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(DRAFT)) onChangedElsewhere(key.slice(DRAFT.length));
    else if (key?.startsWith(WON)) onWonElsewhere();
  });

  return {
    exampleOf,
    isDeleted,
    kept,
    all,
    create,

    /** @param {string} id */
    find(id) {
      const example = exampleOf(id);
      return example ? draftOf(example) : kept(id);
    },

    /** Changes some parts, and leaves the others as they are stored. @param {Draft} draft @param {Partial<Draft>} changes */
    update: (draft, changes) => withWin(save({ ...(kept(draft.id) ?? draft), ...changes })),

    /** @param {Draft} draft */
    markWon(draft) {
      if (!isDeleted(draft.id)) write(WON + draft.id, markOf(draft));
    },

    /**
     * Finds a place for what a link or a file brings, and loses nothing. All links to a level that the user already
     * has a program for share one further draft, which keeps their earlier programs as replaced ones.
     * @param {Texts} texts
     * @param {"link" | "own"} source
     */
    adopt(texts, source) {
      const [level, program] = [texts.level, texts.program].map(withLf);
      const alike = all().filter((draft) => draft.level === level);
      const same = alike.find((draft) => draft.program === program) ?? (program.trim() === "" ? alike[0] : undefined);
      if (same) return same;
      const host = alike.find((draft) => draft.program === "") ?? alike.find((draft) => source === "link" && draft.isForLinks);
      const brought = source === "link" ? { program, given: givenAfter(host ?? {}, program) } : { program };
      if (host) return save({ ...host, replaced: historyAfter(host, program), ...brought });
      return create({ level, ...brought, isForLinks: source === "link" && alike.length > 0 });
    },

    /** @param {string} id */
    remove(id) {
      unsaved.delete(WON + id);
      withStorage((storage) => storage.removeItem(WON + id));
      write(DRAFT + id, TOMBSTONE);
    },

    /** The id of the draft that was open last. */
    get latest() {
      return withStorage((storage) => storage.getItem(LATEST)) ?? "";
    },

    set latest(id) {
      withStorage((storage) => storage.setItem(LATEST, id));
    },
  };
}
