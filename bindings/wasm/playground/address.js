// The page's address, which is a link to the draft. The texts are in the fragment, which a browser sends to no server.
// It lags behind the keys, so each entry of the history also names its draft, and the stored draft goes first.

import { inspectLevel } from "./reading.js";

/** @import { Draft, Texts } from "./drafts.js" */

/** Browsers refuse a page that changes its address with every key. */
const DELAY_MS = 400;
/** The key, in the tab's own storage, of the address that was last replaced while catching up, with its state. */
const OUTDATED = "novikov outdated address";

/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** The texts' length comes first, so that a link which loses its end can be told. @param {Draft} draft @param {string} mode */
export function linkTo({ level, program }, mode) {
  const length = String(level.length + program.length);
  return new URL(`#${new URLSearchParams({ length, mode, level, program })}`, location.href).href;
}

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
  timer = setTimeout(() => {
    if (history.state?.id !== draft.id) return;
    try {
      sessionStorage.setItem(OUTDATED, JSON.stringify([location.hash, history.state]));
    } catch {
      // Where storage is blocked or full, the address is all that there is.
    }
    writeAddress(draft, mode);
  }, DELAY_MS);
}

/** If the address catches up during a reload, Chromium loads the old one with no state, which would pass for a link. */
export function recoverFromReload() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (history.state || navigation?.type !== "reload") return;
  try {
    const [hash, state] = JSON.parse(sessionStorage.getItem(OUTDATED) ?? "[]");
    if (hash === location.hash) history.replaceState(state, "");
  } catch {
    // As above.
  }
}

/** An unfinished escape, or an unfinished character of UTF-8. */
const BROKEN_END = /%([\dA-F]?|[C-F][\dA-F]|[EF][\dA-F]%[\dA-F]{2}|F[\dA-F](%[\dA-F]{2}){2})$/i;

/** @param {URLSearchParams} parts */
function isCut(parts) {
  const [length, level, program] = ["length", "level", "program"].map((name) => parts.get(name));
  const endsInEscape = BROKEN_END.test(location.hash);
  if (length !== null) return endsInEscape || level === null || program === null || level.length + program.length < Number(length);
  // A link of format 1 or 2 has no length, but always names its program.
  return level !== null && (endsInEscape || (program === null && !inspectLevel(level).value));
}

/** @returns {{id?: string, mode?: string, texts?: Texts, isCut?: boolean}} */
export function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const level = parts.get("level");
  if (isCut(parts)) return { ...history.state, isCut: true };
  if (level === null) return history.state ?? {};
  return { mode: parts.get("mode") ?? "program", ...history.state, texts: { level, program: parts.get("program") ?? "" } };
}
