// The tiles to paint with, and the fields of the one that is chosen.

import { button, byId, html, prose, set } from "./elements.js";
import { TILES, USUAL_FIELDS, fill } from "./glossary.js";
import { iconOf } from "./reference.js";

export function palette() {
  /** They are shared, so that a door painted after a button has its signal. @type {Record<string, string>} */
  const fields = { ...USUAL_FIELDS };
  /** @type {(typeof TILES)[number] | undefined} */
  let chosen;
  /** The chosen tile's. @type {HTMLInputElement[]} */
  let inputs = [];
  /** The texts of the level's starts, as they were last seen. */
  let knownStarts = "";
  const another = html("input", { type: "checkbox" });

  /** @param {string} field */
  function input(field) {
    const isLetter = field.toLowerCase() === "letter";
    const box = html("input", { name: field, value: fields[field], size: 5, required: "", autocapitalize: "off", spellcheck: "false" });
    set(box, isLetter ? { pattern: "[A-Za-z]", maxlength: 1 } : { pattern: String.raw`\s*\S+\s*` });
    box.addEventListener("input", () => {
      if (!box.validity.valid) return;
      if (isLetter) [fields.LETTER, fields.letter] = [box.value.toUpperCase(), box.value.toLowerCase()];
      else fields[field] = box.value.trim();
    });
    return box;
  }

  /** @param {typeof chosen} tile */
  function choose(tile) {
    chosen = tile;
    buttons.forEach((element, index) => set(element, { "aria-pressed": String(TILES[index - 1] === tile) }));
    const [name, meaning] = tile ? [tile.name, tile.meaning] : ["select", "Choose a cell to ask about, drag a start to move it, or choose a tile above to paint with."];
    inputs = Array.from(tile?.form.matchAll(/\{(\w+)\}/g) ?? [], ([, field]) => input(field));
    byId("brush").replaceChildren(
      html("span", {}, [html("b", {}, [name]), ...prose(` ${meaning}`)]),
      ...inputs.map((box) => html("label", {}, [`${box.name.toLowerCase()} `, box])),
      ...(tile?.kind === "start" ? [html("label", {}, [another, " add another robot"])] : []),
    );
    byId("design-board").classList.toggle("is-painting", Boolean(tile));
  }

  const buttons = [
    button("Select", () => choose(undefined)),
    ...TILES.map((tile) => button([iconOf(tile)], () => choose(tile), { "aria-label": tile.name, title: tile.name })),
  ];
  byId("palette").append(...buttons);
  choose(undefined);

  return {
    /** Unless the pointer only selects: the cell to paint, or else the field that is `lacking`. */
    get brush() {
      if (!chosen) return undefined;
      const lacking = inputs.find(({ validity }) => !validity.valid)?.name.toLowerCase();
      return { text: fill(chosen.form, fields), lacking, isStart: chosen.kind === "start", addsRobot: another.checked };
    },

    /** Gives the brush the heading and the energy of the level's start, so that moving it keeps them. @param {string[]} starts */
    follow(starts) {
      if (starts.length === 0 || starts.join() === knownStarts) return;
      if (knownStarts.includes(",") !== starts.length > 1) another.checked = starts.length > 1;
      knownStarts = starts.join();
      if (starts.length > 1) return;
      [fields.heading, fields.energy] = starts[0].slice(1).split(":");
      if (chosen?.kind === "start") choose(chosen);
    },
  };
}
