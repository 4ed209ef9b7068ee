// The debts of a recording that is played as it was lived. Each leads to its moment and its place on the map.

import { card, html } from "./dom.js";

/** @import { Cell, Debt, Deed, Now, Panel } from "./types.js" */

/**
 * @param {Debt[]} debts
 * @param {(deed: Deed, cell: Cell) => void} visit
 * @returns {Panel}
 */
export function debtPanel(debts, visit) {
  /** @param {Deed} deed @param {Cell} cell */
  function link(deed, cell) {
    const button = html("button", { type: "button" }, [deed.text]);
    button.addEventListener("click", () => visit(deed, cell));
    return button;
  }
  const items = debts.map(({ read, spoiled, cell }) =>
    html("li", {}, [link(read, cell), ...(spoiled ? [link(spoiled, cell)] : [])]),
  );
  const list = items.length > 0 ? html("ol", {}, items) : html("p", { class: "nv-note" }, ["There are none."]);

  /** @param {Now} now */
  function show(now) {
    debts.forEach(({ read }, index) => items[index].classList.toggle("nv-due", read.at === Math.round(now.time)));
  }
  return { element: card("debts", "Debts", [html("div", { class: "nv-pane" }, [list])]), show };
}
