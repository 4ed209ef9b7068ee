// Serves and opens the playground, which `npm run site` in bindings/wasm has built. $SCREENSHOTS names a folder for pictures.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, test } from "node:test";

import { ROOT, SCREENS, boxOf, launchChromium, swipe } from "./harness.js";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Locator, Page } from "playwright-core" */

const server = spawn(process.execPath, [join(ROOT, "bindings/wasm/scripts/serve.js")], {
  env: { ...process.env, PORT: "0" },
  stdio: ["ignore", "pipe", "inherit"],
});
export const address = String(await once(server.stdout, "data")).match(/http\S+/)?.[0] ?? "";
const chromium = await launchChromium();
after(async () => {
  server.kill();
  await chromium.close();
});

/** @param {string} level @param {string} [program] */
export const linkTo = (level, program = "", mode = "program") => `${address}#${new URLSearchParams({ mode, level, program })}`;

/** @typedef {ReturnType<typeof driver>} Driver */

/** What a user can do with the page, by touch if it has that. @param {Page} page @param {boolean} hasTouch */
export function driver(page, hasTouch) {
  /** @param {Locator} target */
  const touch = (target) => (hasTouch ? target.tap() : target.click());
  /** @param {string | RegExp} name */
  const press = (name) => touch(page.getByRole("button", { name, exact: true }));

  /** @param {"level" | "program"} name */
  function editor(name) {
    const content = page.locator(`#${name}-editor .cm-content`);
    return {
      content,
      text: () =>
        content.evaluate((element) =>
          Array.from(element.querySelectorAll(".cm-line"), (line) => (line.querySelector(".cm-placeholder") ? "" : line.textContent)).join("\n"),
        ),
      /** Puts it in place of all that is there, or at the caret. @param {string} text */
      async paste(text, { atCaret = false } = {}) {
        if (!atCaret) await content.press("ControlOrMeta+a");
        await content.evaluate((element, text) => {
          const event = new Event("paste", { bubbles: true, cancelable: true });
          element.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
        }, text);
      },
    };
  }

  /** @param {number[]} cell */
  async function pointOf([x, y]) {
    await page.locator("#design-board").scrollIntoViewIfNeeded();
    const floor = await boxOf(page.locator("#design-board .nv-frame .nv-floor").first());
    const side = floor.width / (Number(await page.locator("#design-board .nv-frame .nv-floor").first().getAttribute("width")) / 40);
    return { x: floor.x + (x + 0.5) * side, y: floor.y + (y + 0.5) * side };
  }

  return {
    page,
    hasTouch,
    touch,
    press,
    pointOf,
    level: editor("level"),
    program: editor("program"),

    /** @param {string} link */
    async go(link = address) {
      await page.goto(link);
      await page.locator("#loading").waitFor({ state: "detached" });
    },

    /** @param {string} id */
    pick: (id) => page.locator("#levels").selectOption(id),

    /** @param {Record<string, string | Buffer>} files By their names. */
    open: (files) =>
      page.locator("#files").setInputFiles(Object.entries(files).map(([name, text]) => ({ name, buffer: Buffer.from(text), mimeType: "text/plain" }))),

    /** Waits for an element to hold a text. @param {string} selector @param {string | RegExp} hasText */
    sees: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),

    /** Waits until the status and the viewer both show it. @param {string} verdict */
    async shows(verdict) {
      await page.locator(`#status[data-state="${verdict}"]`).waitFor();
      await page.locator(`#result[data-shows="current"] .nv-verdict.nv-${verdict}`).waitFor({ state: "attached" });
    },

    /** Takes actions by the pad, or by their keys. @param {string} actions */
    async play(actions) {
      /** @type {Record<string, string>} */
      const keys = { fd: "ArrowUp", lt: "ArrowLeft", rt: "ArrowRight", sleep: "Space", rewind: "r", grab: "g", drop: "p", north: "ArrowUp", south: "ArrowDown", west: "ArrowLeft", east: "ArrowRight" };
      for (const action of actions.split(" ")) {
        await (hasTouch ? page.locator(`#pad [value="${action}"]`).tap() : page.keyboard.press(keys[action]));
      }
    },

    /** Paints or selects one cell, or drags from it to another. @param {number[]} from @param {number[]} [to] */
    async stroke(from, to) {
      const [start, end] = [await pointOf(from), await pointOf(to ?? from)];
      if (hasTouch) return to ? swipe(page, start, end) : page.touchscreen.tap(start.x, start.y);
      await page.mouse.move(start.x, start.y);
      await page.mouse.down();
      await page.mouse.move(end.x, end.y);
      await page.mouse.up();
    },
  };
}

/**
 * A page in a profile of its own. The test fails if a script does, or asks another site for anything.
 * @param {TestContext} context
 * @param {BrowserContextOptions} options
 */
export async function newPage(context, options, browser = chromium) {
  const profile = await browser.newContext(options);
  profile.setDefaultTimeout(90_000);
  /** @type {string[]} */
  const problems = [];
  profile.on("weberror", (error) => problems.push(String(error.error().stack ?? error.error())));
  profile.on("console", (message) => message.type() === "error" && !message.text().startsWith("Failed to load") && problems.push(message.text()));
  profile.on("request", (request) => request.url().includes(address) || request.url() === "data:," || problems.push(`asked for ${request.url()}`));
  const page = await profile.newPage();
  context.after(async () => {
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${context.name}.png`) });
    await profile.close();
    assert.deepEqual(problems, []);
  });
  return driver(page, Boolean(options.hasTouch));
}

/** @param {string} name @param {(user: Driver) => Promise<void>} drive */
export function onEachScreen(name, drive, screens = Object.keys(SCREENS)) {
  for (const screen of screens) {
    test(`${name} (${screen})`, async (context) => drive(await newPage(context, SCREENS[screen])));
  }
}

/** @param {string} name @param {(user: Driver) => Promise<void>} drive */
export const onDesktop = (name, drive) => onEachScreen(name, drive, ["desktop"]);

/**
 * Tests that share one page, since loading it is most of a test's time.
 * @param {string} name
 * @param {BrowserContextOptions} options
 * @param {Record<string, (user: Driver) => Promise<void>>} steps
 */
export function onOnePage(name, options, steps) {
  test(name, async (context) => {
    const user = await newPage(context, options);
    for (const [step, drive] of Object.entries(steps)) await context.test(step, () => drive(user));
  });
}
