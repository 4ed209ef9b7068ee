// The entry for Node.js, workers and bundlers. It has no top-level `await`, and loads nothing as it is imported.

export * from "./api.js";
export { init } from "./bridge.js";
