// Frames a map: fits it, follows a cell across it or lets it be dragged, and numbers the columns and rows that are in sight.

import { html, onResize, set, svg } from "./dom.js";
import { clamp } from "./motion.js";

/** @import { Board, Cell } from "./types.js" */

export const CELL = 40;
const BORDER = 12;
/** In pixels: a cell is never larger than the first, and a map with cells below the second can be followed. */
const [LARGEST_CELL, SMALLEST_CELL] = [84, 20];
/** A followed map shows this many cells each way, if their size in pixels can stay within the bounds. */
const FOLLOWED = { cells: 10, smallest: 24, largest: 38 };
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

/**
 * Reports how the pointers on `element` move and spread. One whose `pointerdown` was prevented moves nothing alone.
 * @param {HTMLElement} element
 * @param {(dx: number, dy: number, spread: number) => void} move
 */
function onDrag(element, move) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  let isClaimed = false;
  function grip() {
    const [a, b = a] = pointers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
  }
  element.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    if (event.isPrimary) pointers.clear();
    isClaimed = event.isPrimary && event.defaultPrevented;
    pointers.set(event.pointerId, event);
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, event);
    const after = grip();
    if (!isClaimed) move(after.x - before.x, after.y - before.y, after.span / before.span);
  });
  element.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
}

/**
 * How the reader looks at a large map. A camera writes to it, so the next one that is given it shows the same.
 * @typedef {object} Framing
 * @property {Cell} [centre]
 * @property {boolean} [isWhole]
 * @property {number} [zoom] Pixels to a unit, once the reader has pinched.
 */

/** @param {Board} board @param {Element[]} layers @param {Framing} framing */
export function camera(board, layers, framing) {
  const picture = svg("svg", { role: "img", "aria-label": "The map" }, layers);
  const frame = html("div", { class: "nv-frame" }, [picture]);
  const rulers = svg("svg", { class: "nv-rulers", "aria-hidden": "true" });
  const button = html("button", { class: "nv-zoom", type: "button", hidden: "" }, ["Whole map"]);
  const element = html("div", { class: "nv-map", style: `--rows: ${board.height}` }, [frame, rulers, button]);
  /** What is in sight, in the map's units. */
  let view = { left: 0, top: 0, width: 0, height: 0, zoom: 1 };
  let isZoomed = false;

  function draw() {
    const pixels = [frame.clientWidth || 1, frame.clientHeight || 1];
    const sizes = [board.width, board.height].map((cells) => cells * CELL + 2 * BORDER);
    const fit = Math.min(pixels[0] / sizes[0], pixels[1] / sizes[1], LARGEST_CELL / CELL);
    button.hidden = fit * CELL >= SMALLEST_CELL;
    set(button, { "aria-pressed": String(Boolean(framing.isWhole)) });
    isZoomed = frame.classList.toggle("nv-zoomed", !button.hidden && !framing.isWhole);
    const usual = clamp(Math.min(...pixels) / FOLLOWED.cells, FOLLOWED.smallest, FOLLOWED.largest) / CELL;
    const zoom = isZoomed ? clamp(framing.zoom ?? usual, fit, LARGEST_CELL / CELL) : fit;
    const [width, height] = pixels.map((length) => length / zoom);
    /** @type {(cell: number, seen: number, size: number) => number} */
    const edge = (cell, seen, size) =>
      (seen >= size ? (size - seen) / 2 : clamp((cell + 0.5) * CELL + BORDER - seen / 2, 0, size - seen)) - BORDER;
    const [left, top] = [edge(framing.centre?.x ?? 0, width, sizes[0]), edge(framing.centre?.y ?? 0, height, sizes[1])];
    const viewBox = `${left} ${top} ${width} ${height}`;
    if (viewBox === picture.getAttribute("viewBox") && zoom === view.zoom) return;
    view = { left, top, width, height, zoom };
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

  /** @param {Cell} cell */
  function aim({ x, y }) {
    framing.centre = { x, y };
    draw();
  }

  /** Slides a zoomed map by some pixels. @param {number} dx @param {number} dy */
  function pan(dx, dy, spread = 1) {
    if (!isZoomed) return;
    const { left, top, width, height, zoom } = view;
    if (spread !== 1) framing.zoom = zoom * spread;
    aim({ x: (left + width / 2 - dx / zoom) / CELL - 0.5, y: (top + height / 2 - dy / zoom) / CELL - 0.5 });
  }

  /** Slides a zoomed map no further than it takes to show all of `cell`. @param {Cell} cell */
  function bringIntoSight(cell) {
    if (!isZoomed) return aim(cell);
    /** @type {(at: number, from: number, seen: number) => number} */
    const shift = (at, from, seen) => (clamp(at, from + BORDER, from + seen - CELL - BORDER) - at) * view.zoom;
    pan(shift(cell.x * CELL, view.left, view.width), shift(cell.y * CELL, view.top, view.height));
  }

  onDrag(frame, pan);
  button.addEventListener("click", () => {
    [framing.isWhole, framing.zoom] = [!framing.isWhole, undefined];
    draw();
  });
  return { element, picture, aim, pan, bringIntoSight, draw, isZoomed: () => isZoomed, dispose: onResize(frame, draw) };
}
