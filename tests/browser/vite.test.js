// Installs the packed package in an app with a worker, and has Vite build and serve it with no configuration.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { build, createServer, preview } from "vite";

import { ROOT, launchChromium } from "./harness.js";

const root = mkdtempSync(join(tmpdir(), "novikov-vite-"));
/** @param {string[]} args */
const npm = (...args) => execFileSync("npm", [...args, "--loglevel=error"], { cwd: root, encoding: "utf8" }).trim();
cpSync(join(ROOT, "tests/browser/vite-app"), root, { recursive: true });
cpSync(join(ROOT, "bindings/wasm/example"), join(root, "ebb"), { recursive: true });
writeFileSync(join(root, "package.json"), '{"private": true, "type": "module"}');
// `npm run site` has built it already.
npm("install", "--no-audit", "--no-fund", `./${npm("pack", "--ignore-scripts", join(ROOT, "bindings/wasm"))}`);

const browser = await launchChromium();
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});
const local = { host: "127.0.0.1", port: 0 };
/** @type {import("vite").InlineConfig} */
const config = { root, logLevel: "warn", server: local, preview: local };

/** @param {import("vite").PreviewServer | import("vite").ViteDevServer} server */
async function verdicts(server) {
  const page = await browser.newPage();
  try {
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    return await Promise.all(["worker", "page"].map((id) => page.locator(`#${id}:not(:empty)`).textContent()));
  } finally {
    await page.close();
    await server.close();
  }
}

test("the built app's worker answers a message that was posted as it started", async () => {
  await build(config);
  assert.deepEqual(await verdicts(await preview(config)), ["paradox", "win"]);
});

test("so does the app on the development server", async () => {
  assert.deepEqual(await verdicts(await (await createServer(config)).listen()), ["paradox", "win"]);
});

test("a copy of the example game gives a hint, built and on the development server", async () => {
  const game = { ...config, root: join(root, "ebb") };
  await build(game);
  for (const start of [() => preview(game), async () => (await createServer(game)).listen()]) {
    const [server, page] = [await start(), await browser.newPage()];
    try {
      await page.goto(server.resolvedUrls?.local[0] ?? "");
      await page.locator(".you").waitFor();
      await page.keyboard.press("h");
      await page.getByText("Keys to go: 22.").waitFor();
    } finally {
      await page.close();
      await server.close();
    }
  }
});

test("the manual shows that worker", () => {
  const worker = readFileSync(join(root, "worker.js"), "utf8");
  assert.ok(readFileSync(join(ROOT, "docs/javascript.md"), "utf8").includes(worker));
});
