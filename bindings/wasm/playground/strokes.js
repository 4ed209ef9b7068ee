// Tells what a pointer does on the designer's map: a stroke, a tap, or a gesture that is the camera's.

import { keyOf } from "./board.js";

/** @import { Cell } from "../js/api.js" */

const TAP_PIXELS = 6;

/** The cells from just after `from` up to `to`, so that a fast stroke leaves no gap. @param {Cell} from @param {Cell} to */
function lineOfCells(from, to) {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
  const along = (/** @type {"x" | "y"} */ axis, /** @type {number} */ step) =>
    Math.round(from[axis] + ((to[axis] - from[axis]) * (step + 1)) / steps);
  return Array.from({ length: steps }, (_, step) => ({ x: along("x", step), y: along("y", step) }));
}

/**
 * @typedef {object} Stroke
 * @property {Cell[]} cells Those that the pointer has crossed, each once.
 * @property {Cell | undefined} end The one that it is on, unless it is off the map.
 */

/**
 * @param {HTMLElement} host
 * @param {object} map
 * @param {(event: PointerEvent) => Cell | undefined} map.cellAt
 * @param {(cell: Cell) => boolean} map.beginsStroke Otherwise a drag from there pans.
 * @param {(stroke: Stroke | undefined) => void} map.preview
 * @param {(stroke: Stroke) => void} map.finish
 * @param {(cell: Cell) => void} map.tap
 * @returns {() => void} Abandons the stroke in progress.
 */
export function watchStrokes(host, { cellAt, beginsStroke, preview, finish, tap }) {
  /** @type {{down: PointerEvent, first: Cell, stroke: Stroke | undefined} | undefined} */
  let press;

  function abandon() {
    if (press?.stroke) preview(undefined);
    press = undefined;
  }

  /** @param {PointerEvent} down */
  function begin(down) {
    // A second finger makes it a pinch.
    abandon();
    if (!down.isPrimary || down.button !== 0 || down.target instanceof HTMLButtonElement) return;
    host.focus({ preventScroll: true });
    const first = cellAt(down);
    if (!first) return;
    press = { down, first, stroke: beginsStroke(first) ? { cells: [first], end: first } : undefined };
    if (!press.stroke) return;
    down.preventDefault();
    preview(press.stroke);
  }

  /** @param {PointerEvent} event */
  function move(event) {
    if (event.pointerId !== press?.down.pointerId) return;
    const { down, stroke } = press;
    if (!stroke) return Math.hypot(event.x - down.x, event.y - down.y) > TAP_PIXELS ? abandon() : undefined;
    const [last, cell] = [stroke.end, cellAt(event)];
    const crossed = cell ? (last ? lineOfCells(last, cell) : [cell]) : [];
    if (cell && crossed.length === 0) return;
    const known = new Set(stroke.cells.map(keyOf));
    stroke.cells.push(...crossed.filter((each) => !known.has(keyOf(each))));
    stroke.end = cell;
    preview(stroke);
  }

  /** @param {PointerEvent} event */
  function end(event) {
    if (event.pointerId !== press?.down.pointerId) return;
    const { first, stroke } = press;
    abandon();
    if (stroke) finish(stroke);
    else tap(first);
  }

  // Before the camera hears of it. A second finger may also land beside the map.
  addEventListener("pointerdown", (event) => (host.contains(/** @type {Node} */ (event.target)) ? begin(event) : abandon()), true);
  addEventListener("pointermove", move);
  addEventListener("pointerup", end);
  addEventListener("pointercancel", abandon);
  addEventListener("keydown", ({ key }) => key === "Escape" && abandon());
  // Chromium takes a quick stroke for a fling, whatever `touch-action` says, and then swallows the next tap.
  host.addEventListener("touchmove", (event) => press?.stroke && event.cancelable && event.preventDefault(), { passive: false });
  return abandon;
}
