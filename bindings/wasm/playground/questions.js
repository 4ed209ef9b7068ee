// What a designer can ask of a level.

import { undecided } from "./advice.js";
import { answerBox } from "./answer.js";
import { auditReport, folded } from "./audit.js";
import { onClick, prose, spellCell } from "./elements.js";

/** @import { Cell } from "../js/api.js" */
/** @import { Desk } from "./desk.js" */

const MOST_UNUSED = 12;

/** @param {Desk} desk @param {(cells: Cell[]) => void} shade Marks the floor that no win uses. */
export function questions(desk, shade) {
  const answer = answerBox("design-answer", desk.newSolver());
  /** @type {{cell: Cell, name: string} | undefined} */
  let subject;

  /** @param {typeof subject} avoided */
  function ask(avoided) {
    shade([]);
    const how = avoided ? ` without ${avoided.name}` : "";
    answer.ask("solve", { level: desk.draft.level, avoided: avoided?.cell }, ({ found, obstacle }) => {
      if (found.outcome === "undecided") return [undecided(how)];
      if (found.outcome === "impossible") return [`It can't be won${how}${obstacle ? `: ${obstacle}` : ""}.`];
      const { cost, energy, minimal, lower_bound, unused } = found;
      // The bounds hold only among the programs that were asked about.
      const among = avoided ? " without it" : "";
      const bound = minimal ? `No program${among} costs less.` : `One${among} may cost less${lower_bound ? `, but none under ${lower_bound}` : ""}.`;
      const more = unused.length > MOST_UNUSED ? `, and ${unused.length - MOST_UNUSED} more` : "";
      const spare = `It never needs the ${unused.length > 1 ? "tiles" : "tile"} at ${unused.slice(0, MOST_UNUSED).map(spellCell).join(", ")}${more}.`;
      return [
        `It can be won${how}, at a cost of ${cost} of ${energy} energy. ${bound}`,
        ...(unused.length > 0 && !avoided ? [spare] : []),
        folded(desk, "The program", found.program),
      ];
    });
  }

  const whole = onClick("can-be-won", () => ask(undefined));
  const without = onClick("without", () => ask(subject));
  const audit = onClick("audit", () => {
    shade([]);
    answer.ask("audit", { level: desk.draft.level, solution: desk.solution }, (found) => {
      shade(found.unused_floor ?? []);
      return auditReport(desk, found);
    });
  });

  return {
    clear: answer.clear,

    /** @param {{cell: Cell, text: string} | undefined} selected */
    about(selected) {
      subject = selected && { cell: selected.cell, name: `\`${selected.text}\` at ${spellCell(selected.cell)}` };
      without.replaceChildren(...prose(subject ? `Without ${subject.name}?` : "Without a tile? Select one"));
      [whole.disabled, audit.disabled, without.disabled] = [!desk.reading.value, !desk.reading.value, !subject];
    },
  };
}
