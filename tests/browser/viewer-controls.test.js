// Checks that the viewer keeps the reader's place, and its map and buttons where the reader can use them.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { SCREENS, boxOf, isInSight, launch } from "./harness.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

const site = await launch();
after(site.close);

/** @param {string} name @param {string[]} inputs @param {BrowserContextOptions} options @param {Record<string, (page: Page) => Promise<void>>} steps */
function onOnePage(name, inputs, options, steps) {
  test(name, async (context) => {
    const { page, problems } = await site.open(inputs, options);
    for (const [step, drive] of Object.entries(steps)) await context.test(step, () => drive(page));
    assert.deepEqual(problems, []);
    await page.close();
  });
}

const LAPTOP = { viewport: { width: 1360, height: 820 } };
/** @param {Page} page */
const tick = (page) => page.locator(".nv-tick").textContent();
/** @param {Page} page */
const firstSelf = (page) => page.locator(".nv-status span").first().innerText();

// Thirty robots in a column. The last crashes, and a hidden door makes two timelines.
const COLUMN = [site.file("column.csv", `$R:6,,|:0:--:-+,,@\n${"$R:6,,,,@\n".repeat(28)}$R:6,,,1`), site.file("column.robot", "fd; look; fd; fd; fd;")];

onOnePage("thirty robots on a laptop", COLUMN, LAPTOP, {
  async "switching clocks twice returns to the robot that was followed"(page) {
    await page.getByLabel("Clock").selectOption("17");
    await page.getByRole("slider").fill("3");
    for (const key of ["t", "ArrowRight", "]", "[", "t"]) await page.keyboard.press(key);
    assert.deepEqual([await page.getByLabel("Clock").inputValue(), await tick(page)], ["17", "tick 4"]);
  },

  async "a robot that has left the world is found at its end"(page) {
    await page.getByLabel("Clock").selectOption("29");
    for (const key of ["t", "End", "t"]) await page.keyboard.press(key);
    assert.match(await firstSelf(page), /^robot 29 .*crashes/);
  },

  async "the map keeps its rows, however long the caption"(page) {
    await page.getByRole("slider").fill("1");
    assert.equal(await page.locator(".nv-status span").count(), 30);
    assert.ok((await page.locator(".nv-rulers .nv-y").count()) >= 8);
  },

  async "the whole map stays through a change of timeline"(page) {
    await page.getByRole("button", { name: "Whole map" }).click();
    await page.locator('nav [aria-pressed="false"]').first().click();
    assert.equal(await page.getByRole("button", { name: "Whole map" }).getAttribute("aria-pressed"), "true");
  },
});

onOnePage("Newcomb's door on a laptop", ["levels/newcomb.toml"], LAPTOP, {
  async "switching clocks twice returns to the same self"(page) {
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    const before = [await firstSelf(page), await page.getByRole("slider").inputValue()];
    assert.match(before[0], /^self 3/);
    await page.keyboard.press("t");
    await page.keyboard.press("t");
    assert.deepEqual([await firstSelf(page), await page.getByRole("slider").inputValue()], before);
  },

  async "the menus leave the arrow keys to the playback"(page) {
    for (const [menu, keys, value] of /** @type {const} */ ([["Speed", ["ArrowDown", "Enter"], "2"], ["Clock", ["Escape"], "0"]])) {
      await page.getByRole("slider").fill("2");
      await page.getByLabel(menu).click();
      for (const key of [...keys, "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
      assert.deepEqual([await tick(page), await page.getByLabel(menu).inputValue()], ["tick 3", value]);
    }
  },

  async "a menu that Tab has reached still takes up and down"(page) {
    await page.getByLabel("Clock").focus();
    for (const key of ["Tab", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    assert.equal(await page.getByLabel("Speed").inputValue(), "20");
  },
});

onOnePage("three ghosts on a phone", ["levels/three-ghosts.toml"], SCREENS.phone, {
  async "the buttons keep still as the caption grows"(page) {
    const places = await page.getByRole("slider").evaluate((element) => {
      const slider = /** @type {HTMLInputElement} */ (element);
      return Array.from({ length: Number(slider.max) + 1 }, (_, position) => {
        slider.value = String(position);
        slider.dispatchEvent(new Event("input"));
        return JSON.stringify(Array.from(document.querySelectorAll(".nv-controls > *"), (control) => control.getBoundingClientRect()));
      });
    });
    assert.ok(places.length > 8);
    assert.equal(new Set(places).size, 1);
  },

  async "a node that is tapped is in sight together with the map"(page) {
    const node = page.locator(".nv-node").last();
    await node.tap();
    assert.ok((await page.evaluate(() => scrollY)) > 300);
    assert.deepEqual([await isInSight(node), await isInSight(page.locator(".nv-map"))], [true, true]);
    assert.ok((await boxOf(page.locator(".nv-map"))).height > 120);
  },
});
