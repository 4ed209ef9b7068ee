// What the page tells a player after each action.

import { spell } from "../generated/viewer/motion.js";
import { spellCell } from "./elements.js";

/** @import { Action, ActionReport, GameState } from "../js/api.js" */

/** @typedef {{action: Action, report: ActionReport, before: GameState}} Turn */

const HAZARDS = {
  wall: "You walked into a wall",
  lava: "You walked into lava",
  door: "A closed door stopped you dead",
  box: "A box stopped you dead",
  clash: "You and another self reached for one cell, and crashed",
};
/** @type {Record<string, string>} */
const ENDINGS = { spent: "Your energy is spent", deadline: "The deadline has come", left: "You have left the world" };

/** What an action did that the map doesn't show. @param {Turn} turn @param {GameState} state */
function effects({ action, report, before }, state) {
  const { saw, moved_box } = report.outcome;
  return [
    report.bumped && "You bump, and stay where you are.",
    saw && `The way looks ${saw}.`,
    action === "grab" && !moved_box && "You get no box.",
    action === "drop" && !moved_box && "You put no box down.",
    action === "record" && (state.rewinds > 0 ? "A rewind now leads here." : "This spot is saved, but you have no rewind left."),
    action === "rewind" && before.rewinds === 0 && "You have no rewind left, so you only wait.",
    state.tick !== before.tick + 1 && `You jump from tick ${spell(before.tick + 1)} to tick ${spell(state.tick)}.`,
    report.paid.length > 0 && (report.paid.length > 1 ? `${report.paid.length} debts are paid.` : "A debt is paid."),
  ].filter(Boolean);
}

/** @param {GameState} state @param {boolean} isWon @param {Turn | undefined} turn @returns {[tone: string, text: string]} */
export function commentary(state, isWon, turn) {
  const { ending, debts, status, targets_left: left } = state;
  if (isWon) return ["win", "You win. Every target is reached, and the run agrees with itself."];
  if (ending?.kind === "crashed") return ["lose", `${HAZARDS[ending.hazard]} at ${spellCell(state.cell)}.`];
  const said = turn ? effects(turn, state) : [];
  // The list of debts may be out of sight.
  const debt = debts.find(({ hopeless }) => hopeless) ?? turn?.report.new_debts[0] ?? debts[0];
  if (ending && debt) return ["paradox", [...said, `${ENDINGS[ending.kind]} with a debt unpaid, so this can't have happened.`, debt.text].join(" ")];
  if (ending) return ["lose", [...said, `${ENDINGS[ending.kind]}, and a target has not been reached.`].join(" ")];
  if (status === "broken") return ["paradox", [...said, "A debt can't be paid any more: a paradox. Undo.", debt?.text].join(" ")];
  if (status === "owing") return ["owing", [...said, debts.length > 1 ? `You owe ${debts.length} debts. One:` : "You owe a debt.", debt?.text].join(" ")];
  const goal = left === 0 ? "Every target is reached. Now last until the end." : `Get to ${left > 1 ? "every" : "the"} target.`;
  return ["playing", [...said, state.actions === 0 ? `${goal} Use the keys or the buttons.` : goal].join(" ")];
}
