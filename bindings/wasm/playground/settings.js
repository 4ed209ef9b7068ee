// The controls for a level's rewinds, deadline and gates. They show the text, and each change is one edit of it.

import { button, byId, html, onClick } from "./elements.js";

/** @import { Desk } from "./desk.js" */
/** @import { Changes, Gate } from "./level-text.js" */
/** @import { LevelReading } from "./reading.js" */

/** Beyond this many, gates are left to the text. */
const MOST_GATES = 40;
const SIGNALS = String.raw`[\s,]*\d{1,9}([\s,]+\d{1,9})*[\s,]*`;

/** Joins the first two signals that tiles turn on to a door that nothing works yet. @param {NonNullable<LevelReading["value"]>} reading */
function likelyGate({ level, tiles }) {
  const wired = tiles.flat().flatMap((tile) => ("signal" in tile ? { signal: tile.signal, isDoor: tile.kind.endsWith("door") } : []));
  const triggers = [...new Set(wired.filter(({ isDoor }) => !isDoor).map(({ signal }) => signal))];
  const all = triggers.length > 0 ? triggers.slice(0, 2) : [0];
  const taken = new Set([...triggers, ...all, ...(level.gate ?? []).flatMap((gate) => [gate.signal, ...gate.all, ...(gate.none ?? [])])]);
  let spare = 0;
  while (taken.has(spare)) spare++;
  return { signal: wired.find(({ signal }) => !taken.has(signal))?.signal ?? spare, all };
}

/** @param {Desk} desk @param {(changes: Changes, note: HTMLElement) => void} edit @returns {() => void} Shows the level's settings. */
export function settings(desk, edit) {
  const [box, note, list] = [/** @type {HTMLFieldSetElement} */ (byId("settings")), byId("settings-note"), byId("gates")];
  const [rewinds, deadline] = ["rewinds", "deadline"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
  const gates = () => desk.reading.value?.level.gate ?? [];
  /** They outlast an edit, so that the focus stays where it is. @type {ReturnType<typeof gateRow>[]} */
  const rows = [];

  /** @param {HTMLInputElement} field @param {() => Changes} changes */
  function wire(field, changes) {
    field.addEventListener("change", () => {
      if (field.validity.valid) edit(changes(), note);
      else note.textContent = `Not changed: ${field.title}.`;
      fill();
    });
    return field;
  }

  /** @param {HTMLInputElement} field @param {unknown} value */
  const put = (field, value) => (field.value = field.defaultValue = String(value ?? ""));

  /** @param {number} index */
  function gateRow(index) {
    /** @param {string} name @param {Record<string, string>} attributes @param {(field: HTMLInputElement) => Partial<Gate>} read */
    function input(name, attributes, read) {
      const field = html("input", { "aria-label": `Gate ${index + 1}: ${name}`, ...attributes });
      return wire(field, () => ({ gate: gates().with(index, { ...gates()[index], ...read(field) }) }));
    }
    const signals = (/** @type {HTMLInputElement} */ { value }) => value.match(/\d+/g)?.map(Number) ?? [];
    const one = { type: "number", min: "0", max: "999999999", required: "", title: "a signal is a whole number, 0 or more" };
    const several = { pattern: SIGNALS, title: "give the signals' numbers, such as 0, 1" };
    const signal = input("turns on", one, ({ valueAsNumber }) => ({ signal: valueAsNumber }));
    const all = input("while all are on", { ...several, required: "" }, (field) => ({ all: signals(field) }));
    const none = input("and all are off", several, (field) => ({ none: signals(field) }));
    const latch = input("stays on", { type: "checkbox" }, ({ checked }) => ({ latch: checked }));
    const remove = button("✕", () => edit({ gate: gates().toSpliced(index, 1) }, note), { "aria-label": `Remove gate ${index + 1}` });
    const element = html("tr", {}, [signal, all, none, latch, remove].map((control) => html("td", {}, [control])));
    list.append(element);
    return { element, signal, all, none, latch };
  }

  function fill() {
    const level = desk.reading.value?.level;
    box.disabled = !level;
    if (!level) return;
    put(rewinds, level.rewinds ?? 0);
    put(deadline, level.deadline);
    const shown = gates().slice(0, MOST_GATES);
    for (const { element } of rows.splice(shown.length)) element.remove();
    shown.forEach((gate, index) => {
      const row = (rows[index] ??= gateRow(index));
      put(row.signal, gate.signal);
      put(row.all, gate.all.join(", "));
      put(row.none, gate.none?.join(", "));
      row.latch.checked = Boolean(gate.latch);
    });
    byId("gate-table").hidden = shown.length === 0;
    byId("more-gates").textContent = gates().length > shown.length ? `${gates().length - shown.length} more are in the text.` : "";
  }

  wire(rewinds, () => ({ rewinds: Number(rewinds.value) }));
  wire(deadline, () => ({ deadline: deadline.value === "" ? null : Number(deadline.value) }));
  onClick("add-gate", () => desk.reading.value && edit({ gate: [...gates(), likelyGate(desk.reading.value)] }, note));

  return () => {
    note.textContent = "";
    fill();
  };
}
