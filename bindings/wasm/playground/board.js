// A level's map, drawn with the viewer's parts, and a game's world on it.

import { CELL, camera, place } from "../generated/viewer/camera.js";
import { figure, seats } from "../generated/viewer/figure.js";
import { DEGREES, clamp, spell } from "../generated/viewer/motion.js";
import { html, set, setText, svg } from "./elements.js";

/** @import { Cell, Door, Presence, Tile, World } from "../js/api.js" */
/** @import { Framing } from "../generated/viewer/camera.js" */
/** @import { Chart } from "../generated/viewer/types.js" */

/** @param {Cell} cell */
export const keyOf = ({ x, y }) => `${x} ${y}`;

/** @param {Cell} cell @param {string} kind */
export const ring = ({ x, y }, kind) =>
  svg("rect", { class: kind, x: -20, y: -20, width: 40, height: 40, rx: 6, transform: place(x, y) });

/** @param {Door} door */
function doorSprite({ open, looks }) {
  if (open === null || looks === null) return "door-unknown";
  return looks === "open" ? (open ? "door-open" : "door-trap") : open ? "door-illusion" : "door-shut";
}

/** @typedef {ReturnType<typeof board>} Board */

/** @param {HTMLElement} host @param {{chart: Chart, tiles: Tile[][]}} level @param {Framing} [framing] */
export function board(host, { chart, tiles }, framing = {}) {
  const [ground, things, robots, marks] = [svg("g"), svg("g"), svg("g"), svg("g", { class: "marks" })];
  ground.innerHTML = chart.markup;
  const view = camera(chart.board, [ground, things, robots, marks], framing);
  host.replaceChildren(html("div", { class: "nv-viewer board" }, [view.element]));
  view.draw();
  const uses = ground.querySelectorAll("use[data-track]");
  const changing = chart.board.fixtures
    .filter(({ track }) => track !== null)
    .map(({ cell }, index) => ({ cell, use: uses[index], resting: uses[index].getAttribute("href") }));
  /** @param {Cell} cell */
  const box = ({ x, y }) => svg("use", { class: "nv-resting", href: "#nv-box", transform: place(x, y) });
  things.append(...tiles.flatMap((row, y) => row.flatMap(({ kind }, x) => (kind === "box" ? box({ x, y }) : []))));
  /** By generation. @type {Map<number, ReturnType<typeof figure> & {degrees: number}>} */
  const figures = new Map();

  /** A robot that has walked off the map is drawn on its border. @param {Cell} cell */
  const spot = ({ x, y }) => [clamp(x, -0.625, chart.board.width - 0.375), clamp(y, -0.625, chart.board.height - 0.375)];

  /** @param {World} world */
  function showTiles(world) {
    const doors = new Map(world.doors.map((door) => [keyOf(door.cell), door]));
    const hit = new Set(world.targets_hit.map(keyOf));
    for (const { cell, use, resting } of changing) {
      const [tile, door] = [tiles[cell.y][cell.x], doors.get(keyOf(cell))];
      const suffix = hit.has(keyOf(cell)) ? "-hit" : "signal" in tile && world.signals.includes(tile.signal) ? "-on" : "";
      set(use, { href: door ? `#nv-${doorSprite(door)}` : resting + suffix });
    }
    const timers = world.doors.flatMap(({ cell, changes_in: left }) =>
      left ? svg("text", { class: "nv-timer", transform: place(cell.x, cell.y) }, [left < 1000 ? spell(left) : "999+"]) : [],
    );
    things.replaceChildren(...world.boxes.map(box), ...timers);
  }

  /** @param {Presence[]} selves @param {Presence | undefined} player */
  function showSelves(selves, player) {
    const present = new Set(selves.map(({ generation }) => generation));
    for (const [generation, { group }] of figures) if (!present.has(generation)) group.remove();
    seats(selves.map(({ cell }) => cell)).forEach((seat, index) => {
      const { generation, cell, heading, holding, ghost, ending } = selves[index];
      const colour = chart.self_colours[generation % chart.self_colours.length];
      const parts = figures.get(generation) ?? { ...figure({ name: "", badge: "", colour }), degrees: DEGREES[heading] };
      figures.set(generation, parts);
      // It turns the short way round.
      parts.degrees += ((((DEGREES[heading] - parts.degrees) % 360) + 540) % 360) - 180;
      const [x, y] = spot(cell);
      parts.group.style.transform = `translate(${CELL * (x + seat.x + 0.5)}px, ${CELL * (y + seat.y + 0.5)}px) scale(${seat.scale})`;
      parts.turning.style.transform = `rotate(${parts.degrees}deg)`;
      setText(/** @type {Node} */ (parts.group.firstChild), ghost ? "your ghost" : "you");
      set(parts.body, { href: ending?.kind === "crashed" ? "#nv-crash" : ghost ? "#nv-ghost" : "#nv-robot" });
      set(parts.load, { display: holding ? null : "none" });
      set(parts.halo, { display: selves[index] === player ? null : "none" });
      if (!parts.group.parentNode) robots.append(parts.group);
    });
  }

  return {
    ...view,
    /** @param {Element[]} elements */
    mark: (elements) => marks.replaceChildren(...elements),

    /** @param {World} world @param {Presence | undefined} player */
    showWorld(world, player) {
      showTiles(world);
      showSelves(world.selves, player);
    },

    /** The cell under a pointer, if it is on the part of the map that is in sight. @param {MouseEvent} event */
    cellAt({ clientX, clientY }) {
      const { left, top, right, bottom } = view.picture.getBoundingClientRect();
      if (clientX < left || clientX >= right || clientY < top || clientY >= bottom) return undefined;
      const point = new DOMPoint(clientX, clientY).matrixTransform(view.picture.getScreenCTM()?.inverse());
      const [x, y] = [point.x, point.y].map((units) => Math.floor(units / CELL));
      return tiles[y]?.[x] ? { x, y } : undefined;
    },
  };
}
