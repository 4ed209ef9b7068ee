// The help that a programmer can ask for: a hint, a mend, and a solution.

import { answerBox } from "./answer.js";
import { givenAfter } from "./credit.js";
import { button, html, onClick } from "./elements.js";

/** @import { Desk } from "./desk.js" */
/** @import { Hint } from "./hints.js" */

/** @param {string} how The condition on the programs, if there is one. */
export const undecided = (how = "") => `No program that the search can try wins${how}, but there are others.`;

/** A program to read, and to take if one likes. @param {Desk} desk @param {string} program */
export function offer(desk, program, shown = program) {
  return [html("pre", {}, [shown.trim()]), button("Use this program", () => desk.useProgram(program))];
}

/** Notes that the user has been shown a winning program. @param {Desk} desk @param {string} program */
export const noteGiven = (desk, program) => desk.keep({ given: givenAfter(desk.draft, program) });

/** @param {Hint} hint */
function told({ next, inside, after, more }) {
  if (!next) return "It needs nothing more.";
  const block = inside ?? after;
  const place = block ? ` ${inside ? "inside" : "after"} the \`${block.head}\` block of line ${block.line}` : "";
  return `One way to win goes on with \`${next}\`${place}${more > 0 ? `, and takes ${more} more ${more > 1 ? "statements" : "statement"}` : ""}.`;
}

/** @param {Desk} desk */
export function advice(desk) {
  const answer = answerBox("program-answer", desk.newSolver());
  /** The program that the last hint was part of, and its level. @type {(string | undefined)[]} */
  let [plan, planned] = [];

  onClick("hint", () => {
    const own = desk.reading.value?.level.hint;
    answer.ask(
      "hint",
      { level: desk.draft.level, program: desk.draft.program, solution: desk.solution, plan: planned === desk.draft.level ? plan : undefined },
      (hint) => {
        if ("plan" in hint) {
          [plan, planned] = [hint.plan, desk.draft.level];
          return [told(hint)];
        }
        if (hint.outcome !== "impossible") return [undecided(" from this beginning")];
        const which = hint.endsInBlock ? "goes on after this one's last block" : "begins like this one";
        return [`No program that ${which} wins. ${hint.endsInBlock ? "Change the block" : "Take something back"}, or try Mend.`];
      },
      own ? [own] : [],
    );
  });

  onClick("mend", () =>
    answer.ask("mend", desk.draft, ({ verdict, program, diff, edits, most_edits }) => {
      if (verdict === "win") return ["It wins as it is."];
      if (typeof program !== "string") return [`No program within ${most_edits} edits of this one wins.`];
      return [`${edits.length > 1 ? `${edits.length} edits make` : "One edit makes"} it win:`, ...offer(desk, program, diff)];
    }),
  );

  /** @param {string} heading @param {string} program */
  function give(heading, program) {
    noteGiven(desk, program);
    return [heading, ...offer(desk, program)];
  }

  onClick("solution", () => {
    if (desk.solution) return answer.say(...give("The level's own solution:", desk.solution));
    answer.ask("solve", { level: desk.draft.level }, ({ found, obstacle }) => {
      if (found.outcome === "solved") return give("The solver's program:", String(found.program));
      return [found.outcome === "undecided" ? undecided() : `No program wins${obstacle ? `: ${obstacle}` : ""}.`];
    });
  });

  return answer;
}
