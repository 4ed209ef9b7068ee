// Frames a map: fits it or follows a cell across it, and numbers the columns and rows that are in sight.

import { html, onResize, set, svg } from "./dom.js";
import { clamp } from "./motion.js";

/** @import { Board, Cell } from "./types.js" */

export const CELL = 40;
const BORDER = 12;
/** In pixels: a cell is never larger than the first, and a map with cells below the second can be followed. */
const [LARGEST_CELL, SMALLEST_CELL, FOLLOWED_CELL] = [84, 20, 38];
const RULER_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, 100_000];

/** @param {number} x @param {number} y */
export const place = (x, y) => `translate(${(x + 0.5) * CELL} ${(y + 0.5) * CELL})`;

/**
 * The numbers along one edge, each with its distance in pixels from the edge's start.
 * @param {number} cells
 * @param {number} from The start of the view, in the map's units.
 * @param {number} seen Its length.
 * @param {number} zoom Pixels to a unit.
 * @param {number} room The pixels that a number needs.
 */
function* ruler(cells, from, seen, zoom, room) {
  const step = RULER_STEPS.find((step) => step * CELL * zoom >= room) ?? cells;
  const first = Math.ceil(Math.max(0, from / CELL - 0.4) / step) * step;
  for (let number = first; number < Math.min(cells, (from + seen) / CELL - 0.6); number += step) {
    yield { text: String(number), offset: ((number + 0.5) * CELL - from) * zoom };
  }
}

/** @param {Board} board @param {Element[]} layers */
export function camera(board, layers) {
  const picture = svg("svg", { role: "img", "aria-label": "The map" }, layers);
  const frame = html("div", { class: "nv-frame" }, [picture]);
  const rulers = svg("svg", { class: "nv-rulers", "aria-hidden": "true" });
  const button = html("button", { class: "nv-zoom", type: "button", hidden: "" }, ["Whole map"]);
  const element = html("div", { class: "nv-map" }, [frame, rulers, button]);
  let [centre, isWhole, shown] = [{ x: 0, y: 0 }, false, ""];

  function draw() {
    const pixels = [frame.clientWidth || 1, frame.clientHeight || 1];
    const sizes = [board.width, board.height].map((cells) => cells * CELL + 2 * BORDER);
    const fit = Math.min(pixels[0] / sizes[0], pixels[1] / sizes[1], LARGEST_CELL / CELL);
    button.hidden = fit * CELL >= SMALLEST_CELL;
    set(button, { "aria-pressed": String(isWhole) });
    const zoom = button.hidden || isWhole ? fit : FOLLOWED_CELL / CELL;
    const [width, height] = pixels.map((length) => length / zoom);
    /** @type {(cell: number, seen: number, size: number) => number} */
    const edge = (cell, seen, size) =>
      (seen >= size ? (size - seen) / 2 : clamp((cell + 0.5) * CELL + BORDER - seen / 2, 0, size - seen)) - BORDER;
    const [left, top] = [edge(centre.x, width, sizes[0]), edge(centre.y, height, sizes[1])];
    const viewBox = `${left} ${top} ${width} ${height}`;
    if (shown === `${viewBox} ${zoom}`) return;
    shown = `${viewBox} ${zoom}`;
    set(picture, { viewBox });
    const [x, y] = [left, top].map((from) => Math.max(0, (-BORDER - from) * zoom) - 4);
    const columns = ruler(board.width, left, width, zoom, 6 + 7 * String(board.width - 1).length);
    rulers.replaceChildren(
      ...Array.from(columns, ({ text, offset }) => svg("text", { class: "nv-x", x: offset, y }, [text])),
      ...Array.from(ruler(board.height, top, height, zoom, 13), ({ text, offset }) =>
        svg("text", { class: "nv-y", x, y: offset }, [text]),
      ),
    );
  }

  /** @param {boolean} whole */
  function showWhole(whole) {
    isWhole = whole;
    draw();
  }
  button.addEventListener("click", () => showWhole(!isWhole));

  /** @param {Cell} cell */
  function aim(cell) {
    centre = cell;
    draw();
  }
  return { element, picture, aim, showWhole, isWhole: () => isWhole, dispose: onResize(frame, draw) };
}
