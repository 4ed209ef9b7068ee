// The mode in which one writes a program, and the verdict and the playback follow each key.

import { mount } from "../js/viewer.js";
import { advice } from "./advice.js";
import { board } from "./board.js";
import { isGiven } from "./credit.js";
import { button, byId, html, onClick, paragraph, prose } from "./elements.js";
import { COMMANDS, isOfUse } from "./glossary.js";
import { templateOf } from "./languages.js";
import { asProgram, isAsGoodAsWon, restored } from "./moves.js";
import { gist } from "./outline.js";
import { inspectProgram, problemIn } from "./reading.js";
import { showKey } from "./reference.js";
import { replacedPrograms } from "./replaced.js";

/** @import { Page } from "../js/api.js" */
/** @import { Data } from "../generated/viewer/types.js" */
/** @import { Desk, Mode } from "./desk.js" */
/** @import { LevelReading } from "./reading.js" */

/** A map that takes longer than this to draw waits for a pause in the typing. */
const SLOW_DRAWING_MS = 120;
const PAUSE_MS = 600;

/** Why the draft's program loses although it is the draft's play, which is won. @param {Desk} desk */
function whyPlayLoses({ draft, reading }) {
  const game = restored(draft.game, draft.level);
  const isWonPlay = game && gist(asProgram(game)) === gist(draft.program) && isAsGoodAsWon(game);
  game?.free();
  if (!isWonPlay) return [];
  const cause = reading.value?.kinds.has("hidden_door")
    ? "a hidden door may be otherwise than you found it"
    : "what you relied on from the future doesn't come about";
  const rule = "Your play won, but a play is one timeline, and a program must win in all.";
  return [paragraph(`${rule} The same actions lose where ${cause}. Use \`look\` and a branch to win that timeline too, or to make it impossible.`)];
}

/** @param {Desk} desk @returns {Mode} */
export function programMode(desk) {
  const [status, result, viewer, chooser, fromPlay] = ["status", "result", "viewer", "first-timeline", "from-play"].map(byId);
  const firstTimeline = /** @type {HTMLInputElement} */ (chooser.querySelector("input"));
  const [solver, answer, { program: editor }] = [desk.newSolver(), advice(desk), desk.editors];
  const showReplaced = replacedPrograms(desk);
  /** Takes away the playback, or the bare map that stands in for it. @type {(() => void) | undefined} */
  let clear;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let drawTimer;
  let isSlowToDraw = false;

  /** @param {string} state @param {string} heading @param {string} text @param {Node[]} [more] */
  function say(state, heading, text, more = []) {
    status.dataset.state = state;
    status.replaceChildren(html("p", {}, [html("b", {}, [heading]), ...prose(` ${text}`)]), ...more);
  }

  /** @param {LevelReading["value"]} level */
  function drawBareMap(level) {
    clear?.();
    byId("preview-board").replaceChildren();
    clear = level && board(byId("preview-board"), level).dispose;
    showKey(byId("preview-key"), level?.kinds ?? new Set());
    [result.dataset.shows, chooser.hidden] = ["map", true];
  }

  /** @param {Page} page */
  function draw(page) {
    const [began, { scrollTop }] = [performance.now(), result];
    clear?.();
    result.dataset.shows = "current";
    clear = mount(viewer, page);
    result.scrollTop = scrollTop;
    chooser.hidden = /** @type {Data} */ (page).notes.length === 0 && firstTimeline.value === "1";
    isSlowToDraw = performance.now() - began > SLOW_DRAWING_MS;
  }

  /** @param {NonNullable<LevelReading["value"]>} level */
  function showWords(level) {
    const word = (/** @type {(typeof COMMANDS)[number]} */ command) =>
      button([html("code", {}, [command.word]), html("small", {}, [command.name])], () => editor.addStatement(templateOf(command)), {
        title: command.meaning.replaceAll("`", ""),
      });
    byId("words").replaceChildren(...COMMANDS.filter((command) => command.word !== "debug" && isOfUse(command, level)).map(word));
  }

  /** @param {string | null} program Null for the level's own solution. */
  function judge(program) {
    say("solving", "Checking…", "");
    solver.run(
      "judge",
      { level: desk.draft.level, program, firstTimeline: firstTimeline.validity.valid ? Number(firstTimeline.value) : 1 },
      ({ verdict, reason, page }) => {
        if (page) return isSlowToDraw ? void (drawTimer = setTimeout(draw, PAUSE_MS, page)) : draw(page);
        const onward = verdict === "win" && desk.goToNext ? [button("Next level", desk.goToNext, { class: "main" })] : [];
        const isOwn = program !== null && !isGiven(desk.draft, desk.solution);
        if (program === null) say(verdict, `${verdict}:`, `${reason}. This is the level's own solution.`, onward);
        else if (verdict === "win" && !isOwn && !desk.draft.won) say(verdict, "win:", "this program was given to you, so it earns no ✓.", onward);
        else say(verdict, `${verdict}:`, `${reason}.`, onward);
        // It stays while the program is worked on, so that the editor keeps still.
        if (verdict === "win") fromPlay.replaceChildren();
        else if (!fromPlay.hasChildNodes()) fromPlay.append(...whyPlayLoses(desk));
        if (verdict === "win" && isOwn) desk.markWon();
      },
      ({ message, diagnostic }) => {
        if (status.dataset.state !== "solving") return void status.firstElementChild?.append(` No playback: ${message}.`);
        if (!diagnostic) return say("failed", "No verdict:", `${message}.`);
        if (program === null) return say("invalid", "No verdict:", `in the level's solution, ${diagnostic.message}.`);
        editor.show([problemIn(program, diagnostic)]);
        say("invalid", "No verdict:", `${diagnostic.message}.`);
      },
    );
  }

  function stopWork() {
    solver.cancel();
    answer.clear();
    clearTimeout(drawTimer);
  }

  function show() {
    stopWork();
    const { value: level, problems: levelProblems } = desk.reading;
    const isEmpty = desk.draft.program.trim() === "";
    const problems = isEmpty ? [] : inspectProgram(desk.draft.program).problems;
    const error = problems.find(({ severity }) => severity === "error");
    editor.show(problems);
    showReplaced();
    if (!clear && level) showWords(level);
    if (!clear || (isEmpty && !level?.level.solution)) drawBareMap(level);
    if (result.dataset.shows === "current") result.dataset.shows = "outdated";
    if (!level) {
      const mend = button("Mend it", () => desk.turnTo("design"));
      say("invalid", "No verdict:", `the level has an error: ${levelProblems[0].text}`, [mend]);
    } else if (error) say("invalid", "No verdict:", `${error.line ? `on line ${error.line}, ` : ""}${error.text}`);
    else if (!isEmpty || level.level.solution) judge(isEmpty ? null : desk.draft.program);
    else say("empty", "Not solved yet.", "Write what the robot does. `fd;` moves it one cell ahead.");
  }

  function hide() {
    stopWork();
    clear?.();
    fromPlay.replaceChildren();
    [clear, isSlowToDraw, firstTimeline.value] = [undefined, false, "1"];
  }

  onClick("program-undo", editor.undo);
  firstTimeline.addEventListener("change", () => firstTimeline.reportValidity() && show());
  // The editor keeps the focus, and a phone its keyboard.
  byId("words").addEventListener("mousedown", (event) => event.preventDefault());
  return { show, hide, undo: editor.undo, redo: editor.redo };
}
