// Writes programs, and asks for help with them.

import assert from "node:assert/strict";

import { boxOf } from "./harness.js";
import { linkTo, onDesktop, onEachScreen } from "./playground-harness.js";

onDesktop("every level opens unsolved with its lesson, and its solution wins but earns no mark", async (user) => {
  const { page, go, pick, press, program, shows } = user;
  await go();
  await press("Program");
  const ids = await page.locator("#levels option").evaluateAll((all) => all.map((option) => option.getAttribute("value")));
  assert.ok(ids.length >= 31);
  for (const id of ids) {
    await pick(id ?? "");
    assert.deepEqual([await program.text(), await page.locator("#status").getAttribute("data-state")], ["", "empty"]);
    assert.match(await page.locator("#lesson-text").innerText(), /^\w.{40,}\.$/);
    await page.locator("#solution").dispatchEvent("click");
    await page.locator("#program-answer button").dispatchEvent("click");
    await shows("win");
    assert.equal(await page.locator("#viewer h1").textContent(), await page.locator("#title").textContent());
  }
  assert.doesNotMatch(await page.locator("#levels").innerText(), /✓/);
});

onEachScreen("the verdict follows the keys, and says when it is out of date", async ({ page, go, program, shows, sees }) => {
  await go(linkTo("$R:9,]:0,>:-5,+:0,@", "fd;"));
  await shows("lose");
  await program.content.press("ControlOrMeta+End");
  await page.keyboard.type(" fd; fd; fd; // on");
  await shows("paradox");
  assert.match(await page.locator(".nv-why").innerText(), /Suppose door 0 is open at tick 1/);
  assert.ok(await program.content.evaluate((element) => element === document.activeElement));
  assert.ok(await page.locator("#outdated").isHidden());
  await program.paste("fd fd");
  await sees("#outdated", "Out of date");
  await sees("#status", "No verdict");
});

onEachScreen("an error is underlined in place on a wrapped line, and squeezes nothing", async (user) => {
  const { page, go, program, shows, sees, touch } = user;
  await go(linkTo("$R:9,@", "fd;"));
  await shows("win");
  const { height } = await boxOf(page.locator("#program-editor"));
  const before = `debug(🤖); ${"look; ".repeat(20)}`;
  await program.paste(`${before}ifOpne { fd; }`);
  await sees("#program-problems", "did you mean ifOpen?");
  assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["ifOpne"]);
  assert.equal((await boxOf(page.locator("#program-editor"))).height, height);
  await touch(page.locator("#program-problems button"));
  await page.keyboard.type("@");
  assert.equal(await program.text(), `${before}@ifOpne { fd; }`);
  await program.paste("fd; north;");
  await sees(".cm-lintRange-error", "north");
});

onDesktop("the editor highlights, completes, and undoes more than a character", async ({ page, go, press, program, level, sees, touch }) => {
  await go(linkTo("map = '$R:9 @'\n", "fd;"));
  await program.content.press("ControlOrMeta+End");
  await page.keyboard.type(" ifCl");
  await touch(page.locator(".cm-tooltip-autocomplete li", { hasText: "ifClosed" }));
  assert.equal(await program.text(), "fd; ifClosed {\n    \n}");
  const styled = async (/** @type {string} */ kind) => page.locator(`#program-editor .is-${kind}`).allTextContents();
  assert.deepEqual([await styled("action"), await styled("keyword")], [["fd"], ["ifClosed"]]);
  await press(/^lt/);
  assert.equal(await program.text(), "fd; ifClosed {\n    lt;\n}");

  await program.paste("");
  // Keys are one edit if they come close together, which a slow machine must not decide.
  await page.clock.setFixedTime(Date.now() + 60_000);
  await page.keyboard.type("// some words");
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await program.text(), "");

  await press("Design");
  await level.content.press("ControlOrMeta+End");
  await page.keyboard.type("rewi");
  await sees(".cm-tooltip-autocomplete", "rewinds");
});

onEachScreen("a hint, a mend and a solution come on request, and one's own program can be had back", async (user) => {
  const { page, go, press, program, shows, sees } = user;
  await go(linkTo("$R:3,,@\n#,#,#", "fd; // mine"));
  await press("Hint");
  await sees("#program-answer", "One way to win goes on with fd;");
  await program.paste("fd; rt; // mine");
  await press("Hint");
  await sees("#program-answer", "No program that begins like this one wins");
  await press("Mend");
  await sees("#program-answer", "One edit makes it win");
  await press("Use this program");
  await shows("win");
  assert.equal(await program.text(), "fd; fd; // mine");
  await press("Solution");
  await press("Use this program");
  await page.reload();
  await press("Bring back my program");
  assert.equal(await program.text(), "fd; rt; // mine");
});

onDesktop("the reader chooses which timelines to see", async ({ page, go, shows, sees }) => {
  await go(linkTo(`$R:10,${[0, 1, 2, 3, 4].map((bit) => `|:${bit}:--:-+`)}`, "forever { look; fd; }"));
  await shows("win");
  await page.getByLabel("Show timelines from number").fill("25");
  await page.keyboard.press("Enter");
  await sees('#viewer nav [aria-pressed="true"]', "25");
  assert.equal(await page.getByRole("button", { name: /^Timeline 32/ }).count(), 1);
});

onEachScreen(
  "the map, the verdict and the editor fit on one screen, and nothing is wider than it",
  async ({ page, go, pick, press, program, shows }) => {
    await go();
    await pick("newcomb");
    for (const mode of ["Design", "Play", "Program"]) {
      await press(mode);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, mode);
    }
    await program.paste("fd; fd;");
    await shows("lose");
    const [map, status, editor] = await Promise.all(["#viewer .nv-map", "#status", "#program-editor"].map((part) => boxOf(page.locator(part))));
    assert.ok(map.height >= 120 && map.bottom < status.y && status.bottom < editor.y && editor.bottom - map.y < 600);
  },
  ["phone"],
);

onDesktop("endless work freezes nothing, and gives way to the next draft", async ({ page, go, program, shows }) => {
  await go(linkTo("$R:1000000000,@", "fd;"));
  await shows("win");
  await program.paste("forever { lt; }");
  // The page runs this while the worker is still at it.
  assert.equal(await page.locator("#status").getAttribute("data-state"), "solving");
  const replaced = page.waitForEvent("worker");
  await program.paste("fd;");
  await replaced;
  await shows("win");

  await program.paste("forever { lt; }");
  await page.locator('#status[data-state="failed"]').waitFor();
  assert.match(await page.locator("#status").innerText(), /^No verdict: the (time-out|memory budget)/);
});
