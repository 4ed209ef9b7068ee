// A user's rules as the module calls them. `engine/src/rules.rs` has the other side.

import { callBack, reenter } from "./bridge.js";
import { FREE, formulaNode } from "./formula.js";
import { stackOf } from "./stack.js";
import { choiceOf, kindOf, nameOf, textOf } from "./values.js";

/** @typedef {import("./types.js").Rules<any, any, any, any>} AnyRules */

/** @param {unknown} returned @param {string} demand @param {(item: unknown) => string} write */
function lines(returned, demand, write) {
  if (!Array.isArray(returned)) throw new TypeError(`${demand}, not ${kindOf(returned)}`);
  return Array.from(returned, write).join("\n");
}

/** @param {unknown} returned @param {string} call */
const actors = (returned, call) => lines(returned, `${call} must return an array of actors`, (actor) => textOf(actor, "actor"));

/** With no formula, a fact is free and a goal is false. @param {import("./formula.js").Node<any, any>[]} formula */
const defined = (formula) => reenter(() => stackOf(formula).define());

/** Numbers in the order of `moment`. What ends comes before what goes on. @param {unknown} moment @returns {number[]} */
function flattened(moment) {
  if (typeof moment === "number" && Number.isFinite(moment)) return [moment];
  if (typeof moment === "string") return [...moment.split("").map((unit) => unit.charCodeAt(0)), -Infinity];
  if (Array.isArray(moment)) return [...moment.flatMap(flattened), -Infinity];
  throw new TypeError(`a moment must be a finite number, a string or an array of those, not ${kindOf(moment)}`);
}

/** @param {AnyRules} rules @param {string} actor @param {string} choice @param {(isRead: boolean, atom: string) => boolean} stage */
function act(rules, actor, choice, stage) {
  let isLent = true;
  /** @param {boolean} isRead @param {string} atom */
  const onStage = (isRead, atom) => {
    if (!isLent) throw new TypeError("a scene can be used only by its own act, until that returns");
    // To answer a read, the module may call `define`.
    isLent = false;
    try {
      return reenter(() => stage(isRead, atom));
    } finally {
      isLent = true;
    }
  };
  /** @type {import("./types.js").Scene<unknown, unknown, unknown>} */
  const scene = {
    read: (fact) => onStage(true, textOf(fact, "fact")),
    cause: (event) => void onStage(false, textOf(event, "event")),
    choice: () => choiceOf(choice),
  };
  try {
    return actors(rules.act(JSON.parse(actor), scene), `act(${actor})`);
  } finally {
    isLent = false;
  }
}

/** Each method gets a copy of its argument, which it may change. @param {AnyRules} rules */
export function hostOf(rules) {
  const missing = /** @type {const} */ (["starts", "act", "define", "won"]).find((name) => typeof rules?.[name] !== "function");
  if (missing) throw new TypeError(`rules must be an object with the methods starts, act, define and won, and these have no ${missing}`);
  return {
    starts: () => callBack(() => actors(rules.starts(), "starts()")),

    /** @param {string} actor @param {string} choice @param {(isRead: boolean, atom: string) => boolean} stage */
    act: (actor, choice, stage) => callBack(() => act(rules, actor, choice, stage)),

    /** @param {string} fact */
    define: (fact) =>
      callBack(() => {
        const definition = rules.define(JSON.parse(fact));
        return defined(definition === FREE ? [] : [formulaNode(definition, `define(${fact}) must return a Formula or FREE`)]);
      }),

    /** @param {"won" | "never"} name */
    goal: (name) => callBack(() => defined(rules[name] ? [formulaNode(rules[name](), `${name}() must return a Formula`)] : [])),

    /** @param {string} atom @param {boolean} isFact */
    describe: (atom, isFact) =>
      callBack(() => {
        const words = rules.describe?.(JSON.parse(atom), isFact ? "fact" : "event") ?? "";
        if (typeof words !== "string") throw new TypeError(`describe(${atom}) must return a string or null, not ${kindOf(words)}`);
        return words;
      }),

    /** @param {string} actor */
    choices: (actor) => callBack(() => lines(rules.choices?.(JSON.parse(actor)) ?? [], `choices(${actor}) must return an array`, nameOf)),

    /** @param {string} actor */
    moment: (actor) =>
      callBack(() => {
        const moment = rules.moment?.(JSON.parse(actor)) ?? null;
        return moment === null ? [] : flattened(moment);
      }),
  };
}
