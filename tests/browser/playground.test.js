// Drives the playground, which `npm run site` in bindings/wasm has built. $SCREENSHOTS names a folder for pictures.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, test } from "node:test";

import { ROOT, launchChromium } from "./harness.js";

const server = spawn(process.execPath, [join(ROOT, "bindings/wasm/scripts/serve.js")], {
  env: { ...process.env, PORT: "0" },
  stdio: ["ignore", "pipe", "inherit"],
});
const address = String(await once(server.stdout, "data")).match(/http\S+/)?.[0] ?? "";
const browser = await launchChromium();
after(async () => {
  server.kill();
  await browser.close();
});

/** @param {import("node:test").TestContext} context @param {import("playwright-core").BrowserContextOptions} options */
async function open(context, link = address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address) || problems.push(`asked for ${request.url()}`));
  context.after(async () => {
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${context.name}.png`) });
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(link);
  return {
    page,
    level: page.locator("#level-text"),
    program: page.locator("#program-text"),
    /** Waits until the status and the viewer both show it. @param {string} verdict */
    async shows(verdict) {
      await page.locator(`#status[data-state="${verdict}"]`).waitFor();
      await page.locator(`#viewer:not(.stale) .nv-verdict.nv-${verdict}`).waitFor();
    },
  };
}

test("it opens on a level that plays", async (context) => {
  const { page, shows } = await open(context);
  await shows("win");
  assert.equal(await page.locator("#viewer h1").textContent(), "Newcomb's door");
  assert.match(await page.locator(".nv-why").innerText(), /never runs, and yet it is needed/);
  const scene = () => page.locator(".nv-scene").innerHTML();
  await page.locator(".nv-viewer").press("Home");
  const first = await scene();
  await page.locator(".nv-viewer").press("End");
  assert.notEqual(await scene(), first);
});

test("every example wins", async (context) => {
  const { page, level, shows } = await open(context);
  await shows("win");
  const titles = (await page.locator("#examples option").allTextContents()).slice(1);
  assert.ok(titles.length >= 28);
  for (const label of titles) {
    await page.locator("#examples").selectOption({ label });
    await shows("win");
    assert.equal(await page.locator("#viewer h1").textContent(), label);
    assert.doesNotMatch(await level.inputValue(), /^solution/m);
  }
});

test("the verdict follows the keys", async (context) => {
  const { page, level, program, shows } = await open(context, address, { colorScheme: "dark" });
  await shows("win");
  await level.fill("$R:9,]:0,>:-5,+:0,@");
  await program.fill("fd;");
  await shows("lose");
  await program.pressSequentially(" fd; fd; fd; // on");
  await shows("paradox");
  assert.match(await page.locator(".nv-why").innerText(), /Suppose door 0 is open at tick 1/);
  assert.equal(await page.evaluate(() => document.activeElement?.id), "program-text");
  assert.equal(await page.locator("#examples").inputValue(), "");
});

test("errors show their place", async (context) => {
  const { page, level, program, shows } = await open(context);
  await shows("win");
  await level.fill("$R:9,<b>,@");
  await program.fill("// 🤖\nlook; ifOpne { fd; }");
  await page.locator("#program .problems", { hasText: "did you mean `ifOpen`?" }).waitFor();
  assert.match(await page.locator("#level .problems").innerText(), /`<b>`.*row 1, column 2/);
  assert.equal(await page.locator("#status").getAttribute("data-state"), "invalid");
  assert.equal(await page.locator("#viewer.stale").count(), 1);
  await page.locator("#program .problems button").click();
  const caret = await program.evaluate((/** @type {HTMLTextAreaElement} */ area) => area.selectionStart);
  assert.equal(caret, "// 🤖\nlook; ".length);
});

test("a link holds the draft, and Back undoes a pick", async (context) => {
  const draft = { level: 'title = "a & b = 100% #+"\nmap = "$R:2 +:0 @"', program: "fd; fd; // é" };
  const first = await open(context, address, { permissions: ["clipboard-read", "clipboard-write"] });
  await first.shows("win");
  await first.level.fill(draft.level);
  await first.program.fill(draft.program);
  await first.page.getByText("Copy link").click();
  await first.page.getByText("Copied").waitFor();
  const link = await first.page.evaluate(() => navigator.clipboard.readText());

  const { page, level, program, shows } = await open(context, link, { viewport: { width: 420, height: 900 } });
  await shows("win");
  await page.locator("#examples").selectOption("spiral");
  await page.goBack();
  await page.locator("#viewer h1", { hasText: "a & b = 100% #+" }).waitFor();
  assert.deepEqual({ level: await level.inputValue(), program: await program.inputValue() }, draft);
});

test("a pasted level runs its own solution, and a reload loses nothing", async (context) => {
  const { page, level, program, shows } = await open(context, address, { permissions: ["clipboard-write"] });
  await shows("win");
  await page.evaluate((text) => navigator.clipboard.writeText(text), 'title = "Mine"\nmap = "$R:1 @"\nsolution = "fd;"');
  await level.press("ControlOrMeta+a");
  await level.press("ControlOrMeta+v");
  await page.locator("#viewer h1", { hasText: "Mine" }).waitFor();
  await shows("win");
  await program.pressSequentially("lt;");
  await page.reload();
  await shows("lose");
  assert.equal(await program.inputValue(), "lt;");
});

test("endless work freezes nothing, and gives way to the next draft", async (context) => {
  const { page, level, program, shows } = await open(context);
  await shows("win");
  await program.fill("forever { lt; }");
  await level.fill("$R:1000000000,<");
  await page.locator('#status[data-state="invalid"]').waitFor();
  await level.fill("$R:1000000000,@");
  await page.locator("#level .problems:empty").waitFor({ state: "attached" });
  // The page runs this while the worker is still at it.
  assert.equal(await page.locator("#status").getAttribute("data-state"), "solving");
  const replaced = page.waitForEvent("worker");
  await program.fill("fd;");
  await replaced;
  await shows("win");

  await program.fill("forever { lt; }");
  await page.locator('#status[data-state="failed"]').waitFor();
  assert.match(await page.locator("#status").innerText(), /^No verdict: the (time-out|memory budget)/);
});
