// The page's address, which is a link to the draft. The texts are in the fragment, which a browser sends to no server.
// It lags behind the keys, so each entry of the history also names its draft, and the stored draft goes first.

/** @import { Draft, Texts } from "./drafts.js" */

/** Browsers refuse a page that changes its address with every key. */
const DELAY_MS = 400;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** @param {Draft} draft @param {string} mode */
export const linkTo = ({ level, program }, mode) => new URL(`#${new URLSearchParams({ mode, level, program })}`, location.href).href;

/** @param {Draft} draft @param {string} mode @param {"pushState" | "replaceState"} how */
export function writeAddress(draft, mode, how = "replaceState") {
  clearTimeout(timer);
  const state = { id: draft.id, mode };
  try {
    history[how](state, "", linkTo(draft, mode));
  } catch {
    // It is too long for this browser.
    history[how](state, "", "#");
  }
}

/** @param {Draft} draft @param {string} mode */
export function writeAddressSoon(draft, mode) {
  clearTimeout(timer);
  timer = setTimeout(() => history.state?.id === draft.id && writeAddress(draft, mode), DELAY_MS);
}

/** @returns {{id?: string, mode?: string, texts?: Texts}} */
export function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const level = parts.get("level");
  if (level === null) return history.state ?? {};
  return { mode: parts.get("mode") ?? "program", ...history.state, texts: { level, program: parts.get("program") ?? "" } };
}
