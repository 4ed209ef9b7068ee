// Drives the page as a reader would.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch } from "./harness.js";

/** @import { Page } from "playwright-core" */

const site = await launch();
after(site.close);

const NEWCOMB = ["levels/newcomb.toml"];
const PARADOX = [...NEWCOMB, "levels/programs/newcomb-straight.robot"];

/**
 * A test of one page, which also fails if the page logs an error or asks for any other file.
 * @param {string} name
 * @param {string[]} inputs
 * @param {(page: Page) => Promise<void>} drive
 */
function testPage(name, inputs, drive, extension = "html") {
  test(name, async () => {
    const { page, problems } = await site.open(inputs, {}, extension);
    await drive(page);
    assert.deepEqual(problems, []);
    await page.close();
  });
}

/** @param {Page} page @param {string} selector */
const texts = (page, selector) => page.locator(selector).allTextContents();
/** @param {Page} page */
const tick = (page) => page.locator(".nv-tick").textContent();
/** @param {Page} page @param {number} position */
const scrub = (page, position) => page.getByRole("slider").fill(String(position));
/** @param {Page} page @param {string} selector */
const sprites = (page, selector) =>
  page.locator(selector).evaluateAll((all) => all.map((use) => use.getAttribute("href")));
/** @param {Page} page */
const doors = (page) => sprites(page, '.nv-map [data-track][href^="#nv-door"]');

/** Each self's badge and cell. @param {Page} page */
async function selves(page) {
  const groups = await page
    .locator(".nv-self")
    .evaluateAll((all) => all.map((group) => [group.lastChild?.textContent, group.getAttribute("transform")]));
  const cellOf = (/** @type {string} */ transform) =>
    (transform.match(/[-\d.]+/g) ?? []).slice(0, 2).map((units) => Number(units) / 40 - 0.5);
  return groups.map(([badge, transform]) => `${badge}@${cellOf(transform ?? "")}`).sort();
}

testPage(
  "scrubbing in world time moves selves, boxes, doors and the running lines",
  ["levels/porter.toml"],
  async (page) => {
    await page.getByLabel("Clock").selectOption("world");
    await scrub(page, 2);
    assert.deepEqual(await sprites(page, ".nv-resting"), ["#nv-box"]);
    assert.deepEqual(await doors(page), ["#nv-door-shut", "#nv-door-shut", "#nv-door-shut"]);
    await scrub(page, 9);
    assert.equal(await tick(page), "tick 9");
    assert.deepEqual(await selves(page), ["1@5,0", "2@5,2"]);
    assert.deepEqual(await sprites(page, ".nv-resting"), ["#nv-nothing"]);
    assert.deepEqual(await doors(page), ["#nv-door-shut", "#nv-door-open", "#nv-door-shut"]);
    assert.equal(await page.locator('.nv-self [href="#nv-ghost"]').count(), 1);
    assert.equal(await page.locator('.nv-self [href="#nv-box"]:not([display])').count(), 2);
    assert.deepEqual(await texts(page, "li[aria-current] mark"), ["fd", "fd"]);
    assert.match((await texts(page, "li[aria-current]")).join("\n"), /^repeat\(6\).*\nrepeat\(7\)/);
  },
);

testPage("the robot's own time follows it back through a gate", NEWCOMB, async (page) => {
  const seen = [];
  for (const position of [0, 6, 7, 8]) {
    await scrub(page, position);
    seen.push(await tick(page));
  }
  assert.deepEqual(seen, ["tick 0", "tick 6", "tick −6", "tick −5"]);
});

testPage(
  "playback glides between cells and stops at the end",
  [site.file("line.csv", "$R:2,,@"), site.file("line.robot", "fd; fd;")],
  async (page) => {
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.clock.runFor(200);
    assert.match((await selves(page))[0], /^@0\.\d+,0$/);
    await page.clock.runFor(1000);
    assert.deepEqual([await selves(page), await tick(page)], [["@2,0"], "tick 2"]);
    assert.equal(await page.getByRole("button", { name: "Play", exact: true }).count(), 1);
  },
);

