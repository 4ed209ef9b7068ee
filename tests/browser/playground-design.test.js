// Paints levels, asks about them, and takes them in and out as files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { linkTo, onDesktop, onEachScreen } from "./playground-harness.js";

/** @param {string} map */
const toml = (map) => `# My <b>lesson</b>\nhint = """\nmap = "no"\n"""\nmap = """\n${map}\n"""  # the end`;
const ROOM = toml("$R:9 . . . @\n.    . . . .");

onEachScreen("painting and the text keep in step, and a stroke is one undo", async ({ page, go, press, stroke, level, sees }) => {
  await go(linkTo(ROOM, "", "design"));
  await press("wall");
  await stroke([0, 1], [4, 1]);
  await sees("#level-editor", "# # # #");
  assert.equal(await level.text(), toml("$R:9 . . . @\n#    # # # #"));
  await press("opening door");
  await page.getByLabel("signal").fill("4");
  await stroke([3, 0]);
  await sees("#level-problems", "depends on signal 4, which nothing turns on");
  await press("on toggle");
  await stroke([1, 0]);
  await sees("#connections", "On toggle 4 at (1, 0) works door 4 at (3, 0).");
  assert.deepEqual([await page.locator(".wire").count(), await page.locator("#level-problems *").count()], [1, 0]);
  await press("Add a column");
  assert.equal(await level.text(), toml("$R:9 +:4 . [:4 @ .\n#    #   # #   # ."));

  for (let edits = 0; edits < 4; edits++) await press("Undo");
  assert.equal(await level.text(), ROOM);
  await press("Redo");
  assert.equal(await level.text(), toml("$R:9 . . . @\n#    # # # #"));
  await level.paste(toml("$R:9 % @"));
  assert.equal(await page.locator("#design-board .nv-resting").getAttribute("transform"), "translate(60 20)");
  assert.equal(await page.locator("#lesson-text").innerText(), "My <b>lesson</b>");
});

onDesktop("a stroke that would leave no level is refused, and a text with an error is not painted over", async (user) => {
  const { page, go, press, stroke, level, sees } = user;
  await go(linkTo("$R:9,,@", "", "design"));
  await press("wall");
  await stroke([0, 0]);
  await sees("#design-note", /^Not changed: .*start/);
  assert.equal(await level.text(), "$R:9,,@");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await sees("#design-note", "now written as TOML");
  assert.match(await level.text(), /^\$R:9 # @$/m);

  await level.paste("$R:9,<b>,@");
  await sees("#design-note", "Out of date");
  assert.equal(await page.locator("#level-editor .cm-lintRange-error").allTextContents().then((parts) => parts.join("")), "<b>");
  await stroke([2, 0]);
  assert.equal(await level.text(), "$R:9,<b>,@");
});

onEachScreen("it says whether a level can be won, at what cost, and without which tile", async (user) => {
  const { page, go, press, stroke, sees, shows, touch } = user;
  await go(linkTo("map = '''\n$R:9 +:0 [:0 @\n+:0 # # #\n'''", "", "design"));
  await press("Can it be won?");
  await sees("#design-answer", "It can be won, at a cost of 3 of 9 energy. No program costs less.");
  await sees("#design-answer", "never needs the tile at (0, 1)");
  await stroke([1, 0]);
  await press("Without +:0 at (1, 0)?");
  await sees("#design-answer", "It can't be won without +:0 at (1, 0)");
  await stroke([0, 1]);
  await press("Without +:0 at (0, 1)?");
  await sees("#design-answer", "It can be won without +:0 at (0, 1), at a cost of 3");
  await press("Add a row");
  assert.equal(await page.locator("#design-answer").innerText(), "");
  await press("Can it be won?");
  await touch(page.getByText("The program", { exact: true }));
  await press("Use this program");
  await shows("win");
});

onDesktop("the audit tells what is needed and what beats the solution, and shades unused floor", async ({ page, go, press, sees }) => {
  const solution = "fd; fd; rt; fd; lt; fd; lt; fd; rt; fd; fd;";
  await go(linkTo(`solution = '${solution}'\nmap = '''\n$R:12 +:0 [:0 . . @\n# # . +:1 # .\n'''`, "", "design"));
  await press("Audit");
  await sees("#design-answer", "The level's solution wins at a cost of 11, with 1 energy to spare.");
  await sees("#design-answer", "A cheaper win costs 5, and skips signal 1. No program costs less.");
  await sees("#design-answer", "Needed: signal 0");
  await sees("#design-answer", "Not needed: signal 1");
  assert.equal(await page.locator("#design-board .unused").count(), 1);
  await press("Add a row");
  assert.equal(await page.locator("#design-board .unused").count(), 0);
});

onDesktop("the least cost without a tile is not passed off as the level's", async ({ go, press, stroke, sees }) => {
  await go(linkTo("map = '''\n$R:12 . @\n. . .\n'''", "", "design"));
  await press("Can it be won?");
  await sees("#design-answer", "at a cost of 2 of 12 energy. No program costs less.");
  await stroke([1, 0]);
  await press("Without . at (1, 0)?");
  await sees("#design-answer", "at a cost of 7 of 12 energy. No program without it costs less.");
});

onDesktop("files open beside what is there, and save as they are", async ({ page, go, open, press, sees, shows, program }) => {
  const text = 'title = "Café 1"\nmap = "$R:1 @"\n';
  await go();
  await open({ "solution.txt": Buffer.from("fd;"), "level.toml": Buffer.from(`\ufeff${text}`, "utf16le") });
  await shows("win");
  assert.equal(await page.locator('#levels [label="Your levels"]').textContent(), "Café 1 ✓");
  for (const [item, name, content] of [["Save the level", "café-1.toml", text], ["Save the program", "café-1.robot", "fd;"]]) {
    await press("File");
    const [download] = await Promise.all([page.waitForEvent("download"), press(item)]);
    assert.deepEqual([download.suggestedFilename(), readFileSync(await download.path(), "utf8")], [name, content]);
  }
  await open({ "old.robot": Buffer.from("// caf\xe9", "latin1") });
  await sees("#notice", "old.robot is not text in UTF-8");
  assert.equal(await program.text(), "fd;");

  page.once("dialog", (dialog) => dialog.accept());
  await press("File");
  await press("Delete this level…");
  await sees("#title", "First steps");
  assert.equal(await page.locator('#levels [label="Your levels"]').count(), 0);
});
