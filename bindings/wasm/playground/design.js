// The mode in which one paints a level. The text is the level: a stroke is an edit of it, and the map is drawn from it.

import { CELL } from "../generated/viewer/camera.js";
import { clamp } from "../generated/viewer/motion.js";
import { NovikovError } from "../js/init.js";
import { board, keyOf, ring } from "./board.js";
import { button, byId, html, onClick, prose, sentence, svg } from "./elements.js";
import { cellsOf, withCells } from "./map-text.js";
import { palette } from "./palette.js";
import { questions } from "./questions.js";
import { formatOf } from "./reading.js";

/** @import { Cell } from "../js/api.js" */
/** @import { Chart } from "../generated/viewer/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Desk, Mode } from "./desk.js" */

const [MOST_WIRES, MOST_CONNECTIONS] = [300, 60];
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A curve from each trigger to each of its doors, bold if it has to do with `selected`. @param {Chart} chart @param {Cell | undefined} selected */
function wires({ connections }, selected) {
  const drawn = [];
  for (const { from, to, colour } of connections) {
    const isBold = selected && [...from, ...to].some((cell) => keyOf(cell) === keyOf(selected));
    for (const [start, end] of from.slice(0, MOST_WIRES).flatMap((start) => to.slice(0, MOST_WIRES).map((end) => [start, end]))) {
      if (drawn.length === MOST_WIRES) return drawn;
      const [x1, y1, x2, y2] = [start.x, start.y, end.x, end.y].map((cells) => (cells + 0.5) * CELL);
      const sag = Math.min(0.25, CELL / Math.hypot(x2 - x1, y2 - y1));
      const d = `M${x1} ${y1}Q${(x1 + x2) / 2 + (y2 - y1) * sag} ${(y1 + y2) / 2 - (x2 - x1) * sag} ${x2} ${y2}`;
      drawn.push(svg("path", { class: isBold ? "wire is-bold" : "wire", d, stroke: colour }));
    }
  }
  return drawn;
}

/** The cells from just after `from` up to `to`, so that a fast stroke leaves no gap. @param {Cell} from @param {Cell} to */
function lineOfCells(from, to) {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
  const along = (/** @type {"x" | "y"} */ axis, /** @type {number} */ step) =>
    Math.round(from[axis] + ((to[axis] - from[axis]) * (step + 1)) / steps);
  return Array.from({ length: steps }, (_, step) => ({ x: along("x", step), y: along("y", step) }));
}

