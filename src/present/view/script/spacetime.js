// The space-time diagram: time runs across, and the rows are the cells in the order in which robots come to them.

import { card, html, onResize, set, svg } from "./dom.js";
import { clamp, firstMoment, lastMoment, lastUpTo, mix, spell, ticksBetween } from "./motion.js";

/** @import { Cell, Data, Fixture, Leg, Now, Panel, Run } from "./types.js" */

const MARGIN = { left: 124, right: 24, top: 6, bottom: 22 };
const LINE_DASHES = [null, "7 3", "2 4"];
const TAP_PIXELS = 10;
const LABEL_HEIGHT = 11;
const ROUND_NUMBERS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000];
/** With more legs than this, the lines are thin and have no numbers or arcs. */
const MOST_BOLD_LEGS = 40;

/** @param {Cell} cell */
const keyOf = (cell) => `${cell.x}, ${cell.y}`;

/** @param {Data} data @param {Run} run */
function placesOf(data, run) {
  const fixtures = new Map(data.board.fixtures.map((fixture) => [keyOf(fixture.cell), fixture]));
  /** @type {Map<string, {row: number, fixture: Fixture | undefined}>} */
  const places = new Map();
  const visited = run.legs.flatMap((leg) => leg.frames.flatMap((frame) => [frame.via, frame.cell]));
  for (const cell of [...visited, run.contradiction?.cell, ...(run.debts ?? []).map((debt) => debt.cell)]) {
    if (cell && !places.has(keyOf(cell)))
      places.set(keyOf(cell), { row: places.size, fixture: fixtures.get(keyOf(cell)) });
  }
  return places;
}

/**
 * @param {Data} data
 * @param {Run} run
 * @param {(moment: number, leg: Leg | null) => void} seek
 * @returns {Panel}
 */
