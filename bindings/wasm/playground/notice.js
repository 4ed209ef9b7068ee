// A line of news that goes away by itself.

import { byId } from "./elements.js";

const NOTICE_MS = 8000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** @param {string} text */
export function announce(text) {
  clearTimeout(timer);
  byId("notice").textContent = text;
  timer = setTimeout(() => byId("notice").replaceChildren(), NOTICE_MS);
}
