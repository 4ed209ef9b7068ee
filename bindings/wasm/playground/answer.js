// A box in which the solver answers a question. An answer is of one draft, so whoever changes that clears it.

import { button, byId, paragraph } from "./elements.js";

/** @import { AnswerOf, Solver } from "./solver.js" */
/** @import { Jobs } from "./worker.js" */

/** @typedef {ReturnType<typeof answerBox>} AnswerBox */

/** @param {string} id @param {Solver} solver */
export function answerBox(id, solver) {
  const box = byId(id);

  /** @param {(Node | string)[]} parts A string is a paragraph. */
  function say(...parts) {
    solver.cancel();
    box.replaceChildren(...parts.map((part) => (typeof part === "string" ? paragraph(part) : part)));
    if (parts.length > 0) box.scrollIntoView({ block: "nearest" });
  }

  return {
    say,
    clear: () => say(),

    /**
     * @template {keyof Jobs} J
     * @param {J} job
     * @param {Parameters<Jobs[J]>[0]} input
     * @param {(answer: AnswerOf<J>) => (Node | string)[]} tell
     * @param {(Node | string)[]} [preface] What is known without the solver.
     */
    ask(job, input, tell, preface = []) {
      say(...preface, "Searching…", button("Stop", () => say(...preface)));
      solver.run(
        job,
        input,
        (answer) => say(...preface, ...tell(answer)),
        ({ message, diagnostic }) => say(...preface, `No answer: ${diagnostic?.message ?? message}.`),
      );
    },
  };
}
