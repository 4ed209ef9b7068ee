// The two ways to go through a run. Each maps a position on the scrubber to what is shown.

import { clamp, firstMoment, lastMoment, lastUpTo, mix } from "./motion.js";

/** @import { Leg, Now, Run } from "./types.js" */

/**
 * @typedef {object} Axis
 * @property {number | null} robot The robot whose own time it is, or null for world time.
 * @property {number} length
 * @property {number | null} halt A position at which playback stops, short of the end.
 * @property {(position: number) => Now} at
 * @property {(moment: number, leg: Leg | null) => number | null} find Where it shows that moment, if it does.
 */

/** @param {Run} run @returns {Axis} */
export function worldTime(run) {
  const halt = run.contradiction && Math.max(run.contradiction.at, run.contradiction.plain_at);
  return {
    robot: null,
    length: run.ticks.length - 1,
    halt,
    at: (time) => ({ time, leg: null, leap: null, contradicted: halt !== null && time >= halt }),
    find: (moment) => moment,
  };
}

/**
 * A robot's legs end to end, with one unit for each jump. In a run that contradicts itself, it ends where that
 * becomes plain, with one more unit to return to the fact that fails.
 * @param {Run} run
 * @param {number} robot
 * @returns {Axis}
 */
export function ownTime(run, robot) {
  const ending = run.contradiction && run.legs[run.contradiction.leg].robot === robot ? run.contradiction : null;
  let length = -1;
  const parts = run.legs
    .filter((leg, index) => leg.robot === robot && (!ending || index <= ending.leg))
    .map((leg) => {
      const last = ending && leg === run.legs[ending.leg] ? ending.plain_at : lastMoment(leg);
      const part = { leg, offset: length + 1, first: firstMoment(leg), last };
      length += 1 + part.last - part.first;
      return part;
    });
  if (ending) length += 1;
  return {
    robot,
    length,
    halt: null,
    at(position) {
      const index = lastUpTo(parts, (part) => part.offset, position);
      const [{ leg, offset, first, last }, next] = [parts[index], parts[index + 1]];
      const share = clamp(first + position - offset - last, 0, 1);
      if (share === 0) return { time: first + position - offset, leg, leap: null, contradicted: false };
      const time = mix(last, next?.first ?? ending?.at ?? last, share);
      if (next) return { time, leg, leap: { to: next.leg, share }, contradicted: false };
      return { time, leg: null, leap: { to: null, share }, contradicted: share === 1 };
    },
    find(moment, leg) {
      const part = parts.find((part) => (!leg || part.leg === leg) && part.first <= moment && moment <= part.last);
      return part ? part.offset + moment - part.first : null;
    },
  };
}

/** The leg that ends in the crash or fault for which the run is lost. @param {Run} run @returns {Leg | undefined} */
export const failingLeg = (run) => run.legs[run.failure?.leg ?? -1];

/** Own time if that tells a story which world time doesn't. @param {Run} run */
export function naturalAxis(run) {
  const told = run.legs[run.contradiction?.leg ?? -1] ?? failingLeg(run) ?? run.legs.find((leg) => leg.exit === "jump");
  return told ? ownTime(run, told.robot) : worldTime(run);
}

/**
 * The legs that are in the world at `now`: the followed one, those of the robot that fails, and then the rest.
 * @param {Run} run
 * @param {Now} now
 */
export function present(run, now) {
  const [moment, failing] = [Math.round(now.time), failingLeg(run)?.robot];
  const others = run.legs.filter((leg) => leg !== now.leg && firstMoment(leg) <= moment && moment <= lastMoment(leg));
  others.sort((a, b) => Number(b.robot === failing) - Number(a.robot === failing));
  return now.leg ? [now.leg, ...others] : others;
}

/** The time of `leg`. The followed self keeps its own while it jumps and the world spins. @param {Leg} leg @param {Now} now */
export const timeOf = (leg, now) => (now.leap && leg === now.leg ? lastMoment(leg) : now.time);
