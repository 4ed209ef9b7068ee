// The entry for pages, which fetches the module as it is imported.

import { init } from "./init.js";

await init();

export * from "./init.js";
