// Does the work that may take long, one job at a time. A job may answer in stages, so that the quick news comes first.

import { Game, NovikovError, check, init, mend, obstacle, readLevel, shortcuts, solve, view } from "../js/init.js";
import { hintFor } from "./hints.js";

/** @import { Cell, Diagnostic, SavedGame } from "../js/api.js" */
/** @import { Texts } from "./drafts.js" */

/** @typedef {{message: string, diagnostic?: Diagnostic}} Failure */

const LIMITS = { timeoutMs: 10_000, memoryMib: 512 };
const TIMELINES_SHOWN = 8;

const JOBS = {
  /** @param {{level: string, program: string | null, firstTimeline: number}} draft */
  *judge({ level, program, firstTimeline }) {
    const { verdict, reason } = check(level, program, { ...LIMITS, witness: false });
    yield { verdict, reason };
    const timelines = Array.from({ length: firstTimeline > 1 ? TIMELINES_SHOWN : 0 }, (_, at) => firstTimeline + at);
    yield { page: view(level, program, { ...LIMITS, timelines }) };
  },

  /** @param {Texts} draft */
  *mend({ level, program }) {
    yield mend(level, program, LIMITS);
  },

  /** @param {Parameters<typeof hintFor>[0]} draft */
  *hint(draft) {
    yield hintFor(draft, LIMITS);
  },

  /** @param {{level: string, avoided?: Cell}} question */
  *solve({ level, avoided }) {
    const without = avoided ? [{ kind: /** @type {const} */ ("cells"), cells: [avoided] }] : [];
    const found = solve(level, { ...LIMITS, without });
    yield { found, obstacle: found.outcome === "impossible" ? obstacle(level, { ...LIMITS, without }) : null };
  },

  /** @param {{level: string, solution?: string}} draft */
  *audit({ level, solution }) {
    yield shortcuts(solution ? { ...readLevel(level).level, solution } : level, { ...LIMITS, timeoutMs: 2 * LIMITS.timeoutMs });
  },

  /** @param {SavedGame} saved */
  *walkthrough(saved) {
    yield Game.fromJSON(saved).walkthrough({ ...LIMITS, debts: true });
  },
};

/** @typedef {typeof JOBS} Jobs */

/** @type {Promise<void> | undefined} */
let ready;

addEventListener("message", async ({ data: { module, job, input } }) => {
  try {
    await (ready ??= init(module).then(() => postMessage({ hasStarted: true })));
    for (const answer of JOBS[/** @type {keyof Jobs} */ (job)](input)) postMessage({ answer });
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    postMessage({ failure: { message, diagnostic: error instanceof NovikovError ? error.diagnostic : undefined } });
  }
  postMessage({ isDone: true });
});
