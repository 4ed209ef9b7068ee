// The one instance of the module: loads it, guards each call into it, and replaces it after a trap.

import fetchModule, { __wbg_reset_state as replaceInstance, initSync } from "../generated/novikov_wasm.js";
import { NovikovError } from "./error.js";

/** @typedef {string | URL | Request | Response | BufferSource | WebAssembly.Module} Source */
/** @typedef {{free(): void}} Handle Memory that a script holds in the module. */

/** The handles into the present instance. There is none until the module is loaded. @type {WeakSet<Handle> | undefined} */
let handles;

/** What `init` has under way or has done. @type {Promise<void> | undefined} */
let loading;

/** Node.js has it, and needs it because its `fetch` reads no files. An import would trouble a page's bundler. */
const fs = globalThis.process?.getBuiltinModule?.("node:fs");

const besideTheScripts = () => new URL("../generated/novikov_wasm_bg.wasm", import.meta.url);

/** @param {Source} source @returns {Source} */
function readIfFile(source) {
  if (!fs || !(typeof source === "string" || source instanceof URL) || /^(https?|data|blob):/.test(String(source))) return source;
  return fs.readFileSync(String(source).startsWith("file:") ? new URL(source) : source);
}

/** @param {Source | Promise<Source>} [source] */
async function load(source) {
  await fetchModule({ module_or_path: readIfFile((await source) ?? besideTheScripts()) });
  handles ??= new WeakSet();
}

/**
 * Loads the WebAssembly module, once however often it is called. In a browser that must be done before any other call.
 * @param {Source | Promise<Source>} [source] The address or the content of `novikov/novikov.wasm`. By default, it is
 *   the file that lies beside the package's scripts.
 * @returns {Promise<void>}
 */
export function init(source) {
  return (loading ??= load(source).catch((error) => {
    loading = undefined;
    throw error;
  }));
}

/** Where there are files, the first call needs no `init`. */
function loadNow() {
  if (!fs || loading) throw new TypeError("the module is not loaded yet; `await init()` first");
  let module;
  try {
    module = fs.readFileSync(besideTheScripts());
  } catch (cause) {
    throw new TypeError("the module is not beside the scripts; in a bundle, give `novikov/novikov.wasm` to `init` first", { cause });
  }
  initSync({ module });
  handles = new WeakSet();
}

/** Engines report a full stack as an error of their own. @param {unknown} thrown @returns {thrown is Error} */
function isTrap(thrown) {
  if (thrown instanceof WebAssembly.RuntimeError) return true;
  return thrown instanceof Error && /^(Maximum call stack size exceeded|too much recursion)/.test(thrown.message);
}

/** @template T @param {() => T} job @returns {T} */
export function call(job) {
  if (!handles) loadNow();
  try {
    return job();
  } catch (thrown) {
    if (typeof thrown === "string") throw new NovikovError(JSON.parse(thrown));
    if (!isTrap(thrown)) throw thrown;
    // Nothing unwinds at a trap, so the instance's stack and heap are left in any state.
    handles = new WeakSet();
    replaceInstance();
    const message =
      `the WebAssembly module failed (${thrown.message}) and was restarted. ` +
      "It may have run out of memory, which a lower `memoryMib` prevents; if not, please report the level and program";
    throw new NovikovError({ kind: "internal", message, cause: thrown });
  }
}

/** @template {Handle} T @param {() => T} make @returns {T} */
export function acquire(make) {
  const handle = call(make);
  handles?.add(handle);
  return handle;
}

/** @template {Handle} T @param {T | undefined} handle @returns {T} */
export function alive(handle) {
  if (!handle) throw new TypeError("it has been freed");
  if (handles?.has(handle)) return handle;
  throw new NovikovError({ kind: "internal", message: "this was lost when the WebAssembly module was restarted" });
}

/** @param {Handle | undefined} handle */
export function release(handle) {
  if (handle && handles?.delete(handle)) call(() => handle.free());
}
