// Writes pages with the novikov in $NOVIKOV, and opens them in $CHROMIUM or the chromium on PATH.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NOVIKOV = process.env.NOVIKOV ?? join(ROOT, "target/debug/novikov");

/** What the command prints, from the top of the repository. The answer may be "no". @param {string[]} args */
export function novikov(...args) {
  const { status, stdout, stderr, error } = spawnSync(NOVIKOV, args, { cwd: ROOT, encoding: "utf8" });
  if (status !== 0 && status !== 1) throw error ?? new Error(`novikov ${args.join(" ")} exited ${status}: ${stderr}`);
  return stdout;
}

function findChromium() {
  const name = process.env.CHROMIUM ?? "chromium";
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(existsSync);
  if (!found) throw new Error(`${name} is not on PATH; install it, or set CHROMIUM`);
  return found;
}

export function launchChromium() {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
}

export async function launch() {
  const folder = mkdtempSync(join(tmpdir(), "novikov-view-"));
  const browser = await launchChromium();
  let pages = 0;
  return {
    /** Writes an input, and returns its path. @param {string} name @param {string} text */
    file(name, text) {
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
