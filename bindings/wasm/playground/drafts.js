// One draft for each level, each under its own key in the browser's storage, and written with every edit.

/** @import { SavedGame } from "../js/api.js" */

/** @typedef {{id: string, chapter: string, title: string, level: string, solution: string}} Example */
/** @typedef {{level: string, program: string}} Texts */

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} title
 * @property {string} level
 * @property {string} program
 * @property {string} [earlier] The program that a solution, a mend, a play or a file has replaced.
 * @property {string} [offered] What replaced it, which is not worth keeping in turn.
 * @property {SavedGame} [game]
 * @property {boolean} [won]
 */

const [PREFIX, LATEST] = ["novikov draft ", "novikov latest"];

/** As an editor holds it. @param {string} text */
const withLf = (text) => text.replace(/\r\n?/g, "\n");

/** @typedef {ReturnType<typeof drafts>} Drafts */

/**
 * @param {Example[]} examples
 * @param {{onUnsaved: (isUnsaved: boolean) => void, onChangedElsewhere: (id: string) => void}} listeners
 */
export function drafts(examples, { onUnsaved, onChangedElsewhere }) {
  /** What the storage has refused lasts as long as the page. @type {Map<string, Draft>} */
  const unsaved = new Map();

  /** Storage throws when it is blocked or full. @template T @param {(storage: Storage) => T} use */
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  }

  /** @param {string} id */
  const exampleOf = (id) => examples.find((example) => example.id === id);

  /** @param {string} id @returns {Draft | undefined} */
  function kept(id) {
    const stored = withStorage((storage) => JSON.parse(storage.getItem(PREFIX + id) ?? "null"));
    const draft = unsaved.get(id) ?? { level: exampleOf(id)?.level, ...stored, id };
    return [draft.title, draft.level, draft.program].every((text) => typeof text === "string") ? draft : undefined;
  }

  /** @param {Example} example @returns {Draft} */
  const draftOf = ({ id, title, level }) => kept(id) ?? { id, title, level, program: "" };

  /** @param {Draft} draft */
  function save(draft) {
    // An example that is as it came is left out, so that it follows the site.
    const level = draft.level === exampleOf(draft.id)?.level ? undefined : draft.level;
    const isStored = withStorage((storage) => {
      storage.setItem(PREFIX + draft.id, JSON.stringify({ ...draft, level }));
      return true;
    });
    if (isStored) unsaved.delete(draft.id);
    else unsaved.set(draft.id, draft);
    onUnsaved(unsaved.size > 0);
    return draft;
  }

  /** The examples in order, and then one's own levels, oldest first. */
  function all() {
    const keys = withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX))) ?? [];
    const ids = new Set([...keys.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()]);
    const own = [...ids].filter((id) => !exampleOf(id)).sort();
    return [...examples.map(draftOf), ...own.flatMap((id) => kept(id) ?? [])];
  }

  /** @param {Texts} texts */
  const create = (texts) =>
    save({ id: `own ${Date.now()} ${crypto.getRandomValues(new Uint32Array(1))}`, title: "Untitled level", ...texts });

  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && onChangedElsewhere(key.slice(PREFIX.length)));

  return {
    exampleOf,
    kept,
    save,
    all,
    create,

    /** @param {string} id */
    find(id) {
      const example = exampleOf(id);
      return example ? draftOf(example) : kept(id);
    },

    /** Finds a place for what a link or a file brings, and writes over nothing. @param {Texts} texts */
    adopt(texts) {
      const [level, program] = [texts.level, texts.program].map(withLf);
      const alike = all().filter((draft) => draft.level === level);
      const blank = alike.find((draft) => draft.program === "");
      return alike.find((draft) => draft.program === program) ?? (blank ? save({ ...blank, program }) : create({ level, program }));
    },

    /** @param {string} id */
    remove(id) {
      unsaved.delete(id);
      withStorage((storage) => storage.removeItem(PREFIX + id));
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
