// The page of Ebb: it takes keys and taps, and draws the game afresh after each.

import address from "novikov/engine.wasm?url";
import { Formula, GameOf, init } from "novikov/engine/init";

import { LAST_TICK, MAP, flow, rules } from "./rules.js";

/** @import { Choice, Fact, Walker } from "./rules.js" */

await init(address);
const game = new GameOf(rules);

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @type {Record<string, string>} */
const TILES = { "~": "water", X: "hourglass", L: "lever", B: "bridge", "=": "plank", "*": "star" };

/** The map at the player's tick, with every self of hers who is there then. @param {Walker[]} life */
function drawMap(life) {
  const now = life[life.length - 1];
  const [bridge, plank] = game.values(["B", "="].map((firm) => Formula.fact({ firm, tick: now.tick })));
  /** @param {Walker} self */
  const figure = (self) => make("i", `self ${flow(self) > 0 ? "forward" : "backward"} ${self === now ? "you" : "other"}`);
  const cells = MAP.flatMap((row, y) =>
    Array.from(row, (tile, x) => {
      const isGone = (tile === "B" && !bridge) || (tile === "=" && !plank);
      const selves = life.filter((self) => self.tick === now.tick && self.x === x && self.y === y);
      return make("div", `${TILES[tile] ?? "land"} ${isGone ? "gone" : ""}`, ...selves.map(figure));
    }),
  );
  element("map").replaceChildren(...cells);
  element("map").style.setProperty("--columns", String(MAP[0].length));
  element("clock").textContent = `Tick ${now.tick} of ${LAST_TICK}, going ${flow(now) > 0 ? "forward" : "backward"}`;
}

/** A debt's own `text` would do, but a game can say it better from the parts. @param {import("novikov/engine").DebtOf<Walker, Fact>} debt */
function inWords({ fact, spoiled_by }) {
  if (!spoiled_by) return `You crossed a bridge at tick ${fact?.tick}. Be on the lever before then.`;
  return `You crossed the plank at tick ${fact?.tick}, but key ${Number(spoiled_by.key) + 1} broke it before then.`;
}

function draw() {
  const [acts, debts] = [game.acts(), game.debts()];
  drawMap([...rules.starts(), ...acts.flatMap((act) => act.next)]);
  element("debts").replaceChildren(...debts.map((debt) => make("li", "", inWords(debt))));
  const last = acts.at(-1);
  const mishap = last?.events.includes("arrives") ? "You arrived in debt" : last?.reads.length ? "You fell in" : "Time ran out";
  element("status").textContent = game.won ? "You won, and it all really happened." : game.over ? `${mishap}. Undo.` : "";
  for (const button of document.querySelectorAll("button")) {
    if (button.value !== "undo" && button.value !== "hint") button.disabled = !game.choices.some((choice) => choice === button.value);
  }
}

/** @type {Worker | undefined} */
let worker;

/** A search can't be interrupted, but its worker can be ended. */
function dropHint() {
  worker?.terminate();
  element("hint").textContent = "";
}

function askForHint() {
  element("hint").textContent = "Thinking…";
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = () => (element("hint").textContent = "No hint: the worker didn't start.");
  worker.onmessage = ({ data: { keys, error } }) => {
    dropHint();
    const advice = keys?.length ? `Next: ${keys[0].choice}. Keys to go: ${keys.length}.` : "There is no way from here. Undo.";
    element("hint").textContent = error ? `No hint: ${error}` : advice;
  };
  worker.postMessage(game.toJSON());
}

/** She trusts that a bridge will have been lowered. If it hasn't been yet, that is a debt. @param {Choice} choice */
function step(choice) {
  const bridges = game.preview(choice).first_reads.filter(({ fact }) => fact.firm === "B");
  game.act(choice, bridges.map(({ fact }) => ({ fact, value: true })));
}

/** @param {string} command */
function obey(command) {
  dropHint();
  const choice = game.choices.find((choice) => choice === command);
  if (choice) step(choice);
  else if (command === "undo") game.undo();
  else if (command === "hint" && !game.won) askForHint();
  draw();
}

/** @type {Record<string, string>} */
const KEYS = { ArrowUp: "up", ArrowLeft: "left", ArrowRight: "right", ArrowDown: "down", ".": "wait", z: "undo", h: "hint" };

addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  obey(KEYS[event.key]);
});
for (const button of document.querySelectorAll("button")) button.onclick = () => obey(button.value);
draw();
