// Playback: the scrubber, its buttons, and the line that says in words what the map shows.

import { naturalAxis, ownTime, present, timeOf, worldTime } from "./axis.js";
import { html, set, setText } from "./dom.js";
import { clamp, energyAt, firstMoment, lastMoment, lastUpTo, poseAt, spell } from "./motion.js";

/** @import { Axis } from "./axis.js" */
/** @import { Leg, Now, Run } from "./types.js" */

const TICKS_PER_SECOND = 2.5;
const SPEEDS = [0.5, 1, 2, 5, 20, 100];
const MOST_DESCRIBED_SELVES = 40;
/** The caption's height is settled at the start, so that the map and the buttons keep still. */
const [FEWEST_CAPTION_LINES, MOST_CAPTION_LINES] = [2, 4];

/**
 * @typedef {object} Bookmark
 * @property {bigint | null} tick
 * @property {number | null | undefined} robot The clock that the reader has chosen, if any.
 * @property {{robot: number, nthLeg: number} | undefined} followed
 * @property {string} speed
 */

/** @param {Run} run @param {Leg} leg @param {Now} now */
function describe(run, leg, now) {
  const exit = leg.exit_text.replace(" -", " −");
  if (now.leap && leg === now.leg) return `${leg.name} ${exit}`;
  const time = timeOf(leg, now);
  const { frame, settled } = poseAt(leg, time);
  const deed = time >= lastMoment(leg) ? `${frame.deed}, and ${exit}` : frame.deed;
  return `${leg.name} ${deed} · energy ${spell(energyAt(run, leg, Math.round(time)))}${settled.holding ? " · holds a box" : ""}`;
}

