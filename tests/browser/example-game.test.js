// Plays Ebb, the example game on own rules, as `npm run site` has built it. $SCREENSHOTS names a folder for pictures.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, test } from "node:test";

import { ROOT, SCREENS, boxOf, launchChromium } from "./harness.js";

const server = spawn(process.execPath, [join(ROOT, "bindings/wasm/scripts/serve.js")], {
  env: { ...process.env, PORT: "0" },
  stdio: ["ignore", "pipe", "inherit"],
});
const address = `${String(await once(server.stdout, "data")).match(/http\S+/)?.[0]}ebb/`;
const browser = await launchChromium();
after(async () => {
  server.kill();
  await browser.close();
});

/** @type {Record<string, string>} */
const KEYS = { up: "ArrowUp", left: "ArrowLeft", right: "ArrowRight", down: "ArrowDown", wait: ".", undo: "z", hint: "h" };

/** @param {import("node:test").TestContext} context @param {string} screen */
async function open(context, screen) {
  const page = await browser.newPage(SCREENS[screen]);
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(address);
  await page.locator(".you").waitFor();
  return {
    page,
    /** @param {string} id */
    text: (id) => page.locator(`#${id}`).innerText(),
    /** By touch, if the screen has that. @param {string} commands */
    async play(commands) {
      for (const command of commands.split(" ")) {
        await (SCREENS[screen].hasTouch ? page.tap(`button[value=${command}]`) : page.keyboard.press(KEYS[command]));
      }
    },
  };
}

for (const screen of Object.keys(SCREENS)) {
  test(`on a ${screen}, a debt is made, and paid by going back in time`, async (context) => {
    const { page, text, play } = await open(context, screen);
    await play("wait wait right right");
    assert.equal(await text("debts"), "You crossed a bridge at tick 4. Be on the lever before then.");
    await play("right right right right left left left down hint");
    assert.equal(await text("clock"), "Tick 4 of 8, going backward");
    assert.equal(await page.locator(".other.forward").count(), 1);
    await page.getByText("Next: down. Keys to go: 10.").waitFor();
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `ebb-${screen}.png`) });
    const [pad, { width = 0, height = 0 } = {}] = [await boxOf(page.locator("#pad")), page.viewportSize() ?? undefined];
    assert.ok(pad.bottom <= height && (await boxOf(page.locator("#map"))).right <= width);
    await play("down");
    assert.equal(await text("debts"), "");
    await play("undo");
    assert.match(await text("debts"), /at tick 4/);
    await play("down left left left right right right right right right");
    assert.equal(await text("status"), "You won, and it all really happened.");
  });
}

test("an earlier step on the plank spoils a later one, and the hint says that there is no way", async (context) => {
  const { page, text, play } = await open(context, "desktop");
  await play("right right right right right right wait left left");
  assert.match(await text("debts"), /You crossed the plank at tick 4, but key 9 broke it before then\./);
  await play("hint");
  await page.getByText("There is no way from here.").waitFor();
});

test("the page takes keys while a hint is on its way, and drops that hint", async (context) => {
  const { page, text, play } = await open(context, "desktop");
  await page.route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: "for (;;);" }));
  const [worker] = await Promise.all([page.waitForEvent("worker"), play("hint")]);
  assert.equal(await text("hint"), "Thinking…");
  await Promise.all([new Promise((closed) => worker.once("close", closed)), play("right")]);
  assert.deepEqual([await text("clock"), await text("hint")], ["Tick 1 of 8, going forward", ""]);
});
