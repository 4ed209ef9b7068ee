// The help that a programmer can ask for: a hint, a mend, and a solution.

import { answerBox } from "./answer.js";
import { button, html, onClick } from "./elements.js";

/** @import { Desk } from "./desk.js" */

/** @param {string} how The condition on the programs, if there is one. */
export const undecided = (how = "") => `No program that the search can try wins${how}, but there are others.`;

/** A program to read, and to take if one likes. @param {Desk} desk @param {string} program */
export function offer(desk, program, shown = program) {
  return [html("pre", {}, [shown.trim()]), button("Use this program", () => desk.useProgram(program))];
}

/** @param {Desk} desk */
export function advice(desk) {
  const answer = answerBox("program-answer", desk.newSolver());

  onClick("hint", () => {
    const own = desk.reading.value?.level.hint;
    answer.ask(
      "goOn",
      desk.draft,
      ({ outcome, rest }) => {
        if (outcome === "undecided") return [undecided(" from this beginning")];
        if (outcome === "impossible") return ["No program that begins like this one wins. Take something back, or try Mend."];
        if (rest.length === 0) return ["It needs nothing more."];
        const more = rest.length > 1 ? `, and takes ${rest.length - 1} more ${rest.length > 2 ? "lines" : "line"}` : "";
        return [`One way to win goes on with \`${rest[0].trim()}\`${more}.`];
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

  onClick("solution", () => {
    const known = desk.example?.solution ?? desk.reading.value?.level.solution;
    if (known) return answer.say("The level's own solution:", ...offer(desk, known));
    answer.ask("solve", { level: desk.draft.level }, ({ found, obstacle }) => {
      if (found.outcome === "solved") return ["The solver's program:", ...offer(desk, String(found.program))];
      return [found.outcome === "undecided" ? undecided() : `No program wins${obstacle ? `: ${obstacle}` : ""}.`];
    });
  });

  return answer;
}