/** @param {Run} run @param {(now: Now) => void} show */
export function player(run, show) {
  let [axis, position, frame] = [naturalAxis(run), 0, 0];
  /** The clock that the reader has chosen, if any. @type {Bookmark["robot"]} */
  let chosenClock;
  /** The self that was followed last, to which the robot's own time returns. @type {Leg | undefined} */
  let followed;
  /** Where its own time was left, which a moment alone doesn't tell. @type {{axis: Axis, position: number} | undefined} */
  let left;

  /** @param {string} label @param {string} sign @param {() => void} act */
  function button(label, sign, act) {
    const element = html("button", { type: "button", class: `nv-${sign}`, "aria-label": label, title: label });
    element.addEventListener("click", act);
    return element;
  }
  const play = button("Play", "play", toggle);
  const scrubber = html("input", { type: "range", min: 0, step: "any", "aria-label": "Time" });
  const digits = Math.max(...[run.ticks[0], run.ticks.at(-1)].map((end) => spell(end ?? 0).length));
  const tick = html("output", { class: "nv-tick", "aria-live": "off", style: `--digits: ${digits}` });
  const status = html("div", { class: "nv-status", tabindex: 0, role: "group", "aria-label": "The selves" });
  const alert = html("p", { class: "nv-contradiction", role: "status" });
  const robots = [...new Set(run.legs.map((leg) => leg.robot))];
  const clock = html("select", { "aria-label": "Clock" }, [
    html("option", { value: "world" }, ["World time"]),
    ...robots.map((robot) =>
      html("option", { value: robot }, [robots.length > 1 ? `Robot ${robot}'s time` : "Robot's own time"]),
    ),
  ]);
  const speeds = SPEEDS.map((times) =>
    html("option", { value: times, selected: times === 1 ? "" : null }, [`${times}×`]),
  );
  const speed = html("select", { "aria-label": "Speed" }, speeds);
  const controls = [
    button("Step back", "previous", () => step(-1)),
    play,
    button("Step forward", "next", () => step(1)),
  ];
  const captionLines = clamp(run.legs.length, FEWEST_CAPTION_LINES, MOST_CAPTION_LINES);
  const element = html("div", { class: "nv-player", style: `--lines: ${captionLines}` }, [
    html("div", { class: "nv-caption" }, [status, alert]),
    html("div", { class: "nv-controls" }, [...controls, tick, scrubber, clock, speed]),
  ]);

  /** @param {number} target */
  function go(target) {
    position = clamp(target, 0, axis.length);
    const now = axis.at(position);
    followed = now.leg ?? (axis.robot === null || axis.robot === followed?.robot ? followed : legsOf(axis.robot)[0]);
    const legs = present(run, now);
    const lines = legs.slice(0, MOST_DESCRIBED_SELVES).map((leg) => describe(run, leg, now));
    setText(tick, `tick ${spell(run.ticks[Math.round(now.time)])}`);
    set(scrubber, { max: axis.length, "aria-valuetext": [tick.textContent, ...lines.slice(0, 4)].join("; ") });
    scrubber.value = String(position);
    clock.value = String(axis.robot ?? "world");
    status.replaceChildren(...lines.map((line, at) => html("span", { style: `--self: ${legs[at].colour}` }, [line])));
    if (legs.length > lines.length) status.append(`and ${legs.length - lines.length} more`);
    if (legs.length === 0) status.append("No robot is in the world.");
    setText(alert, now.contradicted ? (run.contradiction?.text ?? "") : "");
    show(now);
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = 0;
    set(play, { class: "nv-play", "aria-label": "Play", title: "Play" });
  }

  function toggle() {
    if (frame) return jump(Math.round(position));
    if (position >= axis.length) go(0);
    set(play, { class: "nv-pause", "aria-label": "Pause", title: "Pause" });
    const end = axis.halt !== null && position < axis.halt ? axis.halt : axis.length;
    const stepwise = matchMedia("(prefers-reduced-motion: reduce)").matches;
    let [exact, before] = [position, performance.now()];
    frame = requestAnimationFrame(function advance(time) {
      const pace = TICKS_PER_SECOND * Number(speed.value) * (axis.at(exact).leap ? 0.4 : 1);
      exact = Math.min(end, exact + clamp((time - before) / 1000, 0, 0.1) * pace);
      before = time;
      go(stepwise ? Math.floor(exact) : exact);
      if (exact < end) frame = requestAnimationFrame(advance);
      else pause();
    });
  }

  /** @param {number} target */
  function jump(target) {
    pause();
    go(target);
  }

  /** @param {number} by */
  function step(by) {
    jump((by > 0 ? Math.floor(position) : Math.ceil(position)) + by);
  }

  /** Goes to a moment, on the present clock if that passes through it. @param {number} moment @param {Leg | null} leg */
  function seek(moment, leg) {
    if (leg) [followed, left] = [leg, undefined];
    if (leg && axis.robot !== null && axis.robot !== leg.robot) axis = ownTime(run, leg.robot);
    if (axis.find(moment, leg) === null) axis = worldTime(run);
    jump(axis.find(moment, leg) ?? 0);
  }

  /** @param {number | null} robot */
  const legsOf = (robot) => run.legs.filter((leg) => leg.robot === robot);

  /** Turns to world time, or to a robot's own as near to the present moment as it gets. @param {number | null} robot */
  function switchTo(robot) {
    const moment = Math.round(axis.at(position).time);
    const back = left?.axis.robot === robot && Math.round(left.axis.at(left.position).time) === moment ? left : undefined;
    left = axis.robot === null ? undefined : { axis, position: Math.round(position) };
    [axis, chosenClock] = [robot === null ? worldTime(run) : ownTime(run, robot), robot];
    const nearest = (/** @type {Leg} */ leg) => clamp(moment, firstMoment(leg), lastMoment(leg));
    const distance = (/** @type {Leg} */ leg) => Math.abs(nearest(leg) - moment) - (leg === followed ? 0.5 : 0);
    const places = legsOf(robot)
      .sort((a, b) => distance(a) - distance(b))
      .flatMap((leg) => axis.find(nearest(leg), leg) ?? []);
    jump(robot === null ? moment : (back?.position ?? places[0] ?? axis.length));
  }

  /** Where the reader is, in terms that another run understands. @returns {Bookmark} */
  function bookmark() {
    const tick = position > 0 ? BigInt(run.ticks[Math.round(axis.at(position).time)]) : null;
    const self = followed && { robot: followed.robot, nthLeg: legsOf(followed.robot).indexOf(followed) };
    return { tick, robot: chosenClock, followed: self, speed: speed.value };
  }

  /** @param {Bookmark} [from] */
  function start(from) {
    if (!from) return go(0);
    [speed.value, chosenClock] = [from.speed, from.robot];
    if (chosenClock === null) axis = worldTime(run);
    else if (chosenClock !== undefined && robots.includes(chosenClock)) axis = ownTime(run, chosenClock);
    const { tick, followed: self } = from;
    const legs = legsOf(axis.robot ?? self?.robot ?? null);
    const same = legs[self?.nthLeg ?? -1];
    followed = same ?? legs[0];
    if (tick === null) return go(0);
    const moment = lastUpTo(run.ticks, (shown) => Number(BigInt(shown) - tick), 0);
    seek(moment, same && axis.find(moment, same) !== null ? same : null);
  }

  scrubber.addEventListener("input", () => jump(Number(scrubber.value)));
  scrubber.addEventListener("change", () => jump(Math.round(position)));
  clock.addEventListener("change", () => switchTo(clock.value === "world" ? null : Number(clock.value)));

  /** @type {Record<string, (shifted: boolean) => void>} */
  const keys = {
    " ": toggle,
    ArrowLeft: (shifted) => step(shifted ? -10 : -1),
    ArrowRight: (shifted) => step(shifted ? 10 : 1),
    Home: () => jump(0),
    End: () => jump(axis.length),
    t: () => switchTo(axis.robot === null ? (followed?.robot ?? robots[0]) : null),
  };
  return { element, seek, keys, start, bookmark, dispose: pause };
}
