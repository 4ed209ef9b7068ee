// What a player may want of a game beyond its own calls.

import { Game, NovikovError } from "../js/init.js";

/** @import { Action, ActionReport, Claim, SavedGame } from "../js/api.js" */

/** The page waits this many ticks, at most, to see whether a game that has reached every target stays won. */
const LONGEST_WAIT = 2000;

/** @param {Action} action @param {ActionReport} report */
function isThwarted(action, { bumped, outcome: { crashed, saw, moved_box } }) {
  return crashed || bumped || saw === "closed" || ((action === "grab" || action === "drop") && !moved_box);
}

/**
 * What to take on trust so that an action which would be thwarted is not, and what then comes of it.
 * @param {Game} game
 * @param {Action} action
 * @returns {{assume: Claim[], report: ActionReport} | undefined}
 */
export function onTrust(game, action) {
  const plain = game.preview(action);
  if (!isThwarted(action, plain)) return undefined;
  return plain.reads
    .filter(({ assumable }) => assumable)
    .map(({ fact, value }) => [{ fact, value: !value }])
    .map((assume) => ({ assume, report: game.preview(action, assume) }))
    .findLast(({ report }) => !isThwarted(action, report));
}

/** The saved game, if it is one of this level. @param {SavedGame | undefined} saved @param {string} level */
export function restored(saved, level) {
  let game;
  try {
    game = saved && Game.fromJSON(saved);
    return game?.inLevel(level);
  } catch (error) {
    if (!(error instanceof NovikovError)) throw error;
    return undefined;
  } finally {
    game?.free();
  }
}

/** Whether the game is won, or would be if the robot only waited for its end. @param {Game} game */
export function isAsGoodAsWon(game) {
  let state = game.state();
  if (state.over || state.targets_left > 0 || state.debts.length > 0) return state.won;
  const waiting = game.clone();
  for (let ticks = 0; !state.over && ticks < LONGEST_WAIT; ticks++) {
    waiting.act("sleep");
    state = waiting.state();
  }
  waiting.free();
  return state.won;
}

/** The actions so far as a program, with a line for each run of like ones. @param {Game} game */
export function asProgram(game) {
  const actions = game.recording().actions.map(({ action }) => action);
  const starts = actions.flatMap((action, index) => (action === actions[index - 1] ? [] : index));
  const line = (/** @type {number} */ start, /** @type {number} */ nth) => {
    const [statement, count] = [`${actions[start]};`, (starts[nth + 1] ?? actions.length) - start];
    return `${count > 2 ? `repeat(${count}) { ${statement} }` : Array(count).fill(statement).join(" ")}\n`;
  };
  return starts.map(line).join("");
}
