// The key to the tiles, and the dialog that explains everything.

import { tileIcon } from "../generated/viewer/map.js";
import { chart } from "../js/init.js";
import { byId, html, onClick, prose, svg } from "./elements.js";
import { COMMANDS, SETTINGS, TILES, fill } from "./glossary.js";
import { templateOf } from "./languages.js";

/** @import { Chart } from "../generated/viewer/types.js" */

/** @param {string} cell */
const chartOf = (cell) => /** @type {Chart} */ (chart({ map: `$R:1 ${cell}` }));

/** @param {(typeof TILES)[number]} tile */
export function iconOf({ kind, form }) {
  const look = kind === "floor" ? undefined : chartOf(fill(form)).board.key.at(-1);
  // A map's key draws all timed doors alike, but this one begins open.
  if (look && kind === "closing_timed_door") look.sprite = "door-open";
  return tileIcon(look ?? { sprite: "nothing", colour: "none" });
}

/** @param {HTMLElement} list @param {Set<string>} [kinds] By default, all of them. */
export function showKey(list, kinds) {
  const entry = (/** @type {(typeof TILES)[number]} */ tile) =>
    html("li", {}, [
      iconOf(tile),
      html("span", {}, [html("b", {}, [tile.name]), ...prose(` \`${fill(tile.form)}\` ${tile.meaning}`)]),
    ]);
  list.replaceChildren(...TILES.filter(({ kind }) => !kinds || (kinds.has(kind) && kind !== "floor")).map(entry));
}

/** @param {string} template @param {string} meaning */
function definition(template, meaning) {
  const example = template.replace(/\$\{(?:\d:)?(.*?)\}/g, "$1").replace(/\s+/g, " ");
  return [html("dt", {}, [html("code", {}, [example])]), html("dd", {}, prose(meaning))];
}

export function setUpReference() {
  // The first sprite of a name serves every map, and a pattern in a hidden element would paint nothing.
  const drawing = svg("g");
  drawing.innerHTML = chartOf(".").markup;
  byId("sprites").append(...drawing.querySelectorAll("defs"));

  showKey(byId("all-tiles"));
  byId("all-commands").append(...COMMANDS.flatMap((command) => definition(templateOf(command), command.meaning)));
  byId("all-settings").append(...SETTINGS.flatMap(({ template, meaning }) => definition(template, meaning)));
  onClick("open-reference", () => /** @type {HTMLDialogElement} */ (byId("reference")).showModal());
}
