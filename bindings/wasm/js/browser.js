// The entry for pages, workers and bundlers, which fetches the module from beside the scripts.

import init from "../generated/novikov_wasm.js";

await init();

export * from "./api.js";
