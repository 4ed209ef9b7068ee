// The entry for pages, which fetches the module from beside the scripts as it is imported.

import { load } from "./instance.js";

await load();

export * from "./api.js";
