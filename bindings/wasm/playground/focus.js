// Who gets the keys. A control that was reached by Tab keeps them. One that was clicked, or that a closing dialog or
// menu handed the focus back to, has it only by the way, and gives it up at the next key.

/** @type {Element | null} */
let tabbedTo = null;

/** The viewer has its own rule. */
const IN_CHARGE = "#viewer, dialog, [popover]";
const CONTROL = 'button, select, summary, [type="range"], [type="checkbox"]';

export function setUpFocus() {
  addEventListener("keyup", ({ key }) => key === "Tab" && (tabbedTo = document.activeElement));
  addEventListener("pointerdown", () => (tabbedTo = null), true);
  addEventListener("keydown", release, true);
}

/** @param {KeyboardEvent} event */
function release(event) {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement) || !focused.matches(CONTROL) || focused.closest(IN_CHARGE)) return;
  if (event.key === "Escape" && focused.matches("select")) return focused.blur();
  const isPlain = /^(.|Arrow\w+|Backspace)$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
  if (focused === tabbedTo || !isPlain) return;
  focused.blur();
  event.preventDefault();
}

/** Whether the control that has the focus has a use for this key. @param {KeyboardEvent} event */
export function isTaken({ key }) {
  const focused = document.activeElement;
  if (document.querySelector("dialog[open]")) return true;
  if (focused?.matches('[type="range"]')) return key.startsWith("Arrow");
  if (focused?.matches("select")) return true;
  return key === " " && Boolean(focused?.matches(CONTROL));
}

/** Which way Ctrl+Z or its like asks to go, unless a field with typing of its own to take back has it. @param {KeyboardEvent} event */
export function historyKey({ key, ctrlKey, metaKey, shiftKey, altKey, target, defaultPrevented }) {
  const isTyping = target instanceof HTMLInputElement && !target.matches(CONTROL) && target.value !== target.defaultValue;
  if (!(ctrlKey || metaKey) || altKey || defaultPrevented || isTyping || document.querySelector("dialog[open]")) return undefined;
  return /** @type {const} */ ({ z: shiftKey ? "redo" : "undo", y: "redo" })[key.toLowerCase()];
}
