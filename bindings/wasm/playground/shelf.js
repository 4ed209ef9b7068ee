// The list of levels, with a mark on those that are won.

import { byId, html, onClick } from "./elements.js";

/** @import { Draft, Drafts } from "./drafts.js" */

/** @param {Drafts} store @param {(draft: Draft) => void} visit */
export function shelf(store, visit) {
  const picker = /** @type {HTMLSelectElement} */ (byId("levels"));
  let wasClicked = false;

  /** @param {number} index */
  function pick(index) {
    const draft = store.find(picker.options[index]?.value);
    if (draft) visit(draft);
  }
  const goToNext = () => pick(picker.selectedIndex + 1);
  const [previous, next] = [onClick("previous", () => pick(picker.selectedIndex - 1)), onClick("next", goToNext)];
  picker.addEventListener("pointerdown", () => (wasClicked = true));
  picker.addEventListener("blur", () => (wasClicked = false));
  picker.addEventListener("change", () => {
    pick(picker.selectedIndex);
    // The arrow keys are for the robot now.
    if (wasClicked) picker.blur();
  });

  return {
    get goToNext() {
      return next.disabled ? undefined : goToNext;
    },

    /** @param {string} current */
    show(current) {
      const entries = store.all().map(({ id, title, won }, index) => {
        const example = store.exampleOf(id);
        const label = `${example ? `${index + 1}. ` : ""}${title}${won ? " ✓" : ""}`;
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
