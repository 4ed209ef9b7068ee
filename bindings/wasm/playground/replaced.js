// The history of the programs that a solution, a mend, a play or a file has replaced.

import { button, byId, html, onClick } from "./elements.js";

/** @import { Desk } from "./desk.js" */
/** @import { Draft, Replaced } from "./drafts.js" */

/** The draft's history, once `next` has replaced its program. @param {Draft} draft @param {string} next @returns {Replaced[]} */
export function historyAfter({ program, offered, replaced = [] }, next) {
  const known = replaced.find((entry) => entry.program === program);
  // Going through the history leaves its order alone.
  const isBrowsing = known?.isOwn && replaced.some((entry) => entry.isOwn && entry.program === next);
  if (program.trim() === "" || isBrowsing) return replaced;
  return [{ program, isOwn: known?.isOwn || program !== offered }, ...replaced.filter((entry) => entry !== known)];
}

/** Goes back through the user's own programs, and from the oldest round to the newest. @param {Draft} draft */
function ownBefore({ program, replaced = [] }) {
  const own = replaced.filter(({ isOwn }) => isOwn).map((entry) => entry.program);
  const next = own[(own.indexOf(program) + 1) % own.length];
  return next === program ? undefined : next;
}

/** @param {Desk} desk @returns {() => void} Shows the draft's history. */
export function replacedPrograms(desk) {
  const [box, summary, list] = ["replaced", "replaced-count", "replaced-list"].map(byId);
  const bringBack = onClick("bring-back", () => desk.useProgram(ownBefore(desk.draft) ?? ""));

  /** @param {Replaced} entry */
  function row({ program, isOwn }) {
    const forget = () => {
      if (isOwn && !confirm("Forget this program of yours for good?")) return;
      desk.keep({ replaced: desk.draft.replaced?.filter((entry) => entry.program !== program) });
      show();
    };
    const actions = [button("Bring it back", () => desk.useProgram(program)), button("Forget it", forget)];
    return html("li", {}, [html("pre", {}, [program.trim()]), html("div", { class: "row" }, actions)]);
  }

  function show() {
    const others = desk.draft.replaced?.filter(({ program }) => program !== desk.draft.program) ?? [];
    [bringBack.hidden, box.hidden] = [ownBefore(desk.draft) === undefined, others.length === 0];
    summary.textContent = `Replaced programs (${others.length})`;
    list.replaceChildren(...others.map(row));
  }

  return show;
}
