// The instance of the maze's module, and the checks of what goes into it.

import load, { __wbg_reset_state as restart, initSync } from "../generated/novikov_wasm.js";
import { json } from "./arguments.js";
import { instanceOf } from "./instance.js";

export * from "./arguments.js";

export const instance = instanceOf({
  glue: { load, initSync, restart },
  name: "novikov/novikov.wasm",
  locate: () => new URL("../generated/novikov_wasm_bg.wasm", import.meta.url),
});

export const { acquire, alive, call, data, init, listed, release } = instance;

/** @param {unknown} source @returns {Uint8Array} */
export function bytes(source) {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  const read = typeof source === "string" ? source : json(source, "the source must be a string, bytes or an object");
  return new TextEncoder().encode(read);
}

/** @param {unknown} level @returns {string} */
export function levelText(level) {
  if (typeof level === "string") return level;
  return json(level, "a level must be a string or an object; `readLevel` takes bytes");
}

/** @param {unknown} program @returns {string | undefined} */
export function programText(program) {
  if (program === undefined || program === null || typeof program === "string") return program ?? undefined;
  if (Object.hasOwn(program, "timeoutMs") || Object.hasOwn(program, "memoryMib")) {
    throw new TypeError("the limits come after the program; give `null` for the level's own");
  }
  return json(program, "a program must be a string or a recording; `readProgram` takes bytes");
}
