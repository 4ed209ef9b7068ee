// The entry for Node.js, which reads the module from disk.

import { readFileSync } from "node:fs";

import { initSync } from "../generated/novikov_wasm.js";

initSync({ module: readFileSync(new URL("../generated/novikov_wasm_bg.wasm", import.meta.url)) });

export * from "./api.js";
