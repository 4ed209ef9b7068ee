// Joins the editors, the solver, the viewer and the link.

import { mount } from "../js/viewer.js";
import { editor } from "./editor.js";
import { fromFragment, toFragment } from "./link.js";
import { solver } from "./solver.js";

/** @import { Draft, News } from "./worker.js" */

const FIRST_EXAMPLE = "newcomb";
/** Browsers refuse a page that changes its address with every key. */
const LINK_DELAY_MS = 400;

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

/** @returns {Draft} */
const draft = () => ({ level: level.text, program: program.text });

/** @param {string} state @param {string} text */
function say(state, text) {
  status.dataset.state = state;
  status.textContent = text;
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
    const { scrollTop } = viewer;
    unmount?.();
    unmount = mount(viewer, news.page);
    viewer.scrollTop = scrollTop;
    viewer.classList.remove("stale");
  } else if (news.stage === "failed") {
    if (status.dataset.state === "solving") say("failed", `No verdict: ${news.text}.`);
    else status.append(`. No explanation or playback: ${news.text}.`);
  }
}

function writeLink() {
  clearTimeout(linkTimer);
  history.replaceState(null, "", toFragment(draft()));
}

function changed() {
  picker.value = examples.find((example) => example.level === level.text)?.name ?? "";
  share.textContent = "Copy link";
  viewer.classList.add("stale");
  say("solving", "Solving…");
  solve(draft());
  clearTimeout(linkTimer);
  linkTimer = setTimeout(writeLink, LINK_DELAY_MS);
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
  // The draft stays in the history, so Back brings it again.
  writeLink();
  history.pushState(null, "", toFragment({ level: picked.level, program: picked.program }));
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
addEventListener("popstate", readLink);
readLink();
