// Statements and numbers about a timeline. They only record operations, and the module gives those their meaning.

import { kindOf, textOf } from "./values.js";

/** What `define` returns for a fact that needs no cause and can be either, as a coin can. */
export const FREE = Symbol("FREE");

/** The key of an operation, which no user has. */
export const NODE = Symbol("operation");

/**
 * `stack.js` keeps its notes in `isSeen` and `kept`. `atoms` is never there: it carries the types.
 * @template F, E
 * @typedef {{operator: string, parameter: string, operands: Node<unknown, unknown>[], isSeen: boolean,
 *   kept: {stack: any, era: unknown} | undefined, atoms?: [F, E]}} Node
 */

/** @template T @typedef {T extends {[NODE]: Node<infer F, unknown>} ? F : never} FactsOf */
/** @template T @typedef {T extends {[NODE]: Node<unknown, infer E>} ? E : never} EventsOf */
/** @typedef {Formula<unknown, unknown>} AnyFormula */
/** @typedef {Natural<unknown, unknown> | number | bigint} AnyNatural */

/**
 * The type of a literal without its `readonly`, so that it fits a user's type either way.
 * @template T
 * @typedef {{-readonly [K in keyof T]: Literal<T[K]>}} Literal
 */

/** @param {string} operator @param {Node<unknown, unknown>[]} operands @returns {Node<never, never>} */
const node = (operator, operands, parameter = "") => ({ operator, parameter, operands, isSeen: false, kept: undefined });

/** @param {unknown} given @param {string} demand @returns {Node<any, any>} */
export function formulaNode(given, demand = "an operand must be a Formula") {
  if (!(given instanceof Formula)) throw new TypeError(`${demand}, not ${kindOf(given)}`);
  return given[NODE];
}

/** @param {unknown} value */
function whole(value) {
  if (typeof value !== "bigint" && typeof value !== "number") throw new TypeError(`expected a number, not ${kindOf(value)}`);
  if (value < 0 || (typeof value === "number" && !Number.isSafeInteger(value))) {
    throw new RangeError(`expected a whole number, 0 or more, not ${value}`);
  }
  return String(value);
}

/** @param {unknown} given */
const naturalNode = (given) => (given instanceof Natural ? given[NODE] : node("natural", [], whole(given)));

/** @param {Iterable<unknown>} operands */
function formulaNodes(operands) {
  if (typeof operands?.[Symbol.iterator] !== "function") throw new TypeError(`expected a list of formulas, not ${kindOf(operands)}`);
  return Array.from(operands, (operand) => formulaNode(operand));
}

/** @param {string} operator @param {Iterable<unknown>} operands @param {string} [parameter] @returns {Formula} */
const formula = (operator, operands, parameter) => new Formula(node(operator, formulaNodes(operands), parameter));

/** @param {string} name @returns {never} */
function refuseOperator(name) {
  throw new TypeError(`a ${name} has a value only in a timeline; use its methods in place of JavaScript's operators`);
}

/**
 * A statement about one timeline, made of its facts and events. Using one twice costs nothing more.
 * @template [F=never], [E=never]
 */
export class Formula {
  /** @readonly @type {Node<F, E>} */
  [NODE];

  /** Make one with a static method, such as `Formula.fact`. @param {Node<F, E>} operation */
  constructor(operation) {
    if (!operation?.operands) throw new TypeError("make a Formula with a static method, such as Formula.fact");
    this[NODE] = operation;
  }

  /** Always true, or always false. @param {boolean} value @returns {Formula} */
  static constant(value) {
    if (typeof value !== "boolean") throw new TypeError(`a constant must be a boolean, not ${kindOf(value)}`);
    return formula("constant", [], String(value));
  }

  /** The fact is true, whether or not an actor reads it. @template const F @param {F} fact @returns {Formula<Literal<F>, never>} */
  static fact(fact) {
    return formula("fact", [], textOf(fact, "fact"));
  }

  /** Some actor causes the event. @template const E @param {E} event @returns {Formula<never, Literal<E>>} */
  static event(event) {
    return formula("event", [], textOf(event, "event"));
  }

  /** At least one holds. @template {AnyFormula} T @param {Iterable<T>} operands @returns {Formula<FactsOf<T>, EventsOf<T>>} */
  static any(operands) {
    return formula("any", operands);
  }

  /** Every one holds. @template {AnyFormula} T @param {Iterable<T>} operands @returns {Formula<FactsOf<T>, EventsOf<T>>} */
  static all(operands) {
    return formula("all", operands);
  }

  /** @template {AnyFormula} T @param {number} count @param {Iterable<T>} operands @returns {Formula<FactsOf<T>, EventsOf<T>>} */
  static atLeast(count, operands) {
    return formula("atLeast", operands, whole(count));
  }

