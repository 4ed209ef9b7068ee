// The player's buttons and keys.

import { button, byId, html } from "./elements.js";
import { ACTIONS, isOfUse } from "./glossary.js";

/** @import { Action } from "../js/api.js" */
/** @import { LevelReading } from "./reading.js" */

/** @typedef {Partial<Record<Action, string[]>>} Layout The keys of each action, in the order of the buttons. */

/** @type {Layout} */
const STEERING = { lt: ["ArrowLeft", "a"], fd: ["ArrowUp", "w"], rt: ["ArrowRight", "d"], sleep: [" ", "ArrowDown", "s"] };
/** @type {Layout} */
const COMPASS = {
  lt: ["q"],
  north: ["ArrowUp", "w"],
  rt: ["e"],
  west: ["ArrowLeft", "a"],
  south: ["ArrowDown", "s"],
  east: ["ArrowRight", "d"],
  sleep: [" "],
};
/** @type {Layout} */
const OTHERS = { look: ["l"], rewind: ["r"], record: ["c"], grab: ["g"], drop: ["p"] };
/** @type {Record<string, string>} */
const KEY_CAPS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", " ": "Space" };

/** Why a key that the pad doesn't offer does nothing, if it is an action's in other levels. @param {string} key */
export function whyIdle(key) {
  const needs = ACTIONS.find(({ word }) => OTHERS[word]?.includes(key))?.needs;
  return needs ? `This level has no ${needs}.` : "";
}

/**
 * Fills the pad with the actions that are of use in `level`, and returns the action of each key.
 * @param {NonNullable<LevelReading["value"]>} level
 * @param {(action: Action) => void} act
 */
export function showPad(level, act) {
  const offered = Object.entries({ ...(level.level.compass ? COMPASS : STEERING), ...OTHERS })
    .flatMap(([word, keys]) => ACTIONS.filter((action) => action.word === word).map((action) => ({ ...action, keys })))
    .filter((action) => isOfUse(action, level));
  const buttons = offered.map(({ word, name, meaning, keys: [key] }) =>
    button(
      [html("code", {}, [word]), html("kbd", {}, [KEY_CAPS[key] ?? key.toUpperCase()]), html("small", {}, [name])],
      () => act(word),
      { value: word, title: meaning.replaceAll("`", "") },
    ),
  );
  byId("pad").replaceChildren(...buttons);
  return new Map(offered.flatMap(({ word, keys }) => keys.map((key) => [key, word])));
}
