// The tiles to paint with, and the fields of the one that is chosen.

import { button, byId, html, prose, set } from "./elements.js";
import { TILES, USUAL_FIELDS, fill } from "./glossary.js";
import { iconOf } from "./reference.js";

export function palette() {
  /** They are shared, so that a door painted after a button has its signal. @type {Record<string, string>} */
  const fields = { ...USUAL_FIELDS };
  /** @type {(typeof TILES)[number] | undefined} */
  let chosen;

  /** @param {string} field */
  function input(field) {
    const isLetter = field.toLowerCase() === "letter";
    const box = html("input", { value: fields[field], size: 5, autocapitalize: "off", spellcheck: "false" });
    if (isLetter) set(box, { pattern: "[A-Za-z]", maxlength: 1 });
    box.required = true;
    box.addEventListener("input", () => {
      // Any other would be a different tile, or none.
      if (!box.validity.valid) return;
      if (isLetter) [fields.LETTER, fields.letter] = [box.value.toUpperCase(), box.value.toLowerCase()];
      else fields[field] = box.value.replace(/\s/g, "");
    });
    return html("label", {}, [`${field.toLowerCase()} `, box]);
  }

  /** @param {typeof chosen} tile */
  function choose(tile) {
    chosen = tile;
    buttons.forEach((element, index) => set(element, { "aria-pressed": String(TILES[index - 1] === tile) }));
    const [name, meaning] = tile ? [tile.name, tile.meaning] : ["select", "Choose a cell to ask about, or a tile above to paint with."];
    const inputs = Array.from(tile?.form.matchAll(/\{(\w+)\}/g) ?? [], ([, field]) => input(field));
    byId("brush").replaceChildren(html("span", {}, [html("b", {}, [name]), ...prose(` ${meaning}`)]), ...inputs);
    byId("design-board").classList.toggle("is-painting", Boolean(tile));
  }

  const buttons = [
    button("Select", () => choose(undefined)),
    ...TILES.map((tile) => button([iconOf(tile)], () => choose(tile), { "aria-label": tile.name, title: tile.name })),
  ];
  byId("palette").append(...buttons);
  choose(undefined);

  /** The text of the cell to paint, unless the pointer only selects. */
  return () => chosen && fill(chosen.form, fields);
}
