// The entry for workers and bundlers. It has no top-level `await`, and loads nothing until it is told to.

import { load } from "./instance.js";

export * from "./api.js";

/**
 * Loads the WebAssembly module, which must be done before any other call. It loads once, however often it is called.
 * @param {import("./instance.js").Source | Promise<import("./instance.js").Source>} [source] The address or the
 *   content of `novikov/novikov.wasm`. By default, it is the file that lies beside the package's scripts.
 * @returns {Promise<void>}
 */
export function init(source) {
  return load(source);
}
