// The shapes of rules and of answers. `A` is the user's type of actors, `F` of facts, `E` of events and `C` of choices.

/** @import * as Data from "../../generated/library.js" */
/** @import { FREE, Formula, Natural } from "./formula.js" */

/**
 * A world with time travel. Actors, facts, events and choices are what JSON can hold, and are compared by structure.
 * @template A, F, E, C
 * @typedef {object} Rules
 * @property {() => readonly A[]} starts The first actors.
 * @property {(actor: A, scene: Scene<F, E, C>) => readonly A[]} act One step of one actor, which gives those that go
 *   on. It is run under every answer to its reads, and more than once, so it must be pure.
 * @property {(fact: F) => Formula<F, E> | typeof FREE} define What makes a fact true.
 * @property {() => Formula<F, E>} won What holds in a timeline that is won.
 * @property {() => Formula<F, E>} [never] What holds in no timeline.
 * @property {(atom: F | E, kind: "fact" | "event") => string | null | undefined} [describe] A fact or an event as a clause.
 * @property {(actor: A) => readonly C[] | null | undefined} [choices] What a player may have an actor do.
 * @property {(actor: A) => Moment | null | undefined} [moment] A key that rises along a life. The least acts next.
 */

/** @typedef {number | string | Moments} Moment */
/** @typedef {{readonly [place: number]: Moment, readonly length: number}} Moments An array, in lexicographic order. */

/**
 * The world as one actor meets it in one act. It is of no use once that act has returned.
 * @template F, E, C
 * @typedef {object} Scene
 * @property {(fact: F) => boolean} read Whether a fact is true in this timeline, even if its cause has yet to happen.
 * @property {(event: E) => void} cause Makes an event happen in this timeline.
 * @property {() => C | null} choice Which of the actor's choices it takes, or null if it has none.
 */

/** @template T @typedef {{-readonly [K in keyof T]: T[K] extends Natural<any, any> ? bigint : boolean}} Values */
/** @template F, E @typedef {readonly [] | readonly (Formula<F, E> | Natural<F, E>)[]} Claims */

/** @template F @typedef {{fact: F, value: boolean}} Claim */

/** @template A, F, E, C @typedef {{actor: A, choice: C | null, reads: Claim<F>[], events: E[], next: A[]}} ActOf */

/**
 * A choice, and the first answers that some facts are to get with it.
 * @template F, C
 * @typedef {{choice: C, assumed: Claim<F>[]}} KeyOf
 */

/**
 * One act of a game. `key` is a place among the game's keys, or null before the first.
 * @template A, C
 * @typedef {{key: number | null, actor: A, choice: C | null}} DeedOf
 */

/**
 * An answer that a game gave and keeps, but that its events so far don't bear out.
 * @template A, F, C
 * @typedef {object} DebtOf
 * @property {F | null} fact Null if the debt is that what `never` holds does.
 * @property {boolean} value The value that was kept. The events give the other.
 * @property {DeedOf<A, C> | null} read_by The act that first read it, or assumed it.
 * @property {DeedOf<A, C> | null} spoiled_by The act that last made it untrue. Null if it has never been true.
 * @property {string} text In the words that the rules `describe`.
 */

/**
 * What a key did, or in a preview, what it would do.
 * @template A, F, E, C
 * @typedef {object} TurnOf
 * @property {ActOf<A, F, E, C>[]} acts The player's act, and those of the actors with no choice around it.
 * @property {Claim<F>[]} first_reads Only these could have been assumed otherwise.
 * @property {DebtOf<A, F, C>[]} new_debts
 * @property {F[]} paid The facts of the debts that it paid.
 * @property {boolean} over
 * @property {boolean} won
 */

/**
 * A proof by cases that there is no timeline. It needs only `facts` to have causes, and has at most 16 cases, so it may
 * not be `exhaustive`.
 * @template F
 * @typedef {{facts: F[], exhaustive: boolean, text: string, dot: string, mermaid: string}} ParadoxOf
 */

/**
 * Edges lead from cause to effect. A node's `id` is its place, and the first nodes are the acts, in order.
 * @template A, F, E
 * @typedef {object} CausalGraphOf
 * @property {({id: number, label: string} & ({kind: "act", subject: A} | {kind: "event", subject: E}
 *   | {kind: "fact", subject: F, value: boolean}))[]} nodes
 * @property {{source: number, target: number}[]} edges
 * @property {{members: number[], cycle: number[]}[]} loops Each causal loop, with a shortest cycle in it.
 */

/**
 * Each actor, fact and event is there as its JSON text.
 * @typedef {{format: number, won: boolean, free_facts: [string, boolean][],
 *   acts: {actor: string, choice?: string, reads: [string, boolean][], events: string[]}[]}} StoredTimeline
 */

/** @typedef {{format: number, keys: {choice: string, assumed?: [string, boolean][]}[]}} SavedGame */

/**
 * @typedef {{verdict: Data.Verdict, witness: StoredTimeline | null, cnf: string | null, drat: string | null,
 *   thesis: {version: string, conditions: string[], claim: string | null}}} ProofOf
 */

export {};
