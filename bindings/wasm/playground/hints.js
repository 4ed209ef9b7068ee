// The next statement for an unfinished program, which may belong inside a block.
//
// The solver only adds to the end of a whole program. So a hint comes from a *plan*: a winning program of which the
// written one, and each of its blocks, is the beginning. Plans are guessed, and none is used until it is checked.

import { check, readProgram, solve } from "../js/init.js";
import { openBlocks, outline, spelled } from "./outline.js";

/** @import { Limits } from "../js/api.js" */
/** @import { Statement } from "./outline.js" */

/**
 * What `plan` has and `written` lacks, in order, each with the written block that it goes in. Nothing if they part ways.
 * @param {Statement[]} written @param {Statement[]} plan @param {Statement} [block]
 * @returns {{statement: Statement, block?: Statement}[] | undefined}
 */
function lacking(written, plan, block) {
  const gaps = [];
  for (const [index, statement] of written.entries()) {
    const inner = statement.head === plan[index]?.head && lacking(statement.body ?? [], plan[index].body ?? [], statement);
    if (!inner) return undefined;
    gaps.push(...inner);
  }
  return [...gaps, ...plan.slice(written.length).map((statement) => ({ statement, block }))];
}

/** The blocks that no action follows, the latest and innermost first. @param {Statement[]} statements @returns {Statement[]} */
function trailingBlocks(statements) {
  const blocks = statements.slice(statements.findLastIndex(({ body }) => !body) + 1);
  return blocks.toReversed().flatMap((block) => [...trailingBlocks(block.body ?? []), block]);
}

/** A statement down to its first action. @param {Statement} statement @returns {Statement} */
const opening = ({ head, body }) => (body ? { head, body: body.slice(0, 1).map(opening) } : { head });

/** @param {Statement[]} statements @returns {number} */
const sizeOf = (statements) => statements.reduce((sum, { body }) => sum + 1 + sizeOf(body ?? []), 0);

/** @param {Statement} statement @returns {boolean} */
const hasEmptyBlock = ({ body }) => body?.length === 0 || Boolean(body?.some(hasEmptyBlock));

/** Adds `rest` to `block`, and moves what it opens with into trailing blocks of the same head. @param {Statement[]} block @param {Statement[]} rest */
function fold(block, rest) {
  const [twins, firstAction] = [trailingBlocks(block), rest.findIndex(({ body }) => !body)];
  for (const [index, statement] of rest.entries()) {
    const twin = firstAction < 0 || index < firstAction ? twins.find(({ head }) => head === statement.head) : undefined;
    if (twin?.body) fold(twin.body, statement.body ?? []);
    else block.push(statement);
  }
  return block;
}

/** @param {Statement[]} written @param {Statement[]} body */
function withLastBlock(written, body) {
  const plan = structuredClone(written);
  trailingBlocks(plan)[0].body = body;
  return plan;
}

/**
 * @param {Statement[]} written
 * @param {(start: Statement[]) => Statement[] | undefined} restAfter
 * @returns {Generator<Statement[] | undefined>}
 */
function* guesses(written, restAfter) {
  /** @param {Statement[]} start */
  function completed(start) {
    const rest = restAfter(start);
    return rest && [...start, ...rest];
  }
  const [[last], rest] = [trailingBlocks(written), restAfter(written)];
  const folded = rest && fold(structuredClone(written), rest);
  if (folded && trailingBlocks(folded.slice(0, written.length))[0]?.body?.length !== 0) yield folded;
  if (last?.body?.length === 0 && !last.head.startsWith("def")) {
    // An empty block was made to be filled: a loop with the next action, and a branch with the whole of its way.
    const way = rest ?? restAfter(written.slice(0, -1)) ?? [];
    const isBranch = last.head.startsWith("if");
    const own = way.slice(isBranch ? Math.max(0, way.findIndex(({ head }) => !head.startsWith("if") || head === last.head)) : 0);
    let first = own[0];
    while (first?.body) first = first.body[0];
    if (first && !isBranch) yield completed(withLastBlock(written, [first]));
    if (first) yield [...withLastBlock(written, [...own, { head: "stop" }]), ...way];
  }
  if (rest) yield [...written, ...rest];
  // What is unfinished may be the beginning of what the solver would write in its place.
  const firstTrailing = written.findLastIndex(({ body }) => !body) + 1;
  const unfinished = written.findIndex((statement, index) => index >= firstTrailing || hasEmptyBlock(statement));
  if (unfinished >= 0) yield completed(written.slice(0, unfinished));
}

/**
 * @typedef {object} Hint
 * @property {string} plan
 * @property {string} [next] There is none if the program wins.
 * @property {{head: string, line?: number}} [inside]
 * @property {{head: string, line?: number}} [after] The block that ends the program, if `next` goes after it.
 * @property {number} more How many statements the plan has besides.
 */

/**
 * @param {{level: string, program: string, plan?: string, solution?: string}} draft
 * `plan` is that of the last hint, so that following hints leads to one end.
 * @param {Limits} limits
 * @returns {Hint | {outcome: string, endsInBlock: boolean}}
 */
export function hintFor({ level, program, plan: earlier, solution }, limits) {
  const read = readProgram(program + "\n}".repeat(Math.max(0, openBlocks(program)))).program;
  /** @type {Statement[]} */
  const written = typeof read === "string" ? outline(program) : read.actions.map(({ action }) => ({ head: action }));
  const after = written.at(-1)?.body && written.at(-1);
  /** Of the first search, which is for the written program. @type {string | undefined} */
  let outcome;

  /** @param {Statement[]} start */
  function restAfter(start) {
    const found = solve(level, { ...limits, hint: spelled(start) });
    outcome ??= found.outcome;
    return found.outcome === "solved" ? outline(String(found.program)).slice(start.length) : undefined;
  }

  function* plans() {
    yield written;
    if (earlier) yield outline(earlier);
    if (solution) yield outline(solution);
    yield* guesses(written, restAfter);
  }

  for (const plan of plans()) {
    const gaps = plan && lacking(written, plan);
    if (!gaps || check(level, spelled(plan), { ...limits, witness: false }).verdict !== "win") continue;
    if (gaps.length === 0) return { plan: spelled(plan), more: 0 };
    const [next, inside] = [[opening(gaps[0].statement)], gaps[0].block];
    const more = sizeOf(gaps.map(({ statement }) => statement)) - sizeOf(next);
    return { plan: spelled(plan), next: spelled(next), inside, after: inside ? undefined : after, more };
  }
  return { outcome: outcome ?? "undecided", endsInBlock: Boolean(after) };
}
