// Tries every way to lose a draft.

import assert from "node:assert/strict";

import { address, driver, linkTo, onDesktop, onEachScreen } from "./playground-harness.js";

onEachScreen("each level keeps its program through Back, a pick and a new visit", async ({ page, go, pick, press, program, sees }) => {
  const written = { "first-steps": "fd; // one", spiral: "lt; // two", mirage: "rt; // three" };
  await go();
  await press("Program");
  for (const [id, text] of Object.entries(written)) {
    if (id !== "first-steps") await pick(id);
    await program.paste(text);
  }
  await page.goBack();
  await page.goBack();
  await sees("#title", "First steps");
  await pick("mirage");
  assert.equal(await program.text(), written.mirage);
  await page.goto("about:blank");
  await go();
  await sees("#title", "Mirage");
  await press("Program");
  for (const [id, text] of Object.entries(written)) {
    await pick(id);
    assert.equal(await program.text(), text);
  }
});

onEachScreen("Back or a reload straight after an edit loses nothing", async ({ page, go, pick, press, program, sees }) => {
  await go();
  await press("Program");
  await pick("spiral");
  // No timer runs from here on, so the address never catches up.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await program.paste("fd;");
  assert.doesNotMatch(page.url(), /program=fd/);
  await page.goBack();
  await sees("#title", "First steps");
  await page.goForward();
  await sees("#title", "Spiral");
  assert.equal(await program.text(), "fd;");
  await program.paste("lt;");
  await page.reload();
  await sees("#program-editor", "lt;");
});

onEachScreen("a pasted level runs its own solution, and undoing a paste costs no program", async (user) => {
  const { go, press, level, program, shows, sees } = user;
  await go(linkTo("$R:1,@", "", "design"));
  await level.paste('title = "Mine"\nmap = "$R:2 . @"\nsolution = "fd; fd;"');
  await press("Program");
  await shows("win");
  await program.paste("fd;");
  await press("Design");
  await level.paste('title = "Other"\nmap = "$L:1 @"\nsolution = "lt;"');
  await level.content.press("ControlOrMeta+z");
  await sees("#title", "Mine");
  await press("Program");
  assert.equal(await program.text(), "fd;");
});

onEachScreen("a link of the first release opens whole, and writes over no draft", async ({ page, go, press, level, program, shows, sees }) => {
  const first = "#level=title+%3D+%22a+%26+b+%3D+100%25+%23%2B%22%0Amap+%3D+%22%24R%3A2+%2B%3A0+%40%22&program=fd%3B+fd%3B+%2F%2F+%C3%A9";
  await go(address + first);
  await shows("win");
  assert.equal(await program.text(), "fd; fd; // é");
  await program.paste("lt; // mine");
  await page.goto("about:blank");
  await go(address + first);
  assert.equal(await program.text(), "fd; fd; // é");
  await press("Go to the previous level");
  await sees("#program-editor", "lt; // mine");
  await press("Design");
  assert.equal(await level.text(), 'title = "a & b = 100% #+"\nmap = "$R:2 +:0 @"');
});

onDesktop("a copied link opens in another browser, and two tabs share a draft", async ({ page, go, press, program, sees }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await go();
  await press("Program");
  await program.paste("fd; // & #");
  await press("File");
  await press("Copy link");
  await sees("#notice", "Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.evaluate(() => localStorage.clear());
  const other = driver(await page.context().newPage(), false);
  await other.go(link);
  assert.deepEqual([await other.page.locator("#levels").inputValue(), await other.program.text()], ["first-steps", "fd; // & #"]);
  await other.program.paste("rt;");
  await sees("#program-editor", "rt;");
});

onDesktop("a changed example can be restored, and the change is kept", async ({ page, go, press, level, sees }) => {
  await go();
  await press("Design");
  await level.paste('title = "Easier"\nmap = "$R:1 @"\nsolution = "fd;"');
  await press("Play");
  await page.keyboard.press("ArrowUp");
  await sees("#news", "You win.");
  await press("File");
  await press("Restore the original level");
  assert.equal(await page.locator("#levels :checked").textContent(), "1. First steps");
  assert.equal(await page.locator('#levels [label="Your levels"]').textContent(), "Easier");
});

onDesktop("with storage blocked it says so, and keeps drafts while it is open", async ({ page, go, pick, press, program, sees }) => {
  await page.addInitScript(() =>
    Object.defineProperty(globalThis, "localStorage", {
      get() {
        throw new DOMException("blocked", "SecurityError");
      },
    }),
  );
  await go();
  await press("Program");
  await program.paste("fd;");
  await sees("#unsaved", "not keeping your drafts");
  await pick("spiral");
  await pick("first-steps");
  assert.equal(await program.text(), "fd;");
});

onEachScreen("a slow or failed load says so, and overwrites nothing", async ({ page, go, press, program, sees, shows }) => {
  await go(linkTo("$R:1,@", "lt;"));
  await program.paste("fd; // mine");
  await shows("win");
  const stored = () => page.evaluate(() => ({ ...localStorage }));
  const before = await stored();
  for (const [file, message] of [["examples.json", "503 for examples.json"], ["main-*.js", "could not be loaded"]]) {
    await page.route(`**/${file}`, (route) => route.fulfill({ status: 503 }), { times: 1 });
    await page.reload();
    await sees("#loading", message);
    assert.deepEqual([await page.locator("#app").isVisible(), await stored()], [false, before]);
  }
  await page.clock.install();
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((resolve) => void page.route("**/novikov.wasm", resolve, { times: 1 }));
  await press("Try again");
  const download = await held;
  await page.clock.fastForward(5000);
  await sees("#loading", "Still loading");
  await download.continue();
  await shows("win");
  assert.equal(await program.text(), "fd; // mine");
});

onDesktop("a solver that can't be loaded is no verdict, and is tried again", async ({ page, go, program, sees, shows }) => {
  await page.context().route("**/worker.js", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await go(linkTo("$R:1,@", "lt;"));
  await sees('#status[data-state="failed"]', "No verdict: the solver could not be loaded.");
  await program.paste("fd;");
  await shows("win");
});