const GAMBLE = [site.file("gamble.csv", "$R:9,[:0,>:-5,+:0,@"), site.file("gamble.robot", "repeat(4) { fd; }")];
testPage("the picker switches timelines, and opens on the lost witness", GAMBLE, async (page) => {
  await page.keyboard.press("End");
  assert.match((await texts(page, ".nv-story"))[0], /^Lost: the robot walks into a closed door/);
  assert.equal(await page.locator(".nv-wreck:not([display])").count(), 1);
  await page.getByRole("button", { name: /^Timeline \d, won/ }).click();
  await page.keyboard.press("End");
  assert.match((await texts(page, ".nv-story"))[0], /^Won/);
  assert.equal(await page.locator(".nv-wreck").count(), 0);
  assert.equal(await page.locator('.nv-map [data-track][href="#nv-target-hit"]').count(), 1);
});

testPage("clicking a node jumps to its moment, self, cell and line", NEWCOMB, async (page) => {
  await page.locator(".nv-node.nv-looped", { hasText: "toggle" }).click();
  assert.equal(await tick(page), "tick −5");
  assert.match((await texts(page, ".nv-status span"))[0], /^self 2 walks/);
  assert.equal(await page.locator(".nv-marker").getAttribute("transform"), "translate(140 20)");
  assert.match((await texts(page, "li[aria-current]"))[0], /pay for it/);
});

testPage("clicking the space-time diagram seeks", NEWCOMB, async (page) => {
  const label = await page.locator(".nv-plot text", { hasText: /^4$/ }).boundingBox();
  assert.ok(label);
  await page.mouse.click(label.x + label.width / 2, label.y - 40);
  assert.equal(await tick(page), "tick 4");
});

testPage("code that is needed though never run is marked, and can be left out", NEWCOMB, async (page) => {
  assert.equal((await texts(page, ".nv-needed"))[0], "ifClosed {");
  await page.getByRole("button", { name: "Without line 2" }).click();
  assert.doesNotMatch((await texts(page, ".nv-code ol"))[0], /ifClosed/);
});

testPage("each case of a paradox plays up to its contradiction", PARADOX, async (page) => {
  const endings = [];
  for (const name of ["Case 1", "Case 2"]) {
    await page.getByRole("button", { name }).click();
    assert.deepEqual(await texts(page, ".nv-contradiction"), [""]);
    await page.getByLabel("Speed").selectOption("100");
    await page.getByRole("button", { name: "Play", exact: true }).click();
    const text = await page.locator(".nv-contradiction:not(:empty)").textContent();
    assert.equal(await tick(page), "tick 2");
    assert.equal(await page.locator(".nv-map .nv-alarm").getAttribute("transform"), "translate(100 100)");
    endings.push(`${await doors(page)}, but ${text?.match(/follows that door 0 is (\w+)/)?.[1]}`);
  }
  assert.deepEqual(endings.sort(), ["#nv-door-open, but closed", "#nv-door-shut, but open"]);
});

