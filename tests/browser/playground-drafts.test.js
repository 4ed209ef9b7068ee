// Tries every way to lose a draft.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./harness.js";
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

/** @param {string} name */
const frozen = (name) => readFileSync(join(ROOT, "tests/data/format-2", name), "utf8");

onDesktop("the drafts of format 2 open whole", async ({ page, go, pick, press, level, program, sees }) => {
  /** @type {Record<string, string>} */
  const storage = JSON.parse(frozen("browser-storage.json"));
  const own = JSON.parse(storage[`novikov draft ${storage["novikov latest"]}`]);
  await page.goto(`${address}examples.json`);
  await page.evaluate((entries) => entries.forEach(([key, value]) => localStorage.setItem(key, value)), Object.entries(storage));
  await go();
  await sees("#title", "Café & 100% #+");
  assert.equal(await page.locator("#won").isVisible(), true);
  assert.match(await page.locator("#gauges").innerText(), /tick\s+3\s+energy\s+6/);
  await sees("#debts", "tick");
  await press("Design");
  assert.equal(await level.text(), own.level);
  await press("Program");
  assert.equal(await program.text(), own.program);
  await press("Bring back my program");
  assert.equal(await program.text(), "lt; // mine, é");
  await pick("first-steps");
  assert.deepEqual([await page.locator("#levels :checked").textContent(), await program.text()], ["1. First steps ✓", "repeat(2) { fd; } rt; fd; fd; lt; fd; fd; lt; fd; fd; // one"]);
});

onDesktop("a link of format 2 opens whole", async ({ page, go, press, level, program }) => {
  const storage = JSON.parse(frozen("browser-storage.json"));
  const shared = JSON.parse(storage[`novikov draft ${storage["novikov latest"]}`]);
  await go(address + new URL(frozen("playground-link.txt")).hash);
  assert.deepEqual([await page.locator("#design").isVisible(), await level.text()], [true, shared.level]);
  await press("Program");
  assert.equal(await program.text(), shared.program);
});

onDesktop("an idle tab that finds a win doesn't write over what is being typed", async ({ page, go, program, sees }) => {
  await go(linkTo("$R:1,@", "lt;"));
  const idle = driver(await page.context().newPage(), false);
  // This tab hears of the first edit only, as if the news of the next were still on its way.
  await idle.page.addInitScript(() => {
    let heard = 0;
    addEventListener("storage", (event) => heard++ > 0 && event.stopImmediatePropagation());
  });
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((resolve) => void idle.page.route("**/worker.js", resolve));
  await idle.go();
  // The typing tab must not find the win first.
  await page.evaluate(() => void (Worker.prototype.postMessage = () => {}));
  await program.paste("fd;");
  await idle.page.waitForFunction(() => document.querySelector("#program-editor")?.textContent?.includes("fd;"));
  await idle.press("Program");
  const solver = await held;
  await program.paste("fd; // typed since");
  await solver.continue();
  await idle.sees("#won:visible", "won");
  await sees("#won:visible", "won");
  assert.equal(await program.text(), "fd; // typed since");
  await page.reload();
  await sees("#program-editor", "fd; // typed since");
});

onEachScreen("every replaced program can be brought back", async ({ page, go, press, touch, program, sees }) => {
  await go(linkTo("map = '$R:3 . @'\nsolution = 'fd; fd; // given'", "lt; // mine"));
  await press("Solution");
  await press("Use this program");
  await program.paste("fd; // given");
  await press("Mend");
  await press("Use this program");
  const mended = await program.text();
  await page.reload();
  for (const text of ["fd; // given", "lt; // mine", "fd; // given"]) {
    await press("Bring back my program");
    assert.equal(await program.text(), text);
  }
  await touch(page.getByText("Replaced programs (2)"));
  await touch(page.getByRole("button", { name: "Bring it back" }).first());
  assert.equal(await program.text(), mended);
  page.once("dialog", (dialog) => dialog.accept());
  await touch(page.getByRole("button", { name: "Forget it" }).first());
  await sees("#replaced", /^Replaced programs \(1\)lt; \/\/ mine/);
});

onDesktop("a file with CRLF opens line for line, and costs no program", async ({ go, open, press, program, sees }) => {
  await go(linkTo("map = '$R:3 . @'\nsolution = 'fd; fd;'", "lt;\n// mine"));
  await open({ "windows.robot": "lt;\r\n// theirs\r\n" });
  await sees("#program-editor", "theirs");
  assert.equal(await program.text(), "lt;\n// theirs\n");
  await press("Solution");
  await press("Use this program");
  await press("Bring back my program");
  assert.equal(await program.text(), "lt;\n// mine");
});

onDesktop("a file with a typo is still taken for what it is", async ({ page, go, open, level, program, sees }) => {
  await go(linkTo("$R:1,@", "lt; // mine"));
  const levels = { "a.tsv": "$R:9\t?\t@", "b.txt": "$R:9,fd,@", "c.txt": "R:9,.,@", "d.json": '{"map": "R:9 @", "solution": "fd;"' };
  for (const [name, text] of Object.entries(levels)) {
    await open({ [name]: text });
    await page.locator("#level-problems .error").waitFor();
    assert.equal(await level.text(), text);
    await page.goBack();
    await sees("#program-editor:visible", "lt; // mine");
  }
  await open({ "e.txt": "fd; fdd; // from $R:1" });
  await sees('#status[data-state="invalid"]', "on line 1");
  assert.equal(await program.text(), "fd; fdd; // from $R:1");
});

onDesktop("a deleted level comes back neither through Back nor through another tab", async ({ page, go, pick, press, sees }) => {
  await go(linkTo("title = 'Doomed'\nmap = '$R:1 @'", "fd;"));
  const id = await page.locator("#levels").inputValue();
  await pick("spiral");
  await pick(id);
  const other = driver(await page.context().newPage(), false);
  await other.go();
  await other.sees("#title", "Doomed");
  page.once("dialog", (dialog) => dialog.accept());
  await press("File");
  await press("Delete this level…");
  await other.sees("#notice", "“Doomed” was deleted in another tab.");
  await other.page.reload();
  await other.sees("#title", "First steps");
  await page.goBack();
  await sees("#title", "Spiral");
  await page.goBack();
  await sees("#notice", "That level was deleted.");
  assert.equal(await page.locator('#levels [label="Your levels"]').count(), 0);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify({ ...localStorage })), /Doomed/);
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
