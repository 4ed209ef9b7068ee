// Checks that the viewer shows what happens where it happens, and can be read and worked on any screen.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { ROOT, SCREENS, boxOf, launch, novikov, swipe } from "./harness.js";

/** @import { Locator, Page } from "playwright-core" */

const site = await launch();
after(site.close);

const GAME = process.env.NOVIKOV_GAME_LEVELS;
const NEWCOMB = ["levels/newcomb.toml"];

/** @param {string} name @param {string} level @param {string} program */
const inputs = (name, level, program) => [site.file(`${name}.csv`, level), site.file(`${name}.robot`, program)];

/**
 * @param {string} name
 * @param {string[] | undefined} files Without them it is skipped.
 * @param {(page: Page, press: (target: Locator) => Promise<void>) => Promise<void>} drive
 */
function onEachScreen(name, files, drive, screens = Object.keys(SCREENS)) {
  for (const screen of screens) {
    test(`${name} (${screen})`, { skip: !files && "NOVIKOV_GAME_LEVELS is not set" }, async () => {
      const { page, problems } = await site.open(files ?? [], SCREENS[screen]);
      await drive(page, (target) => (SCREENS[screen].hasTouch ? target.tap() : target.click()));
      assert.deepEqual(problems, []);
      await page.close();
    });
  }
}

/** @param {Page} page */
const tick = (page) => page.locator(".nv-tick").textContent();
/** @param {Page} page @param {string | RegExp} name */
const buttonNamed = (page, name) => page.getByRole("button", { name });

/**
 * Steps through world time, and at each tick compares the outline of each robot on the screen with the cell that the
 * command's own timeline has it in.
 * @param {Page} page
 * @param {string[]} files
 */
async function assertInOwnCells(page, files) {
  const { robots } = JSON.parse(novikov("check", ...files, "--json", "--witness")).witness;
  /** @type {Record<string, string[]>} */
  const expected = {};
  /** @param {number} tick @param {{x: number, y: number}} cell */
  const expect = (tick, { x, y }) => (expected[tick] ??= []).push(`${x},${y}`);
  for (const { first, steps, copied_from } of robots) {
    if (!copied_from) expect(first.tick, first.cell);
    for (const { tick, cell, jump, repeats = 0 } of steps) {
      for (let later = 0; later <= repeats; later++) expect(tick + later, jump?.tick === tick ? jump.cell : cell);
      if (jump && jump.tick !== tick) expect(jump.tick, jump.cell);
    }
  }
  await page.getByLabel("Clock").selectOption("world");
  const drawn = await page.evaluate(() => {
    const slider = /** @type {HTMLInputElement} */ (document.querySelector("input"));
    const map = /** @type {SVGSVGElement} */ (document.querySelector(".nv-frame > svg"));
    return Array.from({ length: Number(slider.max) + 1 }, (_, moment) => {
      slider.value = String(moment);
      slider.dispatchEvent(new Event("input"));
      const toMap = map.getScreenCTM()?.inverse();
      const cellAt = (/** @type {number} */ x, /** @type {number} */ y) => {
        const point = new DOMPoint(x, y).matrixTransform(toMap);
        return `${Math.floor(point.x / 40)},${Math.floor(point.y / 40)}`;
      };
      const cells = Array.from(map.querySelectorAll(".nv-body"), (body) => {
        const { left, top, right, bottom } = body.getBoundingClientRect();
        return [...new Set([cellAt(left, top), cellAt(right, bottom)])].join(" to ");
      });
      return { tick: document.querySelector(".nv-tick")?.textContent?.replace("tick ", "").replace("−", "-") ?? "", cells };
    });
  });
  assert.ok(drawn.length > 2);
  for (const { tick, cells } of drawn) assert.deepEqual(cells.sort(), (expected[tick] ?? []).sort(), `tick ${tick}`);
}

const CROWD = inputs("crowd", `${"$R:4,A\n".repeat(20)}a,,,1`, "fd; fd; fd; fd;");
const BIG = GAME ? [join(GAME, "6-11/map.csv")] : undefined;
for (const [name, files] of Object.entries({
  "three ghosts": ["levels/three-ghosts.toml"],
  "two hands": ["levels/two-hands.toml"],
  "twenty in one cell": CROWD,
  "the game's 6-11": BIG,
})) {
  onEachScreen(`every robot is drawn inside its own cell: ${name}`, files, (page) => assertInOwnCells(page, files ?? []));
}

// Robots 0 to 6 live on. Robot 7 crashes first, on a line that no other runs.
const EIGHT = inputs("eight", `${"$R:6,,,,@\n".repeat(7)}$R:6,,2,1`, "fd; look;\nifClosed {\nfd; fd;\n}\nfd; fd; fd;");
onEachScreen("a lost run follows the robot that fails, and leads to the failure", EIGHT, async (page, press) => {
  assert.equal(await page.getByLabel("Clock").inputValue(), "7");
  await press(buttonNamed(page, "Go to the failure"));
  assert.equal(await tick(page), "tick 4");
  assert.match(await page.locator(".nv-status span").first().innerText(), /^robot 7 walks, and crashes/);
  assert.equal(await page.locator(".nv-map .nv-alarm").getAttribute("transform"), "translate(140 300)");
  assert.equal(await page.locator('li[aria-current]:has([title="robot 7"]) code').textContent(), "fd; fd;");
});

