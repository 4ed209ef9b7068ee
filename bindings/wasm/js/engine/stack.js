// Sends formulas and numbers to the module, and reads their values.

import { Stack } from "../../generated/engine/novikov_wasm_engine.js";
import { data, era } from "./bridge.js";
import { NODE, Natural, formulaNode } from "./formula.js";

/** @import { Node } from "./formula.js" */

/**
 * A part that comes up a second time is kept in the module if it took so many operations. So a part that is shared
 * costs at most this much each time, and a formula that is used once leaves nothing for the garbage collector.
 */
const COST_TO_KEEP = 32;

/** Each of these takes the module many gates. */
const ARITHMETIC = new Set(["count", "plus", "times", "equals", "lessThan"]);

/** It doesn't recurse, since a formula that is built in a loop is as deep as the loop is long. @param {Node<any, any>[]} roots */
export function stackOf(roots) {
  const stack = new Stack();
  const path = [{ node: /** @type {Node<any, any>} */ ({ operands: roots }), done: 0, cost: 0 }];
  for (;;) {
    const frame = path[path.length - 1];
    const { node } = frame;
    if (frame.done < node.operands.length) {
      const operand = node.operands[frame.done++];
      if (operand.kept && operand.kept.era === era()) {
        stack.push(operand.kept.stack);
        frame.cost += 1;
      } else {
        path.push({ node: operand, done: 0, cost: ARITHMETIC.has(operand.operator) ? COST_TO_KEEP : 1 });
      }
      continue;
    }
    path.pop();
    if (path.length === 0) return stack;
    stack.apply(node.operator, node.parameter, node.operands.length);
    const isKept = node.isSeen && frame.cost >= COST_TO_KEEP;
    if (isKept) node.kept = { stack: stack.keep(), era: era() };
    node.isSeen = true;
    path[path.length - 1].cost += isKept ? 1 : frame.cost;
  }
}

/** @param {unknown} queries */
export function queryStack(queries) {
  if (!Array.isArray(queries)) throw new TypeError("the queries must be an array");
  return stackOf(Array.from(queries, (query) => formulaNode(query, "a query must be a Formula")));
}

/** @param {unknown} measure A number, or formulas of which those that hold are counted. */
export const measureStack = (measure) => (measure instanceof Natural ? stackOf([measure[NODE]]) : queryStack(measure));

/** @param {unknown} claims @param {(claims: Stack) => string} evaluate @returns {any} */
export function valuesOf(claims, evaluate) {
  if (!Array.isArray(claims)) throw new TypeError("the claims must be an array");
  const demand = "a claim must be a Formula or a Natural";
  const nodes = Array.from(claims, (claim) => (claim instanceof Natural ? claim[NODE] : formulaNode(claim, demand)));
  /** @type {(boolean | string)[]} */
  const values = data(() => evaluate(stackOf(nodes)));
  return values.map((value) => (typeof value === "string" ? BigInt(value) : value));
}
