// The one instance of a module: loads it, guards each call into it, and replaces it after a trap.

/// <reference lib="esnext.disposable" preserve="true" />

import { NovikovError } from "./error.js";

/** @typedef {string | URL | Request | Response | BufferSource | WebAssembly.Module} Source */
/** @typedef {{free(): void}} Handle Memory that a script holds in the module. */
/** @typedef {Handle & {advance(): string}} Listing */
/** @typedef {ReturnType<typeof instanceOf>} Instance */

/**
 * An iterator that works out each item as it is asked for. It holds memory in the module until it ends or is freed.
 * @template T
 * @typedef {IteratorObject<T, undefined> & {free(): void}} List
 */

/** Node.js has it, and needs it because its `fetch` reads no files. An import would trouble a page's bundler. */
const fs = globalThis.process?.getBuiltinModule?.("node:fs");

/** @param {Source} source @returns {Source} */
function readIfFile(source) {
  if (!fs || !(typeof source === "string" || source instanceof URL) || /^(https?|data|blob):/.test(String(source))) return source;
  return fs.readFileSync(String(source).startsWith("file:") ? new URL(source) : source);
}

/** Engines report a full stack as an error of their own. @param {unknown} thrown @returns {thrown is Error} */
function isTrap(thrown) {
  if (thrown instanceof WebAssembly.RuntimeError) return true;
  return thrown instanceof Error && /^(Maximum call stack size exceeded|too much recursion)/.test(thrown.message);
}

/**
 * @param {object} module
 * @param {{load(from: {module_or_path: Source}): Promise<unknown>, initSync(from: {module: BufferSource}): unknown,
 *   restart(): void}} module.glue
 * @param {string} module.name What the package exports its file as.
 * @param {() => URL} module.locate Where that lies beside the scripts.
 * @param {<T>(call: () => T) => T} [module.around] It makes each call.
 */
export function instanceOf({ glue, name, locate, around = (call) => call() }) {
  /** The handles into the present instance. There is none until the module is loaded. @type {WeakSet<Handle> | undefined} */
  let handles;

  /** What `init` has under way or has done. @type {Promise<void> | undefined} */
  let loading;

  /** @param {Source | Promise<Source>} [source] */
  async function load(source) {
    await glue.load({ module_or_path: readIfFile((await source) ?? locate()) });
    handles ??= new WeakSet();
  }

  /**
   * Loads the WebAssembly module, once however often it is called. In a browser that must be done before any other call.
   * @param {Source | Promise<Source>} [source] The address or the content of its `.wasm` file. By default, it is the
   *   file that lies beside the package's scripts.
   * @returns {Promise<void>}
   */
  function init(source) {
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
      module = fs.readFileSync(locate());
    } catch (cause) {
      throw new TypeError(`the module is not beside the scripts; in a bundle, give \`${name}\` to \`init\` first`, { cause });
    }
    glue.initSync({ module });
    handles = new WeakSet();
  }

  /** @template T @param {() => T} job @returns {T} */
  function enter(job) {
    if (!handles) loadNow();
    try {
      return job();
    } catch (thrown) {
      if (typeof thrown === "string") throw new NovikovError(JSON.parse(thrown));
      if (!isTrap(thrown)) throw thrown;
      // Nothing unwinds at a trap, so the instance's stack and heap are left in any state.
      handles = new WeakSet();
      glue.restart();
      const message =
        `the WebAssembly module failed (${thrown.message}) and was restarted. ` +
        "It may have run out of memory, which a lower `memoryMib` prevents; if not, please report it with its input";
      throw new NovikovError({ kind: "internal", message, cause: thrown });
    }
  }

  /** @template T @param {() => T} job @returns {T} */
  const call = (job) => around(() => enter(job));

  /** @param {() => string} job @returns {any} */
  const data = (job) => JSON.parse(call(job));

  /** @template {Handle} T @param {() => T} make @returns {T} */
  function acquire(make) {
    const handle = call(make);
    handles?.add(handle);
    return handle;
  }

  /** @template {Handle} T @param {T | undefined} handle @returns {T} */
  function alive(handle) {
    if (!handle) throw new TypeError("it has been freed");
    if (handles?.has(handle)) return handle;
    throw new NovikovError({ kind: "internal", message: "this was lost when the WebAssembly module was restarted" });
  }

  /** @param {Handle | undefined} handle */
  function release(handle) {
    if (handle && handles?.has(handle)) call(() => handles?.delete(handle) && handle.free());
  }

  /**
   * Frees the list once it ends or a loop over it is left. After an error or an early `free` it throws at each step, so
   * that a list that was cut short never looks complete.
   * @param {() => Listing} start
   * @param {(item: any) => any} [convert]
   * @returns {List<any>}
   */
  function listed(start, convert = (item) => item) {
    /** @type {Listing | undefined} */
    let listing = acquire(start);
    /** @type {unknown} */
    let failure;
    /** @returns {IteratorReturnResult<undefined>} */
    const close = () => {
      release(listing);
      listing = undefined;
      return { done: true, value: undefined };
    };
    const iterator = {
      next() {
        if (failure) throw failure;
        try {
          const value = data(() => (listing ? alive(listing).advance() : "null"));
          return value === null ? close() : { done: false, value: convert(value) };
        } catch (error) {
          failure = error;
          close();
          throw error;
        }
      },
      return: close,
      free() {
        if (listing) failure = new TypeError("it has been freed");
        close();
      },
      [Symbol.dispose]() {
        iterator.free();
      },
    };
    // The prototype of all built-in iterators has `Symbol.iterator`, and `take` and the like where they exist.
    return Object.setPrototypeOf(iterator, Object.getPrototypeOf(Object.getPrototypeOf([].values())));
  }

  /** What tells the present instance from those before it. @returns {object | undefined} */
  const era = () => handles;

  return { acquire, alive, call, data, era, init, listed, release };
}