  /** @template {AnyFormula} T @param {number} count @param {Iterable<T>} operands @returns {Formula<FactsOf<T>, EventsOf<T>>} */
  static atMost(count, operands) {
    return formula("atMost", operands, whole(count));
  }

  /** @template {AnyFormula} T @param {number} count @param {Iterable<T>} operands @returns {Formula<FactsOf<T>, EventsOf<T>>} */
  static exactly(count, operands) {
    return formula("exactly", operands, whole(count));
  }

  /** @returns {Formula<F, E>} */
  not() {
    return formula("not", [this]);
  }

  /** @template {AnyFormula[]} T @param {T} others @returns {Formula<F | FactsOf<T[number]>, E | EventsOf<T[number]>>} */
  and(...others) {
    return formula("all", [this, ...others]);
  }

  /** @template {AnyFormula[]} T @param {T} others @returns {Formula<F | FactsOf<T[number]>, E | EventsOf<T[number]>>} */
  or(...others) {
    return formula("any", [this, ...others]);
  }

  /** @template G, H @param {Formula<G, H>} other @returns {Formula<F | G, E | H>} */
  xor(other) {
    return formula("xor", [this, other]);
  }

  /** If this holds, so does the other. @template G, H @param {Formula<G, H>} other @returns {Formula<F | G, E | H>} */
  implies(other) {
    return formula("any", [this.not(), other]);
  }

  /** Both are true or both false. @template G, H @param {Formula<G, H>} other @returns {Formula<F | G, E | H>} */
  iff(other) {
    return this.xor(other).not();
  }

  /**
   * It is `then` where this holds, and `otherwise` where it doesn't.
   * @template G, H, I, J @param {Formula<G, H>} then @param {Formula<I, J>} otherwise @returns {Formula<F | G | I, E | H | J>}
   */
  ifElse(then, otherwise) {
    return formula("ifElse", [this, then, otherwise]);
  }

  valueOf() {
    return refuseOperator("Formula");
  }
}

/**
 * An unsigned number that each timeline has. It grows as wide as it must, so it never overflows.
 * @template [F=never], [E=never]
 */
export class Natural {
  /** @readonly @type {Node<F, E>} */
  [NODE];

  /** Make one with a static method, such as `Natural.count`. @param {Node<F, E>} operation */
  constructor(operation) {
    if (!operation?.operands) throw new TypeError("make a Natural with a static method, such as Natural.count");
    this[NODE] = operation;
  }

  /** The same in every timeline. @param {number | bigint} value @returns {Natural} */
  static constant(value) {
    return new Natural(node("natural", [], whole(value)));
  }

  /** The lowest bit comes first. @template {AnyFormula} T @param {Iterable<T>} bits @returns {Natural<FactsOf<T>, EventsOf<T>>} */
  static fromBits(bits) {
    return new Natural(node("fromBits", formulaNodes(bits)));
  }

  /** How many hold. @template {AnyFormula} T @param {Iterable<T>} operands @returns {Natural<FactsOf<T>, EventsOf<T>>} */
  static count(operands) {
    return new Natural(node("count", formulaNodes(operands)));
  }

  /** @template {AnyNatural} T @param {T} other @returns {Natural<F | FactsOf<T>, E | EventsOf<T>>} */
  plus(other) {
    return new Natural(node("plus", [this[NODE], naturalNode(other)]));
  }

  /** @template {AnyNatural} T @param {T} other @returns {Natural<F | FactsOf<T>, E | EventsOf<T>>} */
  times(other) {
    return new Natural(node("times", [this[NODE], naturalNode(other)]));
  }

  /** The bit that is worth 2 to the power of `place`. @param {number} place @returns {Formula<F, E>} */
  bit(place) {
    return new Formula(node("bit", [this[NODE]], whole(place)));
  }

  /** @template {AnyNatural} T @param {T} other @returns {Formula<F | FactsOf<T>, E | EventsOf<T>>} */
  equals(other) {
    return new Formula(node("equals", [this[NODE], naturalNode(other)]));
  }

  /** @template {AnyNatural} T @param {T} other @returns {Formula<F | FactsOf<T>, E | EventsOf<T>>} */
  lessThan(other) {
    return new Formula(node("lessThan", [this[NODE], naturalNode(other)]));
  }

  /** @template {AnyNatural} T @param {T} other @returns {Formula<F | FactsOf<T>, E | EventsOf<T>>} */
  moreThan(other) {
    return new Formula(node("lessThan", [naturalNode(other), this[NODE]]));
  }

  /** @template {AnyNatural} T @param {T} other @returns {Formula<F | FactsOf<T>, E | EventsOf<T>>} */
  atMost(other) {
    return this.moreThan(other).not();
  }

  /** @template {AnyNatural} T @param {T} other @returns {Formula<F | FactsOf<T>, E | EventsOf<T>>} */
  atLeast(other) {
    return this.lessThan(other).not();
  }

  valueOf() {
    return refuseOperator("Natural");
  }
}
