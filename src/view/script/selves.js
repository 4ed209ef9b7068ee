// The robots on the map.

import { timeOf } from "./axis.js";
import { set, svg } from "./dom.js";
import { clamp, firstMoment, lastMoment, poseAt } from "./motion.js";

/** @import { Leg, Now, Run } from "./types.js" */

export const CELL = 40;
/** With more selves than this in the world, they are left to overlap. */
const MOST_NUDGED = 16;

/** @param {number} x @param {number} y */
export const place = (x, y) => `translate(${(x + 0.5) * CELL} ${(y + 0.5) * CELL})`;

/** @param {Leg} leg */
function figure(leg) {
  const body = svg("use");
  const load = svg("use", { href: "#nv-box", transform: "translate(17 0) scale(.52)" });
  const gaze = svg("path", { class: "nv-gaze" });
  const turning = svg("g", {}, [gaze, body, load]);
  const badge = svg("text", { class: "nv-badge", "font-size": leg.badge.length > 2 ? 9 : 13 }, [leg.badge]);
  const halo = svg("circle", { class: "nv-halo", r: 19 });
  const group = svg("g", { class: "nv-self", color: leg.colour }, [svg("title", {}, [leg.name]), halo, turning, badge]);
  return { group, turning, body, load, gaze, halo };
}

/** How large a self is: it grows as it comes and shrinks as it goes. @param {Leg} leg @param {Now} now */
function presence(leg, now) {
  if (now.leap && leg === now.leg) return clamp(1 - 2 * now.leap.share, 0, 1);
  if (leg === now.leap?.to) return clamp(2 * now.leap.share - 1, 0, 1);
  return clamp(1 - 2 * Math.max(firstMoment(leg) - now.time, now.time - lastMoment(leg)), 0, 1);
}

/** @param {Run} run */
export function selves(run) {
  const element = svg("g");
  /** @type {Map<Leg, ReturnType<typeof figure>>} */
  const figures = new Map();

  /** Draws them, and returns the one for a camera to follow. @param {Now} now */
  function show(now) {
    const followed = now.leap && now.leap.share > 0.5 ? now.leap.to : now.leg;
    const poses = run.legs
      .filter((leg) => presence(leg, now) > 0)
      .map((leg) => ({ leg, ...poseAt(leg, leg === now.leap?.to ? firstMoment(leg) : timeOf(leg, now)) }));
    for (const [leg, { group }] of figures) if (presence(leg, now) === 0) group.remove();
    for (const pose of poses) {
      const { leg, frame } = pose;
      const parts = figures.get(leg) ?? figure(leg);
      figures.set(leg, parts);
      if (!parts.group.parentNode) element.append(parts.group);
      let nudge = 0;
      for (const other of poses.length <= MOST_NUDGED ? poses : []) {
        const overlap = Math.max(0, 1 - Math.hypot(other.x - pose.x, other.y - pose.y) / 0.7);
        nudge += 0.17 * overlap * Math.sign(leg.self - other.leg.self);
      }
      const isGhost = leg !== followed && leg.ghost_from !== null && Math.round(now.time) >= leg.ghost_from;
      const scale = pose.scale * presence(leg, now);
      set(parts.group, { transform: `${place(pose.x + nudge, pose.y + nudge)} scale(${scale})` });
      set(parts.turning, { transform: `rotate(${pose.degrees})` });
      set(parts.body, { href: isGhost ? "#nv-ghost" : "#nv-robot" });
      set(parts.load, { display: pose.settled.holding ? null : "none" });
      set(parts.halo, { display: leg === followed ? null : "none" });
      const sees = Math.abs(frame.at - now.time) < 0.5 ? frame.saw : undefined;
      set(parts.gaze, { d: sees ? { open: "M14 0L52-12v24z", closed: "M14 0L24-12v24z" }[sees] : null });
    }
    return poses.find((pose) => pose.leg === followed) ?? poses.at(-1);
  }

  return { element, show };
}
