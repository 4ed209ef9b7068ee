// Puts the panels together.

import { failingLeg } from "./axis.js";
import { codePanel } from "./code.js";
import { debtPanel } from "./debts.js";
import { card, html, set } from "./dom.js";
import { graphPanel } from "./graph.js";
import { mapKey, mapPanel } from "./map.js";
import { player } from "./player.js";
import { spacetimePanel } from "./spacetime.js";

/** @import { Framing } from "./camera.js" */
/** @import { Cell, Data, Run, Span } from "./types.js" */

const SIGNS = { win: "✓", won: "✓", lose: "✕", lost: "✕", paradox: "↯", impossible: "↯" };
const MOST_ROOMY_TABS = 6;
/** A graph with more would scroll anyway, so it takes no room from the map. */
const MOST_FITTED_LANES = 6;
const KEY_HELP =
  "Space plays · ← → step · Home, End · F goes to the failure · T changes the clock · [ ] change the run · ↑ ↓ walk the graph";

/** A page that mounts a viewer again, as an editor does with each key, keeps the reader's view of the map. @type {WeakMap<HTMLElement, Framing>} */
const framings = new WeakMap();

/** @param {Data} data @param {Run} run @param {Framing} framing */
function stage(data, run, framing) {
  const [map, code] = [mapPanel(data, run, framing), codePanel(data, run)];
  const controls = player(run, (now) => {
    map.mark(null);
    for (const panel of panels) panel.show(now);
  });
  const spacetime = spacetimePanel(data, run, controls.seek);
  /** @param {{at: number | null, leg: number | null, cell: Cell | null, span: Span | null}} event */
  function visit({ at, leg, cell, span }) {
    if (at !== null) controls.seek(at, leg === null ? null : run.legs[leg]);
    map.mark(cell);
    code.mark(span);
  }
  const causes = run.debts
    ? debtPanel(run.debts, (deed, cell) => visit({ ...deed, cell, span: null }))
    : graphPanel(run, visit);
  const panels = [map, code, spacetime, causes];
  const leftOut = run.robots_left_out > 0 ? ` ${run.robots_left_out} more robots are not shown.` : "";
  /** @param {string} text @param {{at: number, leg: number | null, cell: Cell}} event */
  function link(text, event) {
    const button = html("button", { type: "button" }, [text]);
    button.addEventListener("click", () => visit({ ...event, span: null }));
    return button;
  }
  const { failure } = run;
  const toFailure = () => failure && controls.seek(failure.at, failingLeg(run) ?? null);
  const failureButton = html("button", { type: "button", class: "nv-to-failure" }, ["Go to the failure"]);
  failureButton.addEventListener("click", toFailure);
  const story = html("div", { class: "nv-account" }, [
    html("p", { class: "nv-story" }, [run.story + leftOut]),
    ...(failure ? [failureButton] : []),
    html("div", { class: "nv-differences" }, run.differences.map((difference) => link(difference.text, difference))),
  ]);
  const scene = html("section", { class: "nv-card nv-scene", "aria-label": "Playback" }, [
    story,
    map.element,
    mapKey(data),
    controls.element,
  ]);
  const { length: lanes } = run.graph.lanes;
  const element = html("div", { class: "nv-stage", style: `--lanes: ${lanes > MOST_FITTED_LANES ? 0 : lanes}` }, [
    html("div", { class: "nv-column" }, [scene, spacetime.element]),
    html("div", { class: "nv-column" }, [code.element, causes.element]),
  ]);
  const dispose = () => [controls, ...panels].forEach((part) => part.dispose?.());
  /** @type {Record<string, (shifted: boolean) => void>} */
  const keys = { ...controls.keys, f: toFailure };
  return { element, controls, keys, dispose };
}

/**
 * Fills `element` with the viewer for `data`, which is a serialized `novikov::view::Page`.
 * Keys work while the focus is inside it.
 * @param {HTMLElement} element
 * @param {Data} data
 * @returns {() => void} A function that stops the viewer and empties the element.
 */
export function mount(element, data) {
  const tabs = data.runs.map((run, index) => {
    // In a long list, a run of the same kind as the one before shows only its number.
    const [kind, name] = [run.label.replace(/\d+$/, ""), `${run.label}, ${run.outcome}`];
    const isCrowded = data.runs.length > MOST_ROOMY_TABS;
    const isRepeat = isCrowded && data.runs[index - 1]?.label.startsWith(kind);
    const tab = html("button", { type: "button", class: `nv-${run.outcome}`, "aria-label": name, title: name }, [
      html("i", {}, [SIGNS[run.outcome]]),
      isRepeat ? run.label.slice(kind.length) : run.label,
      ...(isCrowded ? [] : [html("small", {}, [run.outcome])]),
    ]);
    tab.addEventListener("click", () => pick(index));
    return tab;
  });
  const holder = html("main", { tabindex: -1 });
  const root = html("div", { class: "nv-viewer", tabindex: -1 }, [
    html("header", {}, [
      html("h1", {}, [data.title]),
      html("strong", { class: `nv-verdict nv-${data.verdict}` }, [
        html("i", { "aria-hidden": "true" }, [SIGNS[data.verdict]]),
        data.verdict,
      ]),
      html("p", {}, [data.reason]),
    ]),
    html("nav", { "aria-label": "Runs" }, [
      ...tabs,
      ...data.notes.map((note) => html("span", { class: "nv-note" }, [note])),
    ]),
    holder,
    card("why", "Why", [html("pre", {}, [data.explanation])]),
    html("footer", {}, [KEY_HELP]),
  ]);
  element.replaceChildren(root);

  /** @type {ReturnType<typeof stage> | undefined} */
  let current;
  let picked = 0;
  const framing = framings.get(element) ?? {};
  framings.set(element, framing);
  /** @param {number} index */
  function pick(index) {
    if (!data.runs[index]) return;
    if (holder.contains(document.activeElement)) root.focus({ preventScroll: true });
    const bookmark = current?.controls.bookmark();
    current?.dispose();
    current = stage(data, data.runs[(picked = index)], framing);
    tabs.forEach((tab, at) => set(tab, { "aria-pressed": String(at === index) }));
    holder.replaceChildren(current.element);
    current.controls.start(bookmark);
  }
  pick(data.opening);

  // A control that was reached by Tab takes Space, and a menu the up and down arrows too. One that was clicked has the
  // focus only by the way.
  let wasClicked = false;
  root.addEventListener("change", ({ target }) => {
    if (wasClicked && target instanceof HTMLSelectElement) holder.focus({ preventScroll: true });
  });
  root.addEventListener("pointerdown", () => (wasClicked = true));
  root.addEventListener("keyup", (event) => (wasClicked &&= event.key !== "Tab"));
  root.addEventListener("keydown", (event) => {
    const isOnMenu = event.target instanceof HTMLSelectElement;
    const isOnControl = isOnMenu || event.target instanceof HTMLButtonElement;
    const isTaken = event.key === " " && isOnControl && !wasClicked;
    // Some keyboards need AltGr or Option for a bracket.
    const turn = { "[": -1, "]": 1 }[event.key];
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const act = turn ? () => pick(picked + turn) : current?.keys[key];
    if (!act || isTaken || event.metaKey || (!turn && (event.ctrlKey || event.altKey))) return;
    event.preventDefault();
    if (isOnMenu || (key === " " && isOnControl)) holder.focus({ preventScroll: true });
    act(event.shiftKey);
  });

  return () => {
    current?.dispose();
    root.remove();
  };
}
