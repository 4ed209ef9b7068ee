// The designer's audit: which mechanisms a win needs, the slack of the level's solution, and what beats it.

import { noteGiven, offer, undecided } from "./advice.js";
import { html, paragraph, prose, sentence } from "./elements.js";

/** @import { Shortcuts } from "../js/api.js" */
/** @import { Desk } from "./desk.js" */

/** A program that stays hidden until it is asked for. @param {Desk} desk @param {string} summary @param {unknown} program */
export function folded(desk, summary, program) {
  const details = html("details", {}, [html("summary", {}, [summary]), ...offer(desk, String(program))]);
  details.addEventListener("click", () => noteGiven(desk, String(program)), { once: true });
  return details;
}

/** @param {Desk} desk @param {Shortcuts["needs"][number]} need */
function row(desk, { name, needed, shortcut, obstacle }) {
  const answer = shortcut ? "Not needed" : needed ? "Needed" : "Unknown";
  const why = needed ? (obstacle ?? "every program without it fails") : "no way round was found in the time";
  const detail = shortcut ? folded(desk, `A way round, at a cost of ${shortcut.cost}`, shortcut.program) : paragraph(sentence(why));
  return html("li", {}, [html("b", {}, [`${answer}: `]), ...prose(name), detail]);
}

/** @param {NonNullable<Shortcuts["own"]>} own */
function slack({ flaw, cost, spare_energy, spare_ticks }) {
  if (flaw) return `The level's solution is no help: ${flaw}.`;
  const figures = typeof cost === "number" ? ` at a cost of ${cost}, with ${spare_energy} energy to spare` : "";
  const deadline = spare_ticks ? ` The deadline could be ${spare_ticks} earlier.` : " The deadline can't be a tick earlier.";
  return `The level's solution wins${figures}.${typeof spare_ticks === "number" ? deadline : ""}`;
}

/** @param {Desk} desk @param {Shortcuts} audit */
function cheapest(desk, { whole, cheaper }) {
  if (whole.outcome !== "solved") return [];
  const proof = whole.minimal ? "No program costs less." : "None cheaper was found.";
  if (!cheaper) return [`The cheapest win costs ${whole.cost} of ${whole.energy} energy. ${proof}`];
  const skips = cheaper.skips.join("; ") || "no mechanism";
  return [`A cheaper win costs ${cheaper.cost}, and skips ${skips}. ${proof}`, folded(desk, "The cheaper win", cheaper.program)];
}

/** What there is to say of an audit. Its unused floor is to be shaded on the map. @param {Desk} desk @param {Shortcuts} audit */
export function auditReport(desk, audit) {
  const { whole, needs, own, unused_floor: floor } = audit;
  if (whole.outcome === "impossible") return ["It can't be won, even with every mechanism."];
  if (whole.outcome === "undecided" && (!own || own.flaw)) return [undecided()];
  const rows = needs.map((need) => row(desk, need));
  return [
    ...(own ? [slack(own)] : []),
    ...cheapest(desk, audit),
    rows.length > 0 ? html("ul", { class: "needs" }, rows) : "The level has no mechanism to do without.",
    ...(floor?.length ? [`No win that was found uses the ${floor.length > 1 ? `${floor.length} shaded cells` : "shaded cell"} of floor.`] : []),
  ];
}
