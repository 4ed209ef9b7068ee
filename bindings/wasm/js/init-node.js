// The entry with an explicit `init`, for Node.js, whose `fetch` reads no files.

import { readFile } from "node:fs/promises";

import { load } from "./instance.js";

export * from "./api.js";

/** @type {typeof import("./init.js").init} */
export async function init(source = new URL("../generated/novikov_wasm_bg.wasm", import.meta.url)) {
  const given = await source;
  const isFile = (typeof given === "string" || given instanceof URL) && !/^(https?|data|blob):/.test(String(given));
  await load(isFile ? await readFile(String(given).startsWith("file:") ? new URL(given) : given) : given);
}
