// Learns by playing, as a newcomer would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, SCREENS, launchFirefox } from "./harness.js";
import { linkTo, newPage, onDesktop, onEachScreen } from "./playground-harness.js";

/** @import { Driver } from "./playground-harness.js" */

/** @param {Driver} user */
async function mainFlow({ page, go, play, press, sees, shows, program, level, stroke }) {
  await go();
  assert.equal(await page.locator("#title").textContent(), "First steps");
  assert.match(await page.locator("#lesson-text").innerText(), /^The robot \$R:11 faces right.*is wall too\.$/);
  assert.match(await page.locator('#pad [value="fd"]').innerText(), /forward/);
  assert.ok(await page.locator("#won").isHidden());

  await play("fd fd fd");
  await sees("#news", "You walked into a wall at (3, 0).");
  await press(/^Undo/);
  await play("rt fd fd lt fd fd lt fd fd");
  await sees("#news", "You win.");
  assert.equal(await page.locator("#levels :checked").textContent(), "1. First steps ✓");

  await press("Make it a program");
  await shows("win");
  assert.equal(await program.text(), "fd; fd;\nrt;\nfd; fd;\nlt;\nfd; fd;\nlt;\nfd; fd;\n");
  await press("Next level");
  await sees("#status", "Not solved yet.");
  await program.content.pressSequentially("fd;");
  await shows("lose");

  await press("Design");
  await press("lava");
  await stroke([1, 0]);
  await sees("#level-editor", /\$R:\d+ 1 /);
  const painted = await level.text();
  await page.reload();
  await sees("#title", "Spiral");
  assert.equal(await level.text(), painted);
  await press("Program");
  await sees("#status", "walks into lava at (1, 0)");
}

onEachScreen("the main flow: play, win, program, paint and come back", mainFlow);

test("the main flow in Firefox", async (context) => {
  const firefox = await launchFirefox();
  try {
    await context.test("on a desktop", async (inner) => mainFlow(await newPage(inner, SCREENS.desktop, firefox)));
  } finally {
    await firefox.close();
  }
});

const DOOR = linkTo("rewinds = 1\nmap = '^:0 $R:9 . [:0 @'", "", "play");

onEachScreen("a door taken on trust is a debt on the map, until a later self pays it", async (user) => {
  const { page, go, play, press, sees, shows, touch, hasTouch } = user;
  await go(DOOR);
  await play("fd sleep");
  if (hasTouch) {
    await play("fd");
    await press("Do it on trust instead");
  } else await page.keyboard.press("Shift+ArrowUp");
  const owed = "Your first self walks through door 0 at (3, 0) at tick 3. See that it is open then.";
  assert.deepEqual(await page.locator("#debts li, #play-board .debt title").allTextContents(), [owed, owed]);
  assert.equal(await page.locator("#play-board .nv-debt").getAttribute("transform"), "translate(140 20)");

  await play("fd rewind");
  await sees("#news", "You jump from tick 5 to tick 0.");
  const bodies = () => page.locator("#play-board .nv-body").evaluateAll((all) => all.map((body) => body.getAttribute("href")));
  assert.deepEqual(await bodies(), ["#nv-ghost", "#nv-robot"]);
  await touch(page.locator("#debts button"));
  await sees("#gauges", "looking at tick 3");
  assert.equal(await page.locator('#play-board [data-track][href="#nv-door-open"]').count(), 1);
  await page.locator("#clock input").fill("2");
  assert.equal(await page.locator('#play-board [data-track][href="#nv-door-shut"]').count(), 1);

  await page.reload();
  await sees("#debts", owed);
  await play("lt lt fd");
  await sees("#news", "You win.");
  assert.equal(await page.locator("#debts li, #play-board .debt").count(), 0);
  await press("Make it a program");
  // As a program it also has the timeline in which the door stays shut.
  await shows("lose");
});

onEachScreen("changing what a ghost saw is a paradox, and a restart can be undone", async ({ page, go, pick, play, press, sees }) => {
  await go();
  await pick("grandfather");
  await play("fd fd fd fd");
  await sees('#news[data-state="owing"]', "You owe");
  await play("fd sleep sleep sleep");
  await sees('#news[data-state="paradox"]', "with a debt unpaid");
  await press("Restart");
  assert.equal(await page.locator("#debts li").count(), 0);
  await press(/^Undo/);
  await sees('#news[data-state="paradox"]', "with a debt unpaid");
});

onEachScreen("following the hints wins a level with a ghost and a box", async ({ page, go, pick, play, press, sees }) => {
  await go();
  await pick("porter-keys");
  await play("west");
  await sees("#news", "You bump");
  await press(/^Undo/);
  await play("north grab");
  await press(/^Hint/);
  await sees("#play-answer", "Carry the box along the plates");
  await sees("#play-answer", "Do it");
  while (await page.getByRole("button", { name: "Do it", exact: true }).count()) await press("Do it");
  await sees("#news", "You win.");
});

onDesktop("a hint that comes too late goes back to where the level can be won", async ({ go, pick, play, press, sees }) => {
  await go();
  await pick("first-steps");
  await play("fd lt rt");
  await press(/^Hint/);
  await sees("#play-answer", /It is too late to win: .* Undo 2 actions\./);
  await press("Go back there");
  await press(/^Hint/);
  await sees("#play-answer", "There is a way to win in 10 actions.");
});

onDesktop("a level with several robots says that it takes a program", async ({ page, go, pick, press, sees }) => {
  await go();
  await pick("twins");
  await sees("#news", "this level has 2 starts");
  assert.ok(await page.locator("#pad").isHidden());
  await press("Write a program");
  await sees("#status", "Not solved yet.");
});

onDesktop("the page explains every action and tile that the library has", async ({ page, go, press }) => {
  const { Action, Tile } = JSON.parse(readFileSync(join(ROOT, "docs/schemas/library.json"), "utf8")).$defs;
  await go();
  await press("Help");
  const commands = await page.locator("#all-commands dt").allInnerTexts();
  for (const { const: action } of Action.oneOf) assert.ok(commands.includes(`${action};`), action);
  assert.equal(new Set(await page.locator("#all-tiles code:first-of-type").allInnerTexts()).size, Tile.oneOf.length);
});
