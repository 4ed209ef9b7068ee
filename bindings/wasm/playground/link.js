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

/** The address lags behind the keys, and it is too late to change it once the page is left. @param {Draft} draft */
export function keepForReload(draft) {
  sessionStorage.setItem("novikov", JSON.stringify([location.hash, toFragment(draft)]));
}

export function restoreAfterReload() {
  try {
    const [lagging, latest] = JSON.parse(sessionStorage.getItem("novikov") ?? "[]");
    sessionStorage.removeItem("novikov");
    if (lagging === location.hash) history.replaceState(null, "", latest);
  } catch {
    // Where storage is blocked, the address is all that there is.
  }
}
