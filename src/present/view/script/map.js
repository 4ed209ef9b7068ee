// The map of a run: tiles that change, boxes, door timers, wrecks and marks.

import { failingLeg } from "./axis.js";
import { camera, place } from "./camera.js";
import { html, set, setText, svg } from "./dom.js";
import { lastMoment, spell, spriteAt } from "./motion.js";
import { selves } from "./selves.js";

/** @import { Framing } from "./camera.js" */
/** @import { Cell, Data, KeyEntry, Now, Panel, Run } from "./types.js" */

/** @param {Data} data @param {Run} run @param {Framing} framing @returns {Panel & {mark: (cell: Cell | null) => void}} */
export function mapPanel(data, run, framing) {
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
  const failing = failingLeg(run);
  const wrecks = run.legs
    .filter((leg) => leg.exit === "harm")
    .sort((a, b) => Number(a === failing) - Number(b === failing))
    .map((leg) => {
      const kind = failing && leg !== failing ? "nv-wreck nv-aside" : "nv-wreck";
      const attributes = { class: kind, href: "#nv-crash", transform: `${place(...leg.end)} scale(.8)` };
      return { leg, use: svg("use", attributes, [svg("title", {}, [`${leg.name} ${leg.exit_text}`])]) };
    });
  const robots = selves(run);
  const ring = { x: -22, y: -22, width: 44, height: 44, rx: 8, display: "none" };
  const [marker, alarm] = [svg("rect", { class: "nv-marker", ...ring }), svg("rect", { class: "nv-alarm", ...ring })];
  const owed = (run.debts ?? []).map(({ cell, read }) => ({
    due: read.at,
    rect: svg("rect", { class: "nv-debt", ...ring, display: null, transform: place(cell.x, cell.y) }),
  }));
  const layers = [
    ground,
    ...trails,
    ...boxes.map((box) => box.use),
    ...timers.map((timer) => timer.text),
    robots.element,
    ...wrecks.map((wreck) => wreck.use),
    ...owed.map((debt) => debt.rect),
    marker,
    alarm,
  ];
  const { element, aim, dispose } = camera(data.board, layers, framing);
  let shownMoment = -1;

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
    const followed = robots.show(now);
    const hasFailed = now.time === run.failure?.at && (!now.leg || !failing || now.leg === failing);
    const trouble = now.contradicted ? run.contradiction?.cell : hasFailed ? run.failure?.cell : null;
    ringRound(alarm, trouble);
    const centre = trouble ?? followed;
    if (centre) aim(centre);
  }

  /** @param {Cell | null} cell */
  function mark(cell) {
    ringRound(marker, cell);
    if (cell) aim(cell);
  }

  return { element, show, mark, dispose };
}

/** A tile on its own. The sprites must be somewhere in the document. @param {Omit<KeyEntry, "name">} look */
export function tileIcon({ sprite, colour }) {
  const floor = svg("rect", { class: "nv-floor", fill: "#f7f6f1", x: -20, y: -20, width: 40, height: 40 });
  const tile = svg("use", { href: `#nv-${sprite}`, color: colour });
  return svg("svg", { viewBox: "-20 -20 40 40", "aria-hidden": "true" }, [floor, tile]);
}

/** What each kind of tile in the level looks like. @param {Data} data */
export function mapKey(data) {
  const entries = data.board.key.map((entry) => html("li", {}, [tileIcon(entry), entry.name]));
  return html("ul", { class: "nv-key", "aria-label": "Key" }, entries);
}
