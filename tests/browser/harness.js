// Starts the browsers in $CHROMIUM and $FIREFOX or on PATH, and opens pages that the novikov in $NOVIKOV writes.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NOVIKOV = process.env.NOVIKOV ?? join(ROOT, "target/debug/novikov");

/** What the command prints, from the top of the repository. The answer may be "no". @param {string[]} args */
export function novikov(...args) {
  const { status, stdout, stderr, error } = spawnSync(NOVIKOV, args, { cwd: ROOT, encoding: "utf8" });
  if (status !== 0 && status !== 1) throw error ?? new Error(`novikov ${args.join(" ")} exited ${status}: ${stderr}`);
  return stdout;
}

/** @param {string} variable @param {string} usual */
function findBrowser(variable, usual) {
  const name = process.env[variable] ?? usual;
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(existsSync);
  if (!found) throw new Error(`${name} is not on PATH; install it, or set ${variable}`);
  return found;
}

export function launchChromium() {
  const executablePath = findBrowser("CHROMIUM", "chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** This channel drives a stock Firefox, over WebDriver BiDi. */
// From 1.65 on, Playwright sends `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 refuses.
export function launchFirefox() {
  return firefox.launch({ channel: "moz-firefox", executablePath: findBrowser("FIREFOX", "firefox-esr") });
}

/** @type {Record<string, import("playwright-core").BrowserContextOptions>} */
export const SCREENS = {
  desktop: { viewport: { width: 1440, height: 900 } },
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
};

/** @typedef {{x: number, y: number}} Point */

/**
 * Moves fingers across a page in Chromium, which may scroll it. They land one after another.
 * @param {import("playwright-core").Page} page
 * @param {[from: Point, to: Point][]} paths
 */
export async function gesture(page, ...paths) {
  const session = await page.context().newCDPSession(page);
  const pointsAt = (/** @type {number} */ share) =>
    paths.map(([from, to], id) => ({ id, x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }));
  for (let down = 1; down <= paths.length; down++) {
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: pointsAt(0).slice(0, down) });
  }
  for (let step = 1; step <= 8; step++) await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: pointsAt(step / 8) });
  // Fingers that lift while they move begin a fling, and Chromium takes the next tap for the end of that.
  await page.waitForTimeout(120);
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await session.detach();
}

/** @param {import("playwright-core").Page} page @param {Point} from @param {Point} to */
export const swipe = (page, from, to) => gesture(page, [from, to]);

/** Whether all of it is on the screen, with nothing over its middle. @param {import("playwright-core").Locator} locator */
export const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    return top >= -1 && bottom <= innerHeight + 1 && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  });

/** @param {import("playwright-core").Locator} locator */
export async function boxOf(locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not shown`);
  return { ...box, right: box.x + box.width, bottom: box.y + box.height };
}

export async function launch() {
  const folder = mkdtempSync(join(tmpdir(), "novikov-view-"));
  const browser = await launchChromium();
  let pages = 0;
  return {
    /** Writes an input, and returns its path. @param {string} name @param {string} text */
    file(name, text) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    },

    /**
     * `problems` gathers script errors, dialogs, and requests for anything but the page.
     * @param {string[]} inputs The level and the program, from the top of the repository.
     * @param {import("playwright-core").BrowserContextOptions} options
     */
    async open(inputs, options = {}, extension = "html") {
      const output = join(folder, `${++pages}.${extension}`);
      execFileSync(NOVIKOV, ["view", ...inputs, "--output", output], { cwd: ROOT, stdio: "pipe" });
      const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, offline: true, ...options });
      const address = pathToFileURL(output).href;
      /** @type {string[]} */
      const problems = [];
      page.on("pageerror", (error) => problems.push(String(error)));
      page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
      page.on("request", (request) => request.url() !== address && problems.push(`asked for ${request.url()}`));
      page.on("dialog", (dialog) => (problems.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
      await page.goto(address);
      return { page, problems };
    },

    async close() {
      await browser.close();
      rmSync(folder, { recursive: true });
    },
  };
}
