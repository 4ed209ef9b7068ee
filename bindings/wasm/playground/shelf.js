// The list of levels, with a mark on those that are won.

import { byId, html, onClick } from "./elements.js";

/** @import { Draft, Drafts } from "./drafts.js" */

/** @param {Drafts} store @param {(draft: Draft) => void} visit */
export function shelf(store, visit) {
  const picker = /** @type {HTMLSelectElement} */ (byId("levels"));

  /** @param {number} index */
  function pick(index) {
    const draft = store.find(picker.options[index]?.value);
    if (draft) visit(draft);
  }
  const goToNext = () => pick(picker.selectedIndex + 1);
  const [previous, next] = [onClick("previous", () => pick(picker.selectedIndex - 1)), onClick("next", goToNext)];
  picker.addEventListener("change", () => pick(picker.selectedIndex));

  return {
    get goToNext() {
      return next.disabled ? undefined : goToNext;
    },

    /** @param {string} current */
    show(current) {
      /** How many levels have had each name so far. @type {Map<string, number>} */
      const uses = new Map();
      const entries = store.all().map(({ id, title, won, isForLinks }, index) => {
        const [example, name] = [store.exampleOf(id), isForLinks ? `${title}, from links` : title];
        const count = (uses.get(name) ?? 0) + 1;
        uses.set(name, count);
        const label = `${example ? `${index + 1}. ` : ""}${name}${count > 1 ? ` (${count})` : ""}${won ? " ✓" : ""}`;
        return { chapter: example?.chapter ?? "Your levels", option: new Option(label, id) };
      });
      const chapters = Map.groupBy(entries, ({ chapter }) => chapter);
      picker.replaceChildren(
        ...Array.from(chapters, ([label, members]) => html("optgroup", { label }, members.map(({ option }) => option))),
      );
      picker.value = current;
      [previous.disabled, next.disabled] = [picker.selectedIndex <= 0, picker.selectedIndex === entries.length - 1];
    },
  };
}
