// The mode in which one paints a level. The text is the level: a stroke is an edit of it, and the map is drawn from it.

import { CELL } from "../generated/viewer/camera.js";
import { clamp } from "../generated/viewer/motion.js";
import { NovikovError } from "../js/init.js";
import { board, keyOf, ring } from "./board.js";
import { button, byId, html, onClick, prose, sentence, svg } from "./elements.js";
import { cellsOf, mapOf, withChanges } from "./level-text.js";
import { palette } from "./palette.js";
import { questions } from "./questions.js";
import { settings } from "./settings.js";
import { watchStrokes } from "./strokes.js";

/** @import { Cell } from "../js/api.js" */
/** @import { Framing } from "../generated/viewer/camera.js" */
/** @import { Chart } from "../generated/viewer/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Desk, Mode } from "./desk.js" */
/** @import { Changes } from "./level-text.js" */
/** @import { Stroke } from "./strokes.js" */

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

/** @param {string[][]} rows */
const startsIn = (rows) => rows.flatMap((row, y) => row.flatMap((text, x) => (text.startsWith("$") ? { x, y, text } : [])));

/** @param {Desk} desk @returns {Mode} */
export function designMode(desk) {
  const [host, note, { level: editor }] = [byId("design-board"), byId("design-note"), desk.editors];
  const [tools, asking, showSettings] = [palette(), questions(desk, shade), settings(desk, edit)];
  /** @type {Board | undefined} */
  let map;
  /** @type {Cell | undefined} */
  let selected;
  /** The cells that would change if the pointer were lifted now. @type {Cell[]} */
  let pending = [];
  /** The floor that the audit found unused. @type {Cell[]} */
  let shaded = [];
  /** @type {Framing} */
  let framing = { isWhole: true };

  function drawMarks() {
    const level = desk.reading.value;
    if (level && selected && !level.tiles[selected.y]?.[selected.x]) selected = undefined;
    asking.about(level && selected && { cell: selected, text: cellsOf(level.level)[selected.y][selected.x] });
    const rings = [...pending.map((cell) => ring(cell, "stroke")), ...(selected ? [ring(selected, "nv-marker")] : [])];
    if (level) map?.mark([...shaded.map((cell) => ring(cell, "unused")), ...wires(level.chart, selected), ...rings]);
  }

  /** @param {Cell[]} cells */
  function shade(cells) {
    shaded = cells;
    drawMarks();
  }

  /** A map that moved under the pointer would have it paint elsewhere. @param {Cell} cell */
  function select(cell) {
    selected = cell;
    drawMarks();
    if (!map?.isZoomed()) map?.aim(cell);
  }

  /** Selects a cell that may be out of sight. @param {Cell} cell */
  function goTo(cell) {
    select(cell);
    map?.bringIntoSight(cell);
    host.scrollIntoView({ block: "nearest" });
  }

  /** Makes one edit of the text, unless the result would be no level. @param {Changes} changes @param {HTMLElement} news */
  function edit(changes, news) {
    const { text, value } = desk.reading;
    if (!value) return;
    try {
      const next = withChanges(text, value.level, changes);
      editor.replace(next.text);
      news.textContent = next.isAfresh ? "The level is now written as TOML, afresh. Undo brings its text back." : "";
    } catch (error) {
      if (!(error instanceof NovikovError)) throw error;
      const { message, help } = error.diagnostic ?? { message: error.message, help: null };
      news.replaceChildren(...prose(`Not changed: ${message}${help ? `; ${help}` : ""}.`));
    }
  }

  /** @param {(cells: string[][]) => void} change */
  function editMap(change) {
    if (!desk.reading.value) return;
    const cells = cellsOf(desk.reading.value.level);
    change(cells);
    edit({ map: mapOf(cells) }, note);
  }

  /** A start goes only where the stroke ends. @param {Stroke} stroke */
  const touchedBy = ({ cells, end }) => (tools.brush && !tools.brush.isStart ? cells : end ? [end] : []);

  /** Paints, or with no brush moves the start at which the stroke began. @param {Stroke} stroke */
  function apply(stroke) {
    const [{ brush }, cells, [first]] = [tools, touchedBy(stroke), stroke.cells];
    if (brush?.lacking) note.textContent = `Not changed: fill in the brush's ${brush.lacking} first.`;
    else if (cells.length > 0) {
      editMap((rows) => {
        const text = brush?.text ?? rows[first.y][first.x];
        const distance = (/** @type {Cell} */ { x, y }) => Math.hypot(x - first.x, y - first.y);
        const [moved] = !brush || (brush.isStart && !brush.addsRobot) ? startsIn(rows).sort((a, b) => distance(a) - distance(b)) : [];
        if (moved) rows[moved.y][moved.x] = ".";
        for (const { x, y } of cells) rows[y][x] = text;
      });
    }
    select(stroke.end ?? cells.at(-1) ?? first);
  }

  const abandonStroke = watchStrokes(host, {
    cellAt: (event) => desk.reading.value && map?.cellAt(event),
    beginsStroke: ({ x, y }) => Boolean(tools.brush) || desk.reading.value?.tiles[y][x].kind === "start",
    preview(stroke) {
      pending = stroke ? touchedBy(stroke) : [];
      drawMarks();
    },
    finish: apply,
    tap: select,
  });
  host.addEventListener(
    "wheel",
    (event) => {
      if (!map?.isZoomed() || event.ctrlKey) return;
      event.preventDefault();
      abandonStroke();
      map.pan(-event.deltaX, -event.deltaY);
    },
    { passive: false },
  );
  host.addEventListener("keydown", (event) => {
    const [size, step] = [desk.reading.value?.chart.board, ARROWS[event.key]];
    if (event.target !== host) return;
    if (size && step) {
      const { x, y } = selected ?? { x: -step[0], y: -step[1] };
      goTo({ x: clamp(x + step[0], 0, size.width - 1), y: clamp(y + step[1], 0, size.height - 1) });
    } else if (event.key !== " " && event.key !== "Enter") return;
    else if (selected && tools.brush) apply({ cells: [selected], end: selected });
    event.preventDefault();
  });
  onClick("level-undo", editor.undo);
  onClick("level-redo", editor.redo);
  onClick("wider", () => editMap((rows) => rows.forEach((row) => row.push("."))));
  onClick("narrower", () => editMap((rows) => rows.forEach((row) => row.pop())));
  onClick("taller", () => editMap((rows) => rows.push(rows[0].map(() => "."))));
  onClick("shorter", () => editMap((rows) => rows.pop()));

  function show() {
    const { value: level, problems } = desk.reading;
    abandonStroke();
    asking.clear();
    shaded = [];
    editor.show(problems);
    showSettings();
    host.classList.toggle("is-outdated", !level);
    note.textContent = level ? "" : "Out of date: the map follows the text once its error is mended.";
    if (level) {
      map?.dispose();
      map = board(host, level, framing);
      tools.follow(startsIn(cellsOf(level.level)).map(({ text }) => text));
    }
    const connections = level?.chart.connections ?? [];
    const entry = (/** @type {Chart["connections"][number]} */ { from, to, colour, text }) =>
      html("li", { style: `--wire: ${colour}` }, [button(sentence(text), () => goTo(to[0] ?? from[0]))]);
    byId("connections").replaceChildren(
      ...connections.slice(0, MOST_CONNECTIONS).map(entry),
      ...(connections.length > MOST_CONNECTIONS ? [html("li", {}, [`And ${connections.length - MOST_CONNECTIONS} more.`])] : []),
    );
    drawMarks();
  }

  function hide() {
    abandonStroke();
    asking.clear();
    map?.dispose();
    host.replaceChildren();
    [map, selected, framing] = [undefined, undefined, { isWhole: true }];
  }

  return { show, hide, undo: editor.undo, redo: editor.redo };
}
