// Answers one draft at a time, in stages, so that the quick news comes first.

import { NovikovError, check, readLevel, readProgram, view } from "../js/browser.js";

/** @import { Page, Verdict, Warning } from "../js/api.js" */
/** @typedef {{level: string, program: string}} Draft */
/** @typedef {{text: string, severity: string, line?: number, column?: number}} Problem */
/**
 * @typedef {{stage: "idle"}
 *   | {stage: "read", level: Problem[], program: Problem[], isValid: boolean}
 *   | {stage: "verdict", verdict: Verdict, reason: string}
 *   | {stage: "page", page: Page}
 *   | {stage: "failed", text: string}} News
 */

const LIMITS = { timeoutMs: 10_000, memoryMib: 512 };

/** @param {News} news */
const tell = (news) => postMessage(news);

/** @param {Partial<Warning> & {text: string}} found @returns {Problem} */
function problem({ text, severity = "error", span, column }) {
  return { text, severity, line: span?.line, column: column ?? undefined };
}

/**
 * @template {{warnings: Warning[]}} T
 * @param {() => T} reader
 * @returns {{value?: T, problems: Problem[]}}
 */
function read(reader) {
  try {
    const value = reader();
    return { value, problems: value.warnings.map(problem) };
  } catch (error) {
    if (!(error instanceof NovikovError)) throw error;
    return { problems: [problem({ ...error.diagnostic, text: error.message })] };
  }
}

/** @param {Draft} draft */
function answer(draft) {
  const level = read(() => readLevel(draft.level));
  const solution = draft.program.trim() ? undefined : level.value?.level.solution;
  const source = solution ?? draft.program;
  const program = read(() => readProgram(source));
  if (solution) {
    const moved = program.problems.splice(0);
    level.problems.push(...moved.map(({ text, severity }) => ({ text: `In the level's solution:\n${text}`, severity })));
  }
  const isValid = Boolean(level.value && program.value);
  tell({ stage: "read", level: level.problems, program: program.problems, isValid });
  if (!isValid) return;
  const { verdict, reason } = check(draft.level, source, { ...LIMITS, witness: false });
  tell({ stage: "verdict", verdict, reason });
  tell({ stage: "page", page: view(draft.level, source, LIMITS) });
}

addEventListener("message", (event) => {
  try {
    answer(event.data);
  } catch (error) {
    // Anything else is a bug. Thrown on, it has the page replace this worker.
    if (!(error instanceof NovikovError)) throw error;
    tell({ stage: "failed", text: error.message });
  }
  tell({ stage: "idle" });
});
tell({ stage: "idle" });
