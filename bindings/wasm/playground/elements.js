// Finds and builds the page's elements.

import { html } from "../generated/viewer/dom.js";

export { html, set, setText, svg } from "../generated/viewer/dom.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id @param {() => void} act */
export function onClick(id, act) {
  byId(id).addEventListener("click", () => act());
  return /** @type {HTMLButtonElement} */ (byId(id));
}

/** @param {string | (Node | string)[]} content @param {() => void} act @param {Record<string, string>} [attributes] */
export function button(content, act, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, [content].flat());
  element.addEventListener("click", () => act());
  return element;
}

/** Text in which what is between backticks is code. @param {string} text */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, [part]) : part));

/** @param {string} text */
export const paragraph = (text) => html("p", {}, prose(text));

/** One of the library's clauses, with a capital and a full stop. @param {string} clause */
export const sentence = (clause) => `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;

/** @param {{x: number, y: number}} cell */
export const spellCell = ({ x, y }) => `(${x}, ${y})`;