/** @param {string} solution */
const withSlip = (solution) => readFileSync(solution, "utf8").split("\n").with(110, "slp;").join("\n");
const SLIP = GAME && BIG ? [...BIG, site.file("slip.robot", withSlip(join(GAME, "6-11/solution.txt")))] : undefined;
onEachScreen("among many wrecks, it shows the one that the verdict tells", SLIP, async (page, press) => {
  const story = await page.locator(".nv-story").innerText();
  const [, robot, x, y, when, line] = story.match(/(robot \d+) .* at \((\d+), (\d+)\) at tick (\d+) \(line (\d+)/) ?? [];
  await press(buttonNamed(page, "Go to the failure"));
  assert.equal(await tick(page), `tick ${when}`);
  const wreck = page.locator(".nv-wreck:not(.nv-aside)");
  assert.equal(await wreck.getAttribute("transform"), `translate(${Number(x) * 40 + 20} ${Number(y) * 40 + 20}) scale(.8)`);
  const row = page.locator(".nv-code li").nth(Number(line) - 1);
  assert.equal(await row.locator(`[title="${robot}"]`).count(), 1);
  for (const [part, frame] of [[wreck, ".nv-frame"], [row, ".nv-code .nv-pane"]]) {
    const [inner, outer] = [await boxOf(/** @type {Locator} */ (part)), await boxOf(page.locator(String(frame)))];
    assert.ok(outer.y <= inner.y && inner.bottom <= outer.bottom + 1, `it is in sight in ${frame}`);
  }
});

/** Checks that the one node with `text` is whole within the graph's pane. @param {Page} page @param {string} text */
async function assertNodeInSight(page, text) {
  await page.locator('.nv-node[style*="width"]').first().waitFor();
  const [node, pane] = [await boxOf(page.locator(`.nv-node[title^="${text}"]`)), await boxOf(page.locator(".nv-graph .nv-pane"))];
  assert.ok(pane.y <= node.y && node.bottom <= pane.bottom + 1, `${text} is above or below the pane`);
  assert.ok(pane.x <= node.x && node.right <= pane.right + 1, `${text} is beside the pane`);
}

// Twelve robots have more events than the graph has room for, and crash late. The last lane's robot crashes first.
const BUTTONS = inputs("buttons", `${`$R:40,${"^:0,".repeat(30)}#\n`.repeat(12)}$R:40,${"^:0,".repeat(20)}1`, "forever { fd; }");
onEachScreen("the graph has the crash of the headline, and scrolls to it", BUTTONS, async (page, press) => {
  assert.match(await page.locator("header p").innerText(), /robot 12 walks into lava at \(21, 12\)/);
  await press(buttonNamed(page, "Go to the failure"));
  await assertNodeInSight(page, "falls into the lava at (21, 12)");
});

const SOLUTION = readFileSync(join(ROOT, "levels/programs/newcomb-slip.robot"), "utf8");
const SHORT = [...NEWCOMB, site.file("short.robot", SOLUTION.replace(/rt; fd; fd; +\/\/ the target/, "lt; fd;"))];
onEachScreen("a missed target leads to the end of the robot's life", SHORT, async (page, press) => {
  const { steps } = JSON.parse(novikov("check", ...SHORT, "--json", "--witness")).witness.robots[0];
  await press(buttonNamed(page, "Go to the failure"));
  assert.equal(await tick(page), `tick ${steps.at(-1).tick}`.replace("-", "−"));
  assert.match(await page.locator(".nv-status span").first().innerText(), /runs out of energy/);
  assert.equal(await page.locator(".nv-map .nv-alarm").getAttribute("transform"), "translate(220 100)");
  await assertNodeInSight(page, "nobody reaches the target");
});

const WALK = ["fd", "look", "fd", "fd", "fd", "fd"].map((action, time) => ({ action, time, saw: action === "look" ? "open" : undefined }));
const NO_CELLS = [...NEWCOMB, site.file("no-cells.json", JSON.stringify({ tick_length: 1, actions: WALK }))];
onEachScreen("a recording without cells is lived to its last action", NO_CELLS, async (page) => {
  await page.keyboard.press("End");
  assert.equal(await tick(page), "tick 6");
  assert.match(await page.locator(".nv-status").innerText(), /walks, and is played no further/);
});

const FAULT = inputs("fault", "$R:9,,,,@", "fd;\nfd;\nfun(a);\ndef(a){fd;}");
onEachScreen("a fault is drawn on its cell and marked on its line", FAULT, async (page) => {
  await page.keyboard.press("f");
  assert.equal(await page.locator(".nv-self").getAttribute("transform"), "translate(100 20) scale(1)");
  assert.deepEqual(await page.locator("li[aria-current] code").allTextContents(), ["fun(a);"]);
});

const FORKS = inputs("forks", `$R:12,${[0, 1, 2, 3].map((bit) => `|:${bit}:--:-+`)},|:4:+-:--,@`, "repeat(6) { look; fd; }");
onEachScreen("the chosen timelines are the command's, and say how they differ", [...FORKS, "--timelines", "9-12,31"], async (page, press) => {
  const listed = novikov("timelines", ...FORKS, "--json").trim().split("\n").map((line) => JSON.parse(line));
  const accounts = new Set();
  for (const number of [9, 10, 11, 12, 31]) {
    await press(buttonNamed(page, new RegExp(`^Timeline ${number}, ${listed[number - 1].won ? "won" : "lost"}`)));
    const bits = (await page.locator(".nv-story").innerText()).matchAll(/bit \d is (\d)/g);
    const listedBits = listed[number - 1].facts.bits.map((/** @type {{value: boolean}} */ { value }) => String(Number(value)));
    assert.deepEqual(Array.from(bits, ([, value]) => value), listedBits);
    accounts.add(await page.locator(".nv-differences").innerText());
  }
  assert.equal(accounts.size, 5);
  for (const account of accounts) assert.match(account, /^Unlike in timelines? \d.*, hidden bit \d is \d\./);
});

onEachScreen("switching runs keeps the tick and the speed", FORKS, async (page, press) => {
  await page.getByLabel("Speed").selectOption("5");
  await page.getByRole("slider").fill("7");
  await press(page.locator('nav [aria-pressed="false"]').first());
  assert.deepEqual([await tick(page), await page.getByLabel("Speed").inputValue()], ["tick 7", "5"]);
});

onEachScreen(
  "a finger scrolls over the diagram without seeking, and seeks by a tap or sideways",
  NEWCOMB,
  async (page) => {
    const label = page.locator(".nv-plot text", { hasText: /^4$/ });
    await label.scrollIntoViewIfNeeded();
    const { x, y, width } = await boxOf(label);
    await page.touchscreen.tap(x + width / 2, y - 40);
    await page.locator(".nv-tick", { hasText: "tick 4" }).waitFor();
    await swipe(page, { x, y: y - 40 }, { x: x - 60, y: y - 40 });
    await page.locator(".nv-tick", { hasNotText: "tick 4" }).waitFor();
    const [before, top] = [await tick(page), await page.evaluate(() => scrollY)];
    await swipe(page, { x: x + 20, y: y - 20 }, { x: x + 24, y: y - 180 });
    await page.waitForFunction((top) => scrollY > top, top);
    assert.equal(await tick(page), before);
  },
  ["phone"],
);

onEachScreen("Space after a click plays, and after Tab presses the button", NEWCOMB, async (page, press) => {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await press(buttonNamed(page, "Step forward"));
  await page.keyboard.press("Space");
  assert.deepEqual([await tick(page), await buttonNamed(page, "Pause").count()], ["tick 1", 1]);
  await page.keyboard.press("Space");
  await page.getByRole("button", { name: "Play", exact: true }).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.deepEqual([await tick(page), await buttonNamed(page, "Pause").count()], ["tick 2", 0]);
});

/** The text of each element whose content does not fit it. @param {Page} page @param {string} selector */
const overflowing = (page, selector) =>
  page
    .locator(selector)
    .evaluateAll((all) =>
      all.filter((one) => one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1).map((one) => one.textContent),
    );

onEachScreen("no self of the caption and no text of a node is cut off", ["levels/three-ghosts.toml"], async (page) => {
  await page.getByLabel("Clock").selectOption("world");
  await page.getByRole("slider").fill("3");
  assert.equal(await page.locator(".nv-status span").count(), 4);
  await page.locator('.nv-node[style*="width"]').first().waitFor();
  assert.deepEqual(await overflowing(page, ".nv-status, .nv-node, .nv-node span"), []);
});

onEachScreen("the map numbers its columns and rows", inputs("6-1/map", ",,,\n,,,\n,,,$R:1", "lt;"), async (page) => {
  assert.deepEqual(await page.locator(".nv-rulers text").allTextContents(), [..."0123012"]);
  const robot = await boxOf(page.locator(".nv-body"));
  const [column, row] = [await boxOf(page.locator(".nv-x").last()), await boxOf(page.locator(".nv-y").last())];
  assert.ok(robot.x < column.x && column.right < robot.right && robot.y < row.y && row.bottom < robot.bottom);
});

onEachScreen("a CSV called map is titled by its folder", inputs("6-1/map", ",,,\n,,,\n,,,$R:1", "lt;"), async (page) => {
  assert.equal(await page.locator("h1").textContent(), "6-1");
});
