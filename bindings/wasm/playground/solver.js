// Keeps a worker on the latest draft. A worker that is solving hears no message, so it is stopped by replacing it.

/** @import { Draft, News } from "./worker.js" */

/** How long work on an outdated draft may go on. Most ends sooner than a new worker would start. */
const PATIENCE_MS = 150;

/**
 * @param {(news: News) => void} listen Hears only of the latest draft.
 * @returns {(draft: Draft) => void}
 */
export function solver(listen) {
  /** @type {Worker | undefined} */
  let worker;
  /** @type {"starting" | "idle" | "busy"} */
  let state = "starting";
  /** @type {Draft | undefined} */
  let waiting;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function stop() {
    clearTimeout(timer);
    if (worker) worker.onmessage = worker.onerror = null;
    worker?.terminate();
    worker = timer = undefined;
  }

  function start() {
    stop();
    state = "starting";
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (/** @type {MessageEvent<News>} */ { data: news }) => {
      if (news.stage === "idle") next();
      else if (!waiting) listen(news);
    };
    worker.onerror = (event) => {
      if (waiting && state === "busy") return start();
      stop();
      listen({ stage: "failed", text: event.message || "the solver could not be loaded" });
    };
  }

  function next() {
    clearTimeout(timer);
    timer = undefined;
    state = waiting ? "busy" : "idle";
    if (waiting) worker?.postMessage(waiting);
    waiting = undefined;
  }

  return (draft) => {
    waiting = draft;
    if (!worker) start();
    else if (state === "idle") next();
    else if (state === "busy") timer ??= setTimeout(start, PATIENCE_MS);
  };
}
