// Whose a winning program is. One that the page or a link has handed over earns no mark, however it is then laid out.

import { gist } from "./outline.js";

/** @import { Draft } from "./drafts.js" */

const MOST_GIVEN = 20;

/** The draft's `given`, once it has been shown `program`. @param {Partial<Draft>} draft @param {string} program */
export const givenAfter = ({ given = [] }, program) => [...new Set([gist(program), ...given])].filter(Boolean).slice(0, MOST_GIVEN);

/** @param {string} text */
const linesOf = (text) => text.replace(/[^\S\n]/g, "").replace(/\n+/g, "\n").trim();

/**
 * Whoever has not seen the solution may well hit on it, but not with its line breaks and its comments.
 * @param {Draft} draft
 * @param {string | null | undefined} solution The level's own.
 */
export function isGiven({ program, offered, given = [] }, solution) {
  const own = gist(program);
  if (given.includes(own)) return true;
  return typeof solution === "string" && gist(solution) === own && (offered === solution || linesOf(program).includes(linesOf(solution)));
}
