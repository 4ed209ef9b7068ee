// The mode in which one steers the robot, on the library's `Game`.

import { place } from "../generated/viewer/camera.js";
import { spell } from "../generated/viewer/motion.js";
import { Game, NovikovError } from "../js/init.js";
import { answerBox } from "./answer.js";
import { board, keyOf, ring } from "./board.js";
import { commentary } from "./commentary.js";
import { button, byId, html, onClick, paragraph, sentence, svg } from "./elements.js";
import { isTaken } from "./focus.js";
import { ACTIONS } from "./glossary.js";
import { asProgram, isAsGoodAsWon, onTrust, restored } from "./moves.js";
import { announce } from "./notice.js";
import { showPad, whyIdle } from "./pad.js";
import { showKey } from "./reference.js";

/** @import { Action, Claim, Debt, GameState } from "../js/api.js" */
/** @import { Board } from "./board.js" */
/** @import { Turn } from "./commentary.js" */
/** @import { Desk, Mode } from "./desk.js" */

const MOST_DEBTS = 30;

/** A ring round each cell that has debts, with their numbers in the list. @param {Debt[]} debts */
function debtMarks(debts) {
  const numbered = debts.map((debt, index) => ({ ...debt, number: index + 1 }));
  return Array.from(Map.groupBy(numbered, ({ cell }) => keyOf(cell)).values(), (here) => {
    const [{ cell, number }] = here;
    return svg("g", { class: "debt" }, [
      svg("title", {}, [here.map(({ text }) => text).join("\n")]),
      ring(cell, "nv-debt"),
      svg("g", { transform: `${place(cell.x, cell.y)} translate(15 -15)` }, [
        svg("circle", { r: 8 }),
        svg("text", { class: "nv-badge", "font-size": 9 }, [`${number}${here.length > 1 ? "+" : ""}`]),
      ]),
    ]);
  });
}

