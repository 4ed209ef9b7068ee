// How one robot is drawn, and where it sits in a cell that it shares.

import { svg } from "./dom.js";

/** @import { Cell } from "./types.js" */

/** @typedef {{x: number, y: number, scale: number}} Seat Its offset from the middle of the cell is in cells. */

/** A cell has room for this many robots to a side. More take the same seats again. */
const WIDEST_CROWD = 4;

/** @param {{name: string, badge: string, colour: string}} self */
export function figure({ name, badge, colour }) {
  const body = svg("use", { class: "nv-body" });
  const load = svg("use", { href: "#nv-box", transform: "translate(17 0) scale(.52)" });
  const gaze = svg("path", { class: "nv-gaze" });
  const turning = svg("g", {}, [gaze, body, load]);
  const label = svg("text", { class: "nv-badge", "font-size": badge.length > 2 ? 9 : 13 }, [badge]);
  const halo = svg("circle", { class: "nv-halo", r: 19 });
  const group = svg("g", { class: "nv-self", color: colour }, [svg("title", {}, [name]), halo, turning, label]);
  return { group, turning, body, load, gaze, halo };
}

/** @param {number} rank @param {number} count @returns {Seat} */
function seat(rank, count) {
  if (count === 1) return { x: 0, y: 0, scale: 1 };
  if (count === 2) return { x: 0.38 * rank - 0.19, y: 0.38 * rank - 0.19, scale: 0.72 };
  const side = Math.min(Math.ceil(Math.sqrt(count)), WIDEST_CROWD);
  const rows = Math.min(Math.ceil(count / side), side);
  const [column, row] = [rank % side, Math.floor(rank / side) % side];
  return { x: (column + 0.5) / side - 0.5, y: (row + 0.5 - rows / 2) / side, scale: 1.15 / side };
}

/** A seat for the robot in each of `cells`, wholly inside that cell. @param {Cell[]} cells */
export function seats(cells) {
  /** @type {Map<string, {count: number}>} */
  const crowds = new Map();
  const ranked = cells.map(({ x, y }) => {
    const crowd = crowds.get(`${x} ${y}`) ?? { count: 0 };
    crowds.set(`${x} ${y}`, crowd);
    return { crowd, rank: crowd.count++ };
  });
  return ranked.map(({ crowd, rank }) => seat(rank, crowd.count));
}
