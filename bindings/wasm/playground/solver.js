// Keeps a worker on the latest job. A worker that is solving hears no message, so it is stopped by replacing it.

/** @import { Failure, Jobs } from "./worker.js" */

/** How long work on an outdated job may go on. Most ends sooner than a new worker would start. */
const PATIENCE_MS = 150;

/**
 * @template {keyof Jobs} J
 * @typedef {ReturnType<Jobs[J]> extends Iterable<infer Answer> ? Answer : never} AnswerOf
 */
/** @typedef {{job: string, input: unknown, hear: (answer: any) => void, fail: (failure: Failure) => void}} Request */
/** @typedef {ReturnType<typeof solver>} Solver */

/** @param {WebAssembly.Module} module */
export function solver(module) {
  /** @type {Worker | undefined} */
  let worker;
  /** The job that the worker has. @type {Request | undefined} */
  let running;
  /** The only job whose answers are wanted. @type {Request | undefined} */
  let wanted;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  // One that is still loading would be no faster for being replaced, again and again.
  let hasStarted = false;

  function discard() {
    if (worker) worker.onmessage = worker.onerror = null;
    worker?.terminate();
    worker = undefined;
    next();
  }

  function create() {
    const fresh = new Worker("worker.js", { type: "module" });
    hasStarted = false;
    fresh.onmessage = ({ data }) => {
      if (data.hasStarted) {
        hasStarted = true;
        if (running !== wanted) want(wanted);
      } else if (data.isDone) {
        if (running === wanted) wanted = undefined;
        next();
      } else if (running === wanted) {
        if (data.failure) running?.fail(data.failure);
        else running?.hear(data.answer);
      }
    };
    fresh.onerror = (event) => {
      const failed = wanted;
      wanted = undefined;
      discard();
      failed?.fail({ message: event.message || "the solver could not be loaded" });
    };
    return fresh;
  }

  function next() {
    clearTimeout(timer);
    [timer, running] = [undefined, wanted];
    if (running) (worker ??= create()).postMessage({ module, job: running.job, input: running.input });
  }

  /** @param {Request | undefined} request */
  function want(request) {
    wanted = request;
    if (!running) next();
    else if (hasStarted) timer ??= setTimeout(discard, PATIENCE_MS);
  }

  return {
    /**
     * @template {keyof Jobs} J
     * @param {J} job
     * @param {Parameters<Jobs[J]>[0]} input
     * @param {(answer: AnswerOf<J>) => void} hear
     * @param {(failure: Failure) => void} fail
     */
    run: (job, input, hear, fail) => want({ job, input, hear, fail }),
    cancel: () => want(undefined),
  };
}
