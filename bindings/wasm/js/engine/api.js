// The public face of `novikov/engine`, which solves any world with time travel that a few functions can state.

export { NovikovError } from "../error.js";
export { FREE, Formula, Natural } from "./formula.js";
export { GameOf } from "./game.js";
export { StudyOf } from "./study.js";
export { TimelineOf } from "./timeline.js";

/** @import * as Types from "./types.js" */

/** @typedef {import("../arguments.js").Limits} Limits */
/** @template T @typedef {import("../instance.js").List<T>} List */
/** @template A, F, E @template [C=string] @typedef {Types.Rules<A, F, E, C>} Rules */
/** @template F, E @template [C=string] @typedef {Types.Scene<F, E, C>} Scene */
/** @template F @typedef {Types.Claim<F>} Claim */
/** @template A, F, E @template [C=string] @typedef {Types.ActOf<A, F, E, C>} ActOf */
/** @template A, F, E @template [C=string] @typedef {Types.TurnOf<A, F, E, C>} TurnOf */
/** @template A, F @template [C=string] @typedef {Types.DebtOf<A, F, C>} DebtOf */
/** @template A @template [C=string] @typedef {Types.DeedOf<A, C>} DeedOf */
/** @template F @template [C=string] @typedef {Types.KeyOf<F, C>} KeyOf */
/** @template F @typedef {Types.ParadoxOf<F>} ParadoxOf */
/** @template A, F, E @typedef {Types.CausalGraphOf<A, F, E>} CausalGraphOf */
/** @typedef {Types.ProofOf} ProofOf */
/** @typedef {Types.SavedGame} SavedGame */
/** @typedef {Types.StoredTimeline} StoredTimeline */