/** @param {Desk} desk @returns {Mode} */
export function playMode(desk) {
  const [news, gauges] = [byId("news"), byId("gauges")];
  const clock = /** @type {HTMLInputElement} */ (byId("clock").querySelector("input"));
  const answer = answerBox("play-answer", desk.newSolver());
  /** @type {Game | undefined} */
  let game;
  /** The game that a restart put aside, which undo brings back. @type {Game | undefined} */
  let abandoned;
  /** @type {Board | undefined} */
  let map;
  /** @type {Map<string, Action>} */
  let keys = new Map();

  const begin = () => new Game(desk.reading.text, { seed: crypto.getRandomValues(new Uint32Array(1))[0] });

  /** @param {string} tone @param {string} text @param {Node[]} [more] */
  function tell(tone, text, more = []) {
    news.dataset.state = tone;
    news.replaceChildren(paragraph(text), ...more);
  }

  /** @param {GameState} state @param {number} tick */
  function showGauges(state, tick) {
    const { deadline, rewinds } = desk.reading.value?.level ?? {};
    const gauge = (/** @type {string} */ name, /** @type {string} */ value) => html("span", {}, [`${name} `, html("b", {}, [value])]);
    gauges.replaceChildren(
      gauge("tick", spell(state.tick) + (typeof deadline === "number" ? ` of ${spell(deadline)}` : "")),
      gauge("energy", spell(state.energy)),
      ...(rewinds ? [gauge("rewinds", spell(state.rewinds))] : []),
      gauge("targets left", spell(state.targets_left)),
      ...(tick === state.tick ? [] : [html("mark", {}, [`looking at tick ${spell(tick)}`])]),
    );
  }

  /** @param {number} tick */
  function lookAt(tick) {
    if (!game) return;
    const [state, world, [min, max]] = [game.state(), game.worldAt(tick), game.ticks];
    map?.showWorld(world, tick === state.tick ? world.selves.at(-1) : undefined);
    Object.assign(clock, { min, max, value: tick, disabled: min === max });
    showGauges(state, tick);
  }

  /** @param {Turn} [turn] @param {Node[]} [offers] */
  function draw(turn, offers = []) {
    if (!game) return;
    const [state, isWon] = [game.state(), isAsGoodAsWon(game)];
    const debts = state.debts.slice(0, MOST_DEBTS);
    lookAt(state.tick);
    map?.aim(state.cell);
    map?.mark(debtMarks(debts));
    const visit = (/** @type {Debt} */ { read_by, cell }) => {
      lookAt(read_by.tick);
      map?.aim(cell);
    };
    byId("debts").replaceChildren(
      ...debts.map((debt) => html("li", {}, [button(debt.text + (debt.hopeless ? " It is too late for that." : ""), () => visit(debt))])),
      ...(state.debts.length > debts.length ? [paragraph(`And ${state.debts.length - debts.length} more.`)] : []),
    );
    const onward = isWon && desk.goToNext ? [button("Next level", desk.goToNext, { class: "main" })] : [];
    tell(...commentary(state, isWon, turn), [...offers, ...onward]);
    for (const key of byId("pad").querySelectorAll("button")) key.disabled = state.over;
    [takeBack.disabled, toProgram.disabled] = [state.actions === 0 && !abandoned, state.actions === 0];
    if (isWon) desk.markWon();
  }

  /** @param {Turn} [turn] @param {Node[]} [offers] */
  function changed(turn, offers) {
    answer.clear();
    desk.keep({ game: game?.toJSON() });
    draw(turn, offers);
  }

  /** @param {Action} action @param {Claim[]} [assume] */
  function act(action, assume = []) {
    if (!game || game.state().over) return;
    const [before, trust] = [game.state(), assume.length === 0 ? onTrust(game, action) : undefined];
    const report = game.act(action, assume);
    const instead = () => {
      game?.undo();
      act(action, trust?.assume);
    };
    const title = trust?.report.new_debts[0]?.text ?? "";
    const offers = trust && trust.report.status !== "broken" ? [button("Do it on trust instead", instead, { title })] : [];
    changed({ action, report, before }, offers);
  }

  function undo() {
    if (!game) return;
    if (!game.undo() && abandoned) {
      game.free();
      [game, abandoned] = [abandoned, undefined];
    }
    changed();
  }

  /** @param {{act: Action, assume?: Claim[]}[]} steps The rest of a way to win, less the waiting at its end. */
  function guidance([step, ...rest]) {
    if (!step) return ["All that is left is to wait."];
    const name = ACTIONS.find(({ word }) => word === step.act)?.name;
    const follow = () => {
      act(step.act, step.assume);
      if (rest.length > 0) answer.say(...guidance(rest));
    };
    const length = rest.length > 0 ? `There is a way to win in ${rest.length + 1} actions. Next` : "The last action";
    return [`${length}: \`${step.act}\`, ${name}${step.assume?.length ? ", on trust" : ""}.`, button("Do it", follow)];
  }

  function hint() {
    if (!game) return;
    const own = desk.reading.value?.level.hint;
    answer.ask(
      "walkthrough",
      game.toJSON(),
      ({ keys: steps, idle, undo: count, text }) => {
        if (steps) return guidance(steps.slice(0, steps.length - idle));
        const goBack = () => {
          for (let left = count ?? 0; left > 0; left--) game?.undo();
          changed();
        };
        return [text ?? "", ...(count ? [button("Go back there", goBack)] : [])];
      },
      own ? [own] : [],
    );
  }

  const takeBack = onClick("take-back", undo);
  const toProgram = onClick("to-program", () => game && desk.useProgram(asProgram(game)));
  onClick("play-hint", hint);
  onClick("restart", () => {
    const isWorthKeeping = Boolean(game?.state().actions);
    (isWorthKeeping ? abandoned : game)?.free();
    [abandoned, game] = [isWorthKeeping ? game : abandoned, begin()];
    changed();
  });
  clock.addEventListener("input", () => lookAt(Number(clock.value)));
  addEventListener("keydown", (event) => {
    if (!game || isTaken(event) || event.altKey || event.ctrlKey || event.metaKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = keys.get(key);
    if (key === "z" || key === "Backspace") undo();
    else if (key === "h") hint();
    else if (action) act(action, event.shiftKey && !game.state().over ? onTrust(game, action)?.assume : []);
    else if (whyIdle(key)) announce(whyIdle(key));
    else return;
    event.preventDefault();
  });

  function hide() {
    for (const part of [game, abandoned]) part?.free();
    map?.dispose();
    game = abandoned = map = undefined;
    answer.clear();
    for (const id of ["play-board", "gauges", "debts", "play-key"]) byId(id).replaceChildren();
  }

  function show() {
    hide();
    const { value: level, problems } = desk.reading;
    byId("controls").hidden = byId("clock").hidden = true;
    if (!level) return tell("invalid", `The level has an error: ${problems[0].text}`, [button("Mend it", () => desk.turnTo("design"))]);
    map = board(byId("play-board"), level);
    showKey(byId("play-key"), level.kinds);
    try {
      game = restored(desk.draft.game, desk.reading.text) ?? begin();
    } catch (error) {
      if (!(error instanceof NovikovError)) throw error;
      const program = button("Write a program", () => desk.turnTo("program"), { class: "main" });
      return tell("unplayable", `This level takes a program. ${sentence(error.diagnostic?.message ?? error.message)}`, [program]);
    }
    byId("controls").hidden = byId("clock").hidden = false;
    keys = showPad(level, act);
    draw();
  }

  return { show, hide, undo };
}
