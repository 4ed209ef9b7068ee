// Joins the editors, the solver, the viewer and the link.

import { mount } from "../js/viewer.js";
import { editor } from "./editor.js";
import { fromFragment, keepForReload, restoreAfterReload, toFragment } from "./link.js";
import { solver } from "./solver.js";

/** @import { Draft, News } from "./worker.js" */

const FIRST_EXAMPLE = "newcomb";
/** Browsers refuse a page that changes its address with every key. */
const LINK_DELAY_MS = 400;
/** A map that takes longer than this to draw waits for a pause in the typing. */
const SLOW_DRAWING_MS = 120;
const PAUSE_MS = 600;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [status, viewer, share] = ["status", "viewer", "share"].map(element);
const picker = /** @type {HTMLSelectElement} */ (element("examples"));
const [level, program] = ["level", "program"].map((id) => editor(element(id), changed));
const solve = solver(hear);

/** @type {(Draft & {name: string, title: string})[]} */
const examples = await (await fetch(new URL("examples.json", import.meta.url))).json();
/** @type {(() => void) | undefined} */
let unmount;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let linkTimer;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let drawTimer;
let isSlowToDraw = false;

/** @returns {Draft} */
const draft = () => ({ level: level.text, program: program.text });

/** @param {string} state @param {string} text */
function say(state, text) {
  status.dataset.state = state;
  status.textContent = text;
}

/** @param {import("../js/api.js").Page} page */
function draw(page) {
  const [began, { scrollTop }] = [performance.now(), viewer];
  unmount?.();
  unmount = mount(viewer, page);
  viewer.scrollTop = scrollTop;
  viewer.classList.remove("stale");
  isSlowToDraw = performance.now() - began > SLOW_DRAWING_MS;
}

/** @param {News} news */
function hear(news) {
  if (news.stage === "read") {
    level.show(news.level);
    program.show(news.program);
    if (!news.isValid) say("invalid", "No verdict until the error above is mended.");
  } else if (news.stage === "verdict") {
    say(news.verdict, `${news.verdict}: ${news.reason}`);
  } else if (news.stage === "page") {
    if (isSlowToDraw) drawTimer = setTimeout(draw, PAUSE_MS, news.page);
    else draw(news.page);
  } else if (news.stage === "failed") {
    if (status.dataset.state === "solving") say("failed", `No verdict: ${news.text}.`);
    else status.append(`. No explanation or playback: ${news.text}.`);
  }
}

function writeLink() {
  clearTimeout(linkTimer);
  linkTimer = undefined;
  history.replaceState(null, "", toFragment(draft()));
}

function changed() {
  picker.value = examples.find((example) => example.level === level.text)?.name ?? "";
  share.textContent = "Copy link";
  viewer.classList.add("stale");
  say("solving", "Solving…");
  solve(draft());
  clearTimeout(drawTimer);
  linkTimer ??= setTimeout(writeLink, LINK_DELAY_MS);
}

function readLink() {
  const shown = fromFragment(location.hash) ?? examples.find(({ name }) => name === FIRST_EXAMPLE) ?? examples[0];
  level.text = shown.level;
  program.text = shown.program;
  changed();
}

picker.append(...examples.map(({ name, title }) => new Option(title, name)));
picker.addEventListener("change", () => {
  const picked = examples.find(({ name }) => name === picker.value) ?? examples[0];
  // A draft of one's own stays in the history, so Back brings it again.
  const isOwn = !examples.some((example) => example.level === level.text && example.program === program.text);
  writeLink();
  history[isOwn ? "pushState" : "replaceState"](null, "", toFragment({ level: picked.level, program: picked.program }));
  readLink();
});
share.addEventListener("click", async () => {
  writeLink();
  try {
    await navigator.clipboard.writeText(location.href);
    share.textContent = "Copied";
  } catch {
    share.textContent = "Copy the address";
  }
});
// A pasted level runs its own solution, unless that would cost a program that was typed here.
element("level").addEventListener("paste", (event) => {
  const hasSolution = /^solution\s*=/m.test(event.clipboardData?.getData("text") ?? "");
  if (hasSolution && examples.some((example) => example.program === program.text)) program.text = "";
});
addEventListener("pagehide", () => keepForReload(draft()));
addEventListener("popstate", readLink);
restoreAfterReload();
readLink();