testPage("it works by keyboard alone", NEWCOMB, async (page) => {
  for (const [key, expected] of [
    ["ArrowRight", "1"],
    ["ArrowRight", "2"],
    ["ArrowLeft", "1"],
    ["End", "−2"],
    ["t", "−2"],
    ["Home", "−6"],
    ["Shift+ArrowRight", "4"],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await tick(page), `tick ${expected}`, `after ${key}`);
  }
  for (let tabs = 0; (await page.locator(".nv-node:focus").count()) === 0; tabs++) {
    assert.ok(tabs < 20, "Tab reaches the graph");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("ArrowDown");
  assert.equal(await tick(page), "tick −5");
  await page.keyboard.press("]");
  assert.match((await texts(page, 'nav [aria-pressed="true"]'))[0], /Case 1/);
  await page.keyboard.press("[");
  assert.match((await texts(page, 'nav [aria-pressed="true"]'))[0], /Timeline 1/);
});

const NASTY = "</script><!-- <script>alert(1)</script><img src=x onerror=alert(2)> &amp; é😀";
const HOSTILE = [
  site.file("nasty.toml", `title = "${NASTY}"\nmap = "$R:2 . #"`),
  site.file("nasty.robot", `// ${NASTY}\ndebug(é😀); fd; fd; // ${NASTY}`),
];
testPage("a title and a comment that hold </script> stay text", HOSTILE, async (page) => {
  assert.deepEqual([await page.title(), await texts(page, "h1")], [`${NASTY}: lose`, [NASTY]]);
  assert.equal((await texts(page, ".nv-code li"))[0], `// ${NASTY}`);
  assert.equal(await page.locator("img, script").count(), 2);
  await scrub(page, 1);
  assert.deepEqual(await texts(page, "mark"), ["fd"]);
});

testPage(
  "the still picture is well-formed, with such a title as text",
  HOSTILE,
  async (page) => {
    assert.equal(await page.locator("parsererror, img, script").count(), 0);
    assert.ok((await page.title()).startsWith(NASTY));
  },
  "svg",
);

testPage(
  "a timed door counts down",
  [site.file("timed.csv", "$R:9,(:3,@"), site.file("timed.robot", "sleep; sleep; fd; fd;")],
  async (page) => {
    const seen = [];
    for (const position of [0, 2, 3]) {
      await scrub(page, position);
      seen.push([...(await texts(page, ".nv-timer")), ...(await doors(page))]);
    }
    assert.deepEqual(seen, [
      ["3", "#nv-door-shut"],
      ["1", "#nv-door-shut"],
      ["", "#nv-door-open"],
    ]);
  },
);

testPage(
  "ticks beyond JavaScript's numbers are exact",
  [site.file("far.csv", "$R:1000000000,*:+1000000000"), site.file("far.robot", "fd;")],
  async (page) => {
    await page.keyboard.press("End");
    assert.equal(await tick(page), "tick 1,000,000,001,000,000,000");
  },
);

testPage(
  "a camera follows the robot across a wide map",
  [site.file("wide.csv", `$R:999${",".repeat(999)}@`), site.file("wide.robot", "forever { fd; }")],
  async (page) => {
    await page.keyboard.press("End");
    const [map, robot] = [await page.locator(".nv-map").boundingBox(), await page.locator(".nv-self").boundingBox()];
    assert.ok(map && robot && robot.width > 20 && map.x < robot.x && robot.x + robot.width < map.x + map.width);
    await page.getByRole("button", { name: "Whole map" }).click();
    assert.ok(((await page.locator(".nv-self").boundingBox())?.width ?? 20) < 5);
  },
);

const MANY_DOORS = Array.from({ length: 5 }, (_, bit) => `|:${bit}:--:-+`).join();
testPage(
  "a list of timelines that is cut short says so",
  [site.file("many.csv", `$R:10,${MANY_DOORS}`), site.file("many.robot", "forever { look; fd; }")],
  async (page) => {
    assert.match((await texts(page, "nav .nv-note"))[0], /not complete/);
    const first = await texts(page, ".nv-story");
    await page.getByRole("button", { name: /^Timeline 8/ }).click();
    assert.notDeepEqual(await texts(page, ".nv-story"), first);
  },
);

test("every run of a range of levels can be stepped through", async () => {
  for (const name of ["bootstrap-box", "copies", "grandfather", "hidden-door", "newcomb", "three-ghosts", "twins"]) {
    const { page, problems } = await site.open([`levels/${name}.toml`]);
    const broken = await page.evaluate(() =>
      [...document.querySelectorAll("nav button")].flatMap((tab) => {
        /** @type {HTMLElement} */ (tab).click();
        const slider = /** @type {HTMLInputElement} */ (document.querySelector("input"));
        return Array.from({ length: 2 * Number(slider.max) + 1 }, (_, half) => {
          slider.value = String(half / 2);
          slider.dispatchEvent(new Event("input"));
          return document.querySelector("main")?.innerHTML.match(/NaN|undefined/) ?? [];
        }).flat();
      }),
    );
    assert.deepEqual([...problems, ...broken], [], name);
    await page.close();
  }
});

testPage(
  "an inconsistent recording is played as it was lived, with its debts marked",
  ["levels/double-take.toml", "levels/recordings/double-take-theft.json"],
  async (page) => {
    assert.equal(await page.locator(".nv-map .nv-debt").count(), 1);
    assert.equal(await page.locator(".nv-due").count(), 0);
    await page.getByRole("button", { name: /first self picks up a box from \(0, 1\)/ }).click();
    assert.equal(await tick(page), "tick 5");
    assert.equal(await page.locator(".nv-map .nv-debt.nv-due").count(), 1);
    await page.getByRole("button", { name: /Spoiled by the `grab` of self 2/ }).click();
    assert.equal(await tick(page), "tick 2");
    assert.match((await texts(page, ".nv-status span"))[0], /^self 2 grabs/);
  },
);
