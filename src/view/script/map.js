// The map: tiles that change, boxes, door timers, marks, and a camera for maps that are too large to read whole.

import { html, onResize, set, setText, svg } from "./dom.js";
import { clamp, lastMoment, spell, spriteAt } from "./motion.js";
import { CELL, place, selves } from "./selves.js";

/** @import { Cell, Data, Now, Panel, Run } from "./types.js" */

const BORDER = 12;
/** In pixels: a cell is never larger than the first, and a map with cells below the second gets a camera. */
const [LARGEST_CELL, SMALLEST_CELL, FOLLOWED_CELL] = [84, 20, 38];

/** @param {Data} data @param {Run} run @returns {Panel & {mark: (cell: Cell | null) => void}} */
export function mapPanel(data, run) {
  const ground = svg("g");
  ground.innerHTML = data.markup;
  /** @type {Element[][]} */
  const tracked = run.tracks.map(() => []);
  for (const use of ground.querySelectorAll("[data-track]")) tracked[Number(use.getAttribute("data-track"))].push(use);

  const trails = run.legs.map((leg) => svg("path", { class: "nv-trail", d: leg.trail, stroke: leg.colour }));
  const boxes = run.boxes.map(([cell, track]) => ({
    track,
    use: svg("use", { class: "nv-resting", transform: place(cell.x, cell.y) }),
  }));
  const timers = data.board.fixtures.flatMap(({ cell, timer }) =>
    timer === null
      ? []
      : { due: BigInt(timer), text: svg("text", { class: "nv-timer", transform: place(cell.x, cell.y) }) },
  );
  const wrecks = run.legs
    .filter((leg) => leg.exit === "harm")
    .map((leg) => ({ leg, use: svg("use", { class: "nv-wreck", href: "#nv-crash", transform: place(...leg.end) }) }));
  const robots = selves(run);
  const ring = { x: -22, y: -22, width: 44, height: 44, rx: 8, display: "none" };
  const [marker, alarm] = [svg("rect", { class: "nv-marker", ...ring }), svg("rect", { class: "nv-alarm", ...ring })];
  const owed = (run.debts ?? []).map(({ cell, read }) => ({
    due: read.at,
    rect: svg("rect", { class: "nv-debt", ...ring, display: null, transform: place(cell.x, cell.y) }),
  }));
  const picture = svg("svg", { role: "img", "aria-label": "The map" }, [
    ground,
    ...trails,
    ...boxes.map((box) => box.use),
    ...timers.map((timer) => timer.text),
    robots.element,
    ...wrecks.map((wreck) => wreck.use),
    ...owed.map((debt) => debt.rect),
    marker,
    alarm,
  ]);
  const zoom = html("button", { class: "nv-zoom", type: "button", "aria-pressed": "false", hidden: "" }, ["Whole map"]);
  const element = html("div", { class: "nv-map" }, [picture, zoom]);

  let [centre, whole, shownMoment] = [{ x: 0, y: 0 }, false, -1];
  function aim() {
    const pixels = [element.clientWidth || 1, element.clientHeight || 1];
    const sizes = [data.board.width, data.board.height].map((cells) => cells * CELL + 2 * BORDER);
    const fit = Math.min(pixels[0] / sizes[0], pixels[1] / sizes[1], LARGEST_CELL / CELL);
    zoom.hidden = fit * CELL >= SMALLEST_CELL;
    const [width, height] = pixels.map((length) => length / (zoom.hidden || whole ? fit : FOLLOWED_CELL / CELL));
    /** @type {(cell: number, seen: number, size: number) => number} */
    const edge = (cell, seen, size) =>
      (seen >= size ? (size - seen) / 2 : clamp((cell + 0.5) * CELL + BORDER - seen / 2, 0, size - seen)) - BORDER;
    const corner = `${edge(centre.x, width, sizes[0])} ${edge(centre.y, height, sizes[1])}`;
    set(picture, { viewBox: `${corner} ${width} ${height}` });
  }
  zoom.addEventListener("click", () => {
    whole = !whole;
    set(zoom, { "aria-pressed": String(whole) });
    aim();
  });

  /** @param {number} moment */
  function showMoment(moment) {
    run.tracks.forEach((track, index) => {
      for (const use of tracked[index]) set(use, { href: `#nv-${spriteAt(track, moment)}` });
    });
    for (const { track, use } of boxes) set(use, { href: `#nv-${spriteAt(track, moment)}` });
    for (const { leg, use } of wrecks) set(use, { display: moment >= lastMoment(leg) ? null : "none" });
    for (const { due, rect } of owed) rect.classList.toggle("nv-due", due === moment);
    for (const { due, text } of timers) {
      const left = due - BigInt(run.ticks[moment]);
      setText(text, left <= 0n ? "" : left < 1000n ? spell(left) : "999+");
    }
  }

  /** @param {Element} rect @param {Cell | null | undefined} cell */
  const ringRound = (rect, cell) =>
    set(rect, { display: cell ? null : "none", transform: cell ? place(cell.x, cell.y) : null });

  /** @param {Now} now */
  function show(now) {
    if (shownMoment !== Math.round(now.time)) showMoment((shownMoment = Math.round(now.time)));
    const failing = now.contradicted ? run.contradiction?.cell : null;
    const followed = robots.show(now);
    ringRound(alarm, failing);
    centre = failing ?? followed ?? centre;
    aim();
  }

  /** @param {Cell | null} cell */
  function mark(cell) {
    ringRound(marker, cell);
    if (!cell) return;
    centre = cell;
    aim();
  }

  return { element, show, mark, dispose: onResize(element, aim) };
}

/** What each kind of tile in the level looks like. @param {Data} data */
export function mapKey(data) {
  const entries = data.board.key.map(({ name, sprite, colour }) => {
    const floor = svg("rect", { class: "nv-floor", fill: "#f7f6f1", x: -20, y: -20, width: 40, height: 40 });
    const icon = svg("svg", { viewBox: "-20 -20 40 40", "aria-hidden": "true" }, [
      floor,
      svg("use", { href: `#nv-${sprite}`, color: colour }),
    ]);
    return html("li", {}, [icon, name]);
  });
  return html("ul", { class: "nv-key", "aria-label": "Key" }, entries);
}