/** @param {Desk} desk @returns {Mode} */
export function designMode(desk) {
  const [host, note, { level: editor }] = [byId("design-board"), byId("design-note"), desk.editors];
  const [brush, asking] = [palette(), questions(desk)];
  /** @type {Board | undefined} */
  let map;
  /** @type {Cell | undefined} */
  let selected;
  /** The cells that the pointer has crossed since it went down. @type {Cell[]} */
  let stroke = [];

  function drawMarks() {
    const level = desk.reading.value;
    if (level && selected && !level.tiles[selected.y]?.[selected.x]) selected = undefined;
    asking.about(level && selected && { cell: selected, text: cellsOf(level.level)[selected.y][selected.x] });
    const rings = [...stroke.map((cell) => ring(cell, "stroke")), ...(selected ? [ring(selected, "nv-marker")] : [])];
    if (level) map?.mark([...wires(level.chart, selected), ...rings]);
  }

  /** @param {Cell | undefined} cell */
  function select(cell) {
    selected = cell;
    drawMarks();
    if (cell) map?.aim(cell);
  }

  /** Makes one edit of the text, unless the result would be no level. @param {(cells: string[][]) => void} change */
  function edit(change) {
    const { text, value } = desk.reading;
    if (!value) return;
    const cells = cellsOf(value.level);
    change(cells);
    try {
      editor.replace(withCells(text, value.level, cells));
      note.textContent = formatOf(text) === "toml" ? "" : "The level is now written as TOML. Undo brings its text back.";
    } catch (error) {
      if (!(error instanceof NovikovError)) throw error;
      const { message, help } = error.diagnostic ?? { message: error.message, help: null };
      note.replaceChildren(...prose(`Not changed: ${message}${help ? `; ${help}` : ""}.`));
    }
  }

  /** @param {Cell[]} cells */
  function paint(cells) {
    const text = brush();
    if (text) edit((rows) => cells.forEach(({ x, y }) => (rows[y][x] = text)));
  }

  /** @param {PointerEvent} event */
  const cellUnder = (event) => (desk.reading.value && !(event.target instanceof HTMLButtonElement) ? map?.cellAt(event) : undefined);

  /** @param {Cell[]} cells */
  function setStroke(cells) {
    stroke = cells;
    drawMarks();
  }

  host.addEventListener("pointerdown", (event) => {
    const cell = cellUnder(event);
    if (!cell || !brush() || event.button !== 0 || !event.isPrimary) return;
    host.setPointerCapture(event.pointerId);
    setStroke([cell]);
  });
  host.addEventListener("pointermove", (event) => {
    const [last, cell] = [stroke.at(-1), cellUnder(event)];
    if (last && cell && event.isPrimary) setStroke([...stroke, ...lineOfCells(last, cell)]);
  });
  host.addEventListener("pointerup", (event) => {
    const cells = stroke;
    stroke = [];
    if (cells.length > 0) paint(cells);
    select(cells.at(-1) ?? cellUnder(event) ?? selected);
  });
  // Chromium takes a quick stroke for a fling, whatever `touch-action` says, and then swallows the next tap.
  host.addEventListener("touchmove", (event) => stroke.length > 0 && event.preventDefault(), { passive: false });
  host.addEventListener("pointercancel", () => setStroke([]));
  host.addEventListener("keydown", (event) => {
    const [size, step] = [desk.reading.value?.chart.board, ARROWS[event.key]];
    if (event.target !== host) return;
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") (event.shiftKey ? editor.redo : editor.undo)();
    else if (size && step) {
      const { x, y } = selected ?? { x: -step[0], y: -step[1] };
      select({ x: clamp(x + step[0], 0, size.width - 1), y: clamp(y + step[1], 0, size.height - 1) });
    } else if (selected && (event.key === " " || event.key === "Enter")) paint([selected]);
    else return;
    event.preventDefault();
  });
  onClick("level-undo", editor.undo);
  onClick("level-redo", editor.redo);
  onClick("wider", () => edit((rows) => rows.forEach((row) => row.push("."))));
  onClick("narrower", () => edit((rows) => rows.forEach((row) => row.pop())));
  onClick("taller", () => edit((rows) => rows.push(rows[0].map(() => "."))));
  onClick("shorter", () => edit((rows) => rows.pop()));

  function show() {
    const { value: level, problems } = desk.reading;
    asking.clear();
    editor.show(problems);
    host.classList.toggle("is-outdated", !level);
    note.textContent = level ? "" : "Out of date: the map follows the text once its error is mended.";
    if (level) {
      const isWhole = map?.isWhole() ?? true;
      map?.dispose();
      map = board(host, level);
      map.showWhole(isWhole);
    }
    const connections = level?.chart.connections ?? [];
    const entry = (/** @type {Chart["connections"][number]} */ { from, to, colour, text }) =>
      html("li", { style: `--wire: ${colour}` }, [button(sentence(text), () => select(to[0] ?? from[0]))]);
    byId("connections").replaceChildren(
      ...connections.slice(0, MOST_CONNECTIONS).map(entry),
      ...(connections.length > MOST_CONNECTIONS ? [html("li", {}, [`And ${connections.length - MOST_CONNECTIONS} more.`])] : []),
    );
    select(selected);
  }

  function hide() {
    asking.clear();
    map?.dispose();
    host.replaceChildren();
    map = selected = undefined;
  }

  return { show, hide };
}
