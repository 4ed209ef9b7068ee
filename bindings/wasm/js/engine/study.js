// Questions about all timelines of a user's rules.

import * as wasm from "../../generated/engine/novikov_wasm_engine.js";
import { bounds, json } from "../arguments.js";
import { Questions, handleOf } from "../questions.js";
import { acquire, data, instance } from "./bridge.js";
import { hostOf } from "./host.js";
import { measureStack, queryStack } from "./stack.js";
import { timelineOf } from "./timeline.js";
import { textOf } from "./values.js";

/** @import { Verdict } from "../../generated/library.js" */
/** @import { Limits } from "../arguments.js" */
/** @import { Formula, Natural } from "./formula.js" */
/** @import { TimelineOf } from "./timeline.js" */
/** @import { ParadoxOf, ProofOf, Rules } from "./types.js" */

/** @template F, E @typedef {Natural<F, E> | readonly Formula<F, E>[]} Measure A number, or how many of some formulas hold. */

/** @template Timeline @typedef {{verdict: Verdict, witness: Timeline | null}} Report */

/** @param {import("./host.js").AnyRules} rules @returns {import("../questions.js").World} */
const worldOf = (rules) => ({
  instance,
  queries: (queries, question) => (question === "most" || question === "fewest" ? measureStack : queryStack)(queries),
  coin: (fact) => textOf(fact, "fact"),
  timeline: (stored) => timelineOf(rules, stored),
  study: (handle) => new StudyOf(rules, /** @type {any} */ (handle)),
});

/**
 * Your own rules, unrolled and encoded once for any number of questions. A query is a formula, and a coin a free fact.
 * @template A, F, E
 * @template [C=string]
 * @extends {Questions<Formula<F, E>, Measure<F, E>, F, E, TimelineOf<A, F, E, C>, Report<TimelineOf<A, F, E, C>>, ProofOf>}
 */
export class StudyOf extends Questions {
  /**
   * @param {Rules<A, F, E, C>} rules
   * @param {Limits} [limits]
   */
  constructor(rules, limits) {
    // Only this file can pass one of the module's own studies.
    super(worldOf(rules), limits instanceof wasm.Study ? limits : acquire(() => new wasm.Study(hostOf(rules), bounds(limits))));
    /** @readonly */
    this.rules = rules;
  }

  /**
   * Each value that a measure takes, in order, with its timelines and their chance.
   * @param {Measure<F, E>} measure
   * @param {Limits} [limits]
   * @returns {{value: number, timelines: bigint, chance: string | null}[]}
   */
  histogram(measure, limits) {
    /** @type {{value: number, timelines: string, chance: string | null}[]} */
    const bins = data(() => handleOf(this).ask("histogram", measureStack(measure), bounds(limits)));
    return bins.map((bin) => ({ ...bin, timelines: BigInt(bin.timelines) }));
  }

  /**
   * Facts that can't all be what the events make them, though they can if any one is let off. Null if there is a timeline.
   * @param {Limits} [limits]
   * @returns {F[] | null}
   */
  minimalParadox(limits) {
    return data(() => handleOf(this).ask("minimalParadox", queryStack([]), bounds(limits)));
  }

  /**
   * The same as a proof by cases, in the words that the rules `describe`.
   * @param {Limits} [limits]
   * @returns {ParadoxOf<F> | null}
   */
  explainParadox(limits) {
    return data(() => handleOf(this).ask("explainParadox", queryStack([]), bounds(limits)));
  }

  /**
   * What is wrong with a proof as evidence about this study, and about `claim` or else winning. Null if nothing is.
   * @param {ProofOf} proof
   * @param {Limits & {claim?: Formula<F, E>}} [options]
   * @returns {string | null}
   */
  objection(proof, { claim, ...limits } = {}) {
    const { witness, ...rest } = JSON.parse(json(proof, "a proof must be an object"));
    const [study, claims] = [/** @type {wasm.Study} */ (handleOf(this)), claim === undefined ? [] : [claim]];
    return data(() => study.objection(JSON.stringify(rest), witness && JSON.stringify(witness), queryStack(claims), bounds(limits)));
  }
}