export function spacetimePanel(data, run, seek) {
  const places = placesOf(data, run);
  const picture = svg("svg", { role: "img", "aria-label": "Each self's cell at each tick" });
  picture.classList.toggle("nv-dense", run.legs.length > MOST_BOLD_LEGS);
  const frame = html("div", { class: "nv-plot" }, [picture]);
  const playhead = svg("path", { class: "nv-playhead" });
  const dot = svg("circle", { class: "nv-dot", r: 5.5 });
  const lastIndex = run.ticks.length - 1;
  let [step, pitch, bottom] = [1, 1, 0];
  /** @type {Now | null} */
  let shown = null;

  const xOf = (/** @type {number} */ time) => MARGIN.left + (time + 0.5) * step;
  const yOf = (/** @type {Cell} */ cell) => MARGIN.top + ((places.get(keyOf(cell))?.row ?? 0) + 0.5) * pitch;

  /** @param {Leg} leg @param {number} time */
  function heightAt(leg, time) {
    const index = lastUpTo(leg.frames, (frame) => frame.at, time);
    const [from, to] = [leg.frames[index], leg.frames[index + 1]];
    if (!to || time <= from.at) return yOf(from.cell);
    return mix(yOf(from.cell), yOf(to.via ?? to.cell), (time - from.at) / (to.at - from.at));
  }

  function* rows() {
    let free = -Infinity;
    for (const [key, { row, fixture }] of places) {
      const y = MARGIN.top + (row + 0.5) * pitch;
      if (y >= free && (fixture || pitch >= LABEL_HEIGHT)) {
        free = y + LABEL_HEIGHT - 0.01;
        yield svg("path", { class: "nv-rule", d: `M${MARGIN.left} ${y}H${xOf(lastIndex + 0.5)}` });
        yield svg("text", { class: fixture ? "nv-place" : null, x: MARGIN.left - 8, y, "text-anchor": "end" }, [
          fixture?.name ?? `(${key})`,
        ]);
      }
      const track = fixture && fixture.track !== null ? run.tracks[fixture.track] : [];
      for (const [index, [from, sprite]] of track.entries()) {
        const kind = /-(shut|trap)$/.test(sprite) ? "nv-shut" : sprite.endsWith("-on") ? "nv-lit" : null;
        if (!kind || !fixture) continue;
        const [width, height] = [((track[index + 1]?.[0] ?? lastIndex + 1) - from) * step, clamp(pitch - 4, 2, 10)];
        // Thin rows would hide the selves' lines in a mass of colour.
        const style = pitch < 8 ? "opacity: 0.3" : null;
        yield svg("rect", {
          class: kind,
          color: fixture.colour,
          x: xOf(from - 0.5),
          y: y - height / 2,
          width,
          height,
          rx: 2,
          style,
        });
      }
    }
  }

  function* ticks() {
    let [freeForLabel, freeForGap] = [-Infinity, -Infinity];
    const round = BigInt(ROUND_NUMBERS.find((ticks) => ticks * step >= 22) ?? 10_000);
    for (const [moment, tick] of run.ticks.entries()) {
      const [x, text] = [xOf(moment), spell(tick)];
      const isAfterGap = moment > 0 && ticksBetween(run, moment - 1, moment) > 1n;
      if ((isAfterGap || BigInt(tick) % round === 0n) && x - 3.3 * text.length >= freeForLabel) {
        freeForLabel = x + 3.3 * text.length + 6;
        yield svg("text", { x, y: bottom + 13, "text-anchor": "middle" }, [text]);
      }
      if (moment < lastIndex && x >= freeForGap && ticksBetween(run, moment, moment + 1) > 1n) {
        freeForGap = x + 8;
        const title = svg("title", {}, [`${spell(ticksBetween(run, moment, moment + 1) - 1n)} ticks skipped`]);
        const zigzag = "l3 4-3 4".repeat(Math.max(0, Math.floor((bottom - MARGIN.top) / 8)));
        yield svg("path", { class: "nv-gap", d: `M${x + step / 2} ${MARGIN.top}${zigzag}` }, [title]);
      }
    }
  }

  /** @param {Leg} leg @param {number} index */
  function lifeline(leg, index) {
    const points = leg.frames.flatMap(({ at, via, cell }) =>
      (via ? [via, cell] : [cell]).map((cell) => `${xOf(at)} ${yOf(cell)}`),
    );
    const [start, end] = [points[0], points[points.length - 1]];
    const parts = [
      svg("title", {}, [`${leg.name} ${leg.exit_text}`]),
      svg("path", { class: "nv-life", d: `M${points.join("L")}`, "stroke-dasharray": LINE_DASHES[leg.self % 3] }),
      ...[start, end].map((point) => svg("circle", { r: 3, transform: `translate(${point})`, fill: "currentColor" })),
    ];
    if (leg.exit === "jump") {
      const landing = run.legs[index + 1].frames[0];
      const [x, y] = [xOf(landing.at), yOf(landing.cell)];
      const bend = `${(xOf(lastMoment(leg)) + x) / 2} ${Math.max(-6, y - 30)}`;
      parts.push(svg("path", { class: "nv-leap", d: `M${end}Q${bend} ${x} ${y}` }));
    }
    if (leg.exit === "harm") parts.push(svg("use", { href: "#nv-crash", transform: `translate(${end}) scale(.6)` }));
    return svg("g", { color: leg.colour }, parts);
  }

  /** Each self's number, at the first point of its line that is clear of the other numbers. */
  function* badges() {
    /** @type {number[][]} */
    const taken = [];
    for (const leg of run.legs.filter((leg) => leg.badge && run.legs.length <= MOST_BOLD_LEGS)) {
      const spots = leg.frames.map((frame) => [xOf(frame.at), yOf(frame.cell)]);
      const spot = spots.find(([x, y]) => taken.every((other) => Math.hypot(other[0] - x, other[1] - y) > 15));
      if (!spot) continue;
      taken.push(spot);
      const text = svg("text", { class: "nv-badge", "font-size": leg.badge.length > 2 ? 7 : 10 }, [leg.badge]);
      yield svg("g", { transform: `translate(${spot})` }, [svg("circle", { r: 7.5, fill: leg.colour }), text]);
    }
  }

  function draw() {
    bottom = Math.max(frame.clientHeight - MARGIN.bottom, MARGIN.top + 1);
    step = Math.max(frame.clientWidth - MARGIN.left - MARGIN.right, 1) / run.ticks.length;
    pitch = (bottom - MARGIN.top) / places.size;
    const content = svg("g", {}, [...rows(), ...ticks(), playhead, ...run.legs.map(lifeline), ...badges(), dot]);
    const failing = run.contradiction;
    if (failing?.cell)
      content.append(svg("circle", { class: "nv-alarm", cx: xOf(failing.at), cy: yOf(failing.cell), r: 9 }));
    for (const { cell, read } of run.debts ?? [])
      content.append(svg("circle", { class: "nv-alarm", cx: xOf(read.at), cy: yOf(cell), r: 9 }));
    picture.replaceChildren(content);
    if (shown) show(shown);
  }

  /** @param {Now} now */
  function show(now) {
    shown = now;
    set(playhead, { d: `M${xOf(now.time)} 0V${bottom + 3}` });
    const leg = now.leap ? null : now.leg;
    set(
      dot,
      leg ? { display: null, cx: xOf(now.time), cy: heightAt(leg, now.time), stroke: leg.colour } : { display: "none" },
    );
  }

  /** @param {PointerEvent} event */
  function point(event) {
    const { left, top } = picture.getBoundingClientRect();
    const moment = clamp(Math.floor((event.clientX - left - MARGIN.left) / step), 0, lastIndex);
    const distance = (/** @type {Leg} */ leg) => Math.abs(heightAt(leg, moment) - (event.clientY - top));
    const alive = run.legs.filter((leg) => firstMoment(leg) <= moment && moment <= lastMoment(leg));
    seek(moment, alive.sort((a, b) => distance(a) - distance(b))[0] ?? null);
  }
  // A finger may be starting to scroll, so it seeks only once it lifts or has gone sideways. A scroll cancels it.
  /** @type {{x: number, y: number, isSeeking: boolean} | null} */
  let press = null;
  picture.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    press = { x: event.clientX, y: event.clientY, isSeeking: event.pointerType === "mouse" };
    if (press.isSeeking) point(event);
  });
  picture.addEventListener("pointermove", (event) => {
    if (!press || event.buttons !== 1) return;
    press.isSeeking ||= Math.abs(event.clientX - press.x) > TAP_PIXELS + Math.abs(event.clientY - press.y);
    if (press.isSeeking) point(event);
  });
  picture.addEventListener("pointerup", (event) => {
    if (press && Math.abs(event.clientY - press.y) < TAP_PIXELS) point(event);
    press = null;
  });
  picture.addEventListener("pointercancel", () => (press = null));

  const element = card(
    "spacetime",
    "Space and time",
    [frame],
    "solid bar: door closed · hollow bar: signal on · arc: jump in time",
  );
  return { element, show, dispose: onResize(frame, draw) };
}
