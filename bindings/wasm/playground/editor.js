// A text area with line numbers, and the problems with its text.

/** @import { Problem } from "./worker.js" */

/** @param {HTMLElement} section @param {() => void} onEdit */
export function editor(section, onEdit) {
  const area = /** @type {HTMLTextAreaElement} */ (section.querySelector("textarea"));
  const numbers = /** @type {HTMLElement} */ (section.querySelector("pre"));
  const list = /** @type {HTMLElement} */ (section.querySelector(".problems"));

  function number() {
    numbers.textContent = Array.from(area.value.split("\n"), (_, index) => index + 1).join("\n");
    numbers.scrollTop = area.scrollTop;
  }

  /** @param {Problem} problem */
  function goTo({ line = 1, column = 1 }) {
    const lines = area.value.split("\n");
    // A column counts characters, and a text area UTF-16 units.
    const before = Array.from(lines[line - 1] ?? "").slice(0, column - 1);
    const offset = [...lines.slice(0, line - 1), before.join("")].join("\n").length;
    area.setSelectionRange(offset, offset);
    area.focus();
  }

  function revealCaret() {
    const line = area.value.slice(0, area.selectionEnd).split("\n").length;
    const bottom = (line + 1) * parseFloat(getComputedStyle(area).lineHeight);
    area.scrollTop = Math.max(area.scrollTop, bottom - area.clientHeight);
  }

  area.addEventListener("input", () => {
    number();
    onEdit();
  });
  area.addEventListener("scroll", () => (numbers.scrollTop = area.scrollTop));

  return {
    get text() {
      return area.value;
    },

    set text(text) {
      area.value = text;
      area.scrollTop = 0;
      number();
    },

    /** @param {Problem[]} problems */
    show(problems) {
      area.setAttribute("aria-invalid", String(problems.some(({ severity }) => severity === "error")));
      const buttons = problems.map((problem) => {
        const button = document.createElement("button");
        Object.assign(button, { type: "button", className: problem.severity, textContent: problem.text });
        button.addEventListener("click", () => goTo(problem));
        return button;
      });
      const { clientHeight } = area;
      list.replaceChildren(...buttons);
      if (area.clientHeight < clientHeight && document.activeElement === area) revealCaret();
    },
  };
}
