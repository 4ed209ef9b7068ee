// Reads key frames and tracks at any time. It only interpolates: what happens was settled before the page was written.

/** @import { KeyFrame, Leg, Run, Track } from "./types.js" */

export const DEGREES = { right: 0, down: 90, left: 180, up: 270 };

/** @param {number} from @param {number} to @param {number} share */
export const mix = (from, to, share) => from + (to - from) * share;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @param {Leg} leg */
export const firstMoment = (leg) => leg.frames[0].at;

/** @param {Leg} leg */
export const lastMoment = (leg) => leg.frames[leg.frames.length - 1].at;

/**
 * The index of the last item whose key is at most `value`, or 0.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} key
 * @param {number} value
 */
export function lastUpTo(items, key, value) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (key(items[middle]) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** @param {Track} track @param {number} moment */
export const spriteAt = (track, moment) => track[lastUpTo(track, ([from]) => from, moment)][1];

/** The ticks from one moment to another. @param {Run} run @param {number} from @param {number} to */
export const ticksBetween = (run, from, to) => BigInt(run.ticks[to]) - BigInt(run.ticks[from]);

/** @param {string | bigint | number} number */
export const spell = (number) => BigInt(number).toLocaleString("en").replace("-", "−");

/**
 * Where a self is at `time`. `frame` is what it is doing or has just done, and `settled` is the nearest frame.
 * @param {Leg} leg
 * @param {number} time
 * @returns {{x: number, y: number, degrees: number, scale: number, frame: KeyFrame, settled: KeyFrame}}
 */
export function poseAt(leg, time) {
  const index = lastUpTo(leg.frames, (frame) => frame.at, time);
  const [from, to] = [leg.frames[index], leg.frames[index + 1]];
  if (!to || time <= from.at) {
    const [x, y] = to ? [from.cell.x, from.cell.y] : leg.end;
    return { x, y, degrees: DEGREES[from.heading], scale: 1, frame: from, settled: from };
  }
  const share = (time - from.at) / (to.at - from.at);
  const degrees = DEGREES[from.heading] + (((DEGREES[to.heading] - DEGREES[from.heading] + 540) % 360) - 180) * share;
  const rest = { degrees, frame: to, settled: share < 0.5 ? from : to };
  if (to.via) {
    // It shrinks into the portal, and grows out of the destination.
    if (share >= 0.7) return { ...to.cell, scale: (share - 0.7) / 0.3, ...rest };
    const [x, y] = [mix(from.cell.x, to.via.x, share / 0.7), mix(from.cell.y, to.via.y, share / 0.7)];
    return { x, y, scale: Math.min(1, (0.7 - share) / 0.3), ...rest };
  }
  const [x, y] = index + 2 === leg.frames.length ? leg.end : [to.cell.x, to.cell.y];
  return { x: mix(from.cell.x, x, share), y: mix(from.cell.y, y, share), scale: 1, ...rest };
}

/**
 * A self's energy at a moment of its leg, which may be in a long wait between two key frames.
 * @param {Run} run
 * @param {Leg} leg
 * @param {number} moment
 */
export function energyAt(run, leg, moment) {
  const index = lastUpTo(leg.frames, (frame) => frame.at, moment);
  const [from, to] = [leg.frames[index], leg.frames[index + 1]];
  if (!to || moment <= from.at) return from.energy;
  const share = Number(ticksBetween(run, from.at, moment)) / Number(ticksBetween(run, from.at, to.at));
  return Math.round(mix(from.energy, to.energy, share));
}
