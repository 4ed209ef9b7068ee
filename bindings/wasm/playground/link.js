// The draft as a link. It is in the fragment, which a browser sends to no server.

/** @import { Draft } from "./worker.js" */

/** @param {Draft} draft @returns {string} */
export function toFragment(draft) {
  return `#${new URLSearchParams(draft)}`;
}

/** @param {string} fragment @returns {Draft | undefined} */
export function fromFragment(fragment) {
  const parts = new URLSearchParams(fragment.slice(1));
  const level = parts.get("level");
  return level === null ? undefined : { level, program: parts.get("program") ?? "" };
}
