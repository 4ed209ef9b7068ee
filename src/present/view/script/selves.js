// The robots on the map.

import { failingLeg, timeOf } from "./axis.js";
import { place } from "./camera.js";
import { set, svg } from "./dom.js";
import { figure, seats } from "./figure.js";
import { clamp, firstMoment, lastMoment, mix, poseAt } from "./motion.js";

/** @import { Seat } from "./figure.js" */
/** @import { Leg, Now, Run } from "./types.js" */

/** Gives the seat of any self at any time. Between two moments it slides from one seat to the next. @param {Run} run */
function seating(run) {
  /** @type {Map<number, Map<Leg, Seat>>} */
  const plans = new Map();
  /** @param {Leg} leg @param {number} wanted */
  function seatAt(leg, wanted) {
    const moment = clamp(wanted, firstMoment(leg), lastMoment(leg));
    if (!plans.has(moment)) {
      const legs = run.legs.filter((leg) => firstMoment(leg) <= moment && moment <= lastMoment(leg));
      plans.set(moment, new Map(seats(legs.map((leg) => poseAt(leg, moment))).map((seat, at) => [legs[at], seat])));
    }
    return /** @type {Seat} */ (plans.get(moment)?.get(leg));
  }
  /** @type {(leg: Leg, time: number) => Seat} */
  return (leg, time) => {
    const [from, to, share] = [seatAt(leg, Math.floor(time)), seatAt(leg, Math.ceil(time)), time % 1];
    return { x: mix(from.x, to.x, share), y: mix(from.y, to.y, share), scale: mix(from.scale, to.scale, share) };
  };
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
  const failing = failingLeg(run);

  /** Draws them, and returns the one for a camera to follow. @param {Now} now */
  function show(now) {
    const followed = now.leap && now.leap.share > 0.5 ? now.leap.to : now.leg;
    const poses = run.legs
      .filter((leg) => presence(leg, now) > 0)
      .map((leg) => {
        const time = leg === now.leap?.to ? firstMoment(leg) : timeOf(leg, now);
        return { leg, time, ...poseAt(leg, time) };
      });
    const seatOf = seating(run);
    for (const [leg, { group }] of figures) if (presence(leg, now) === 0) group.remove();
    for (const pose of poses) {
      const { leg, frame } = pose;
      const parts = figures.get(leg) ?? figure(leg);
      figures.set(leg, parts);
      if (!parts.group.parentNode) element.append(parts.group);
      const seat = seatOf(leg, pose.time);
      const isGhost = leg !== followed && leg.ghost_from !== null && Math.round(now.time) >= leg.ghost_from;
      const scale = pose.scale * seat.scale * presence(leg, now);
      set(parts.group, { transform: `${place(pose.x + seat.x, pose.y + seat.y)} scale(${scale})` });
      set(parts.turning, { transform: `rotate(${pose.degrees})` });
      set(parts.body, { href: isGhost ? "#nv-ghost" : "#nv-robot" });
      set(parts.load, { display: pose.settled.holding ? null : "none" });
      set(parts.halo, { display: leg === followed ? null : "none" });
      const sees = Math.abs(frame.at - now.time) < 0.5 ? frame.saw : undefined;
      set(parts.gaze, { d: sees ? { open: "M14 0L52-12v24z", closed: "M14 0L24-12v24z" }[sees] : null });
    }
    const lead = poses.find(({ leg }) => leg === followed) ?? poses.findLast(({ leg }) => leg.robot === failing?.robot);
    // In a crowd that outgrows its cell, it must not be covered.
    const top = lead && figures.get(lead.leg)?.group;
    if (top && element.lastChild !== top) element.append(top);
    return lead ?? poses.at(-1);
  }

  return { element, show };
}
