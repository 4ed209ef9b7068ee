// The viewer's entry. It loads no WebAssembly, so a page can draw what a worker has solved.

import { mount as mountData } from "../generated/viewer/mount.js";

/**
 * Fills `element` with the viewer. It needs the style sheet `novikov/viewer.css`.
 * @param {HTMLElement} element
 * @param {import("./api.js").Page} page What `view` returns.
 * @returns {() => void} A function that stops the viewer and empties the element.
 */
export function mount(element, page) {
  return mountData(element, /** @type {any} */ (page));
}
