// The entry for Node.js, which reads the module from disk.

import { readFileSync } from "node:fs";

import { loadNow } from "./instance.js";

loadNow(readFileSync(new URL("../generated/novikov_wasm_bg.wasm", import.meta.url)));

export * from "./api.js";
